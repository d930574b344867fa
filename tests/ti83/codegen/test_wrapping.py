"""`--wrap`: lines broken at words, and a wait before unread rows scroll away."""

import random
import textwrap

import pytest

from retrobuild_targets import host
from retrobuild_targets.common.keyscript import parse_script
from retrobuild_targets.machines import to_verify
from retrobuild_targets.ti83.build import build
from retrobuild_targets.ti83.codegen.algebra import add
from retrobuild_targets.ti83.codegen.lower import console
from retrobuild_targets.ti83.emulator import Memory
from retrobuild_targets.ti83.models import MODELS
from retrobuild_targets.verify import Verifier
from support.calculator import play, rows
from support.games import write_game
from support.tools import require_program

ENTERS = "ENTER " * 400


def wrapped(folder, body, before="", **options):
    return build(write_game(folder, body, before), wrap=True, **options)


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_prose_is_broken_as_textwrap_breaks_it(tmp_path, model):
    chance = random.Random(1)
    words = ["W" * length for length in (1, 2, 3, 5, 8, 15, 16)]
    texts = [" ".join(chance.choices(words, k=chance.randint(1, 9))) for _ in range(25)]
    body = f"for text in TEXTS:\n print(text)\nprint({chr(10).join(texts)!r})"
    result = play(wrapped(tmp_path, body, f"TEXTS = {texts}", model=model), ENTERS)
    expected = [row for text in texts for row in textwrap.wrap(text, model.columns)]
    assert (result.finished, result.printed) == (True, expected * 2)


ODD_LINES = {
    "": [""],
    "  FITS   AS IS  ": ["  FITS   AS IS  "],
    " " * 33 + "CENTRED": ["CENTRED"],
    "=" * 33: ["=" * 16, "=" * 16, "="],
    "A " + "B" * 17: ["A", "B" * 16, "B"],
    "SIXTEEN IN A ROW.  TWO": ["SIXTEEN IN A", "ROW.  TWO"],
    "SIXTEEN IN A ROW  TWO": ["SIXTEEN IN A ROW", "TWO"],
    "SIXTEEN IN A ROW     ": ["SIXTEEN IN A ROW"],
    " " * 20: [],
}


def test_indents_long_words_and_runs_of_spaces(tmp_path):
    built = wrapped(
        tmp_path, "for text in TEXTS:\n print(text)\nprint(7)", f"TEXTS = {[*ODD_LINES]}"
    )
    result = play(built, ENTERS)
    assert result.printed == [*(row for each in ODD_LINES.values() for row in each), "7"]
    assert rows(result)[-3] == "7"


@pytest.mark.parametrize(
    ("prompt", "screen"),
    [
        ("NAME? ", ["SO NAME? 1"]),
        ("HOW MANY BEANS? ", ["SO HOW MANY", "BEANS? 1"]),
        ("IS IT TWELVE?", ["SO IS IT", "TWELVE?1"]),
        ("IS IT THREE? ", ["SO IS IT THREE?", "1"]),
        ("\n\n", ["SO", "", "1"]),
    ],
)
def test_a_prompt_is_wrapped_with_room_for_the_cursor(tmp_path, prompt, screen):
    built = wrapped(tmp_path, f'for _ in range(2):\n print("SO", end=" ")\n input({prompt!r})')
    assert rows(play(built, "1", Memory())) == screen + [""] * (8 - len(screen))


@pytest.mark.parametrize("ending", ["pass", "exit()"])
def test_no_row_scrolls_away_unread(tmp_path, ending):
    body = f"""
    for n in range(1, 10):
        print(n)
    input()
    for n in range(10, 17):
        print(n)
    wait_key()
    for n in range(17, 31):
        print(n)
    {ending}
    """
    keys, reads = "1 ENTER ENTER 1 ENTER ENTER", []
    assert play(wrapped(tmp_path, body), keys, on_key=reads.append).finished
    waits = [(read.reader, rows(read)[6]) for read in reads]
    first, rest = [("pause", "7")] * 2, [("pause", "23"), ("pause", "30")]
    assert waits == [*first, ("editor", "9"), ("getKey", "16"), *rest]
    trace = host.run(tmp_path / "game.py", parse_script(keys).keys, wrap=True)
    assert (trace.finished, trace.screens[-2:]) == (True, (reads[-2].screen, reads[-1].screen))


def test_a_game_that_only_draws_pays_nothing(tmp_path):
    path = write_game(tmp_path, 'clear()\nput(0, 0, "HI")\nwait_key()')
    assert build(path, wrap=True).data == build(path).data


STORY = """
best = load("best")
print("Once upon a time there was a calculator that had far too much to say. " * 2, best)
for _ in range(2):
    name = input('What is "your" name, if I may ask? ')
    print("Hello", name, end="; ")
    for n in range(12 + best):
        print(n, end=" " if n % 5 else "\\n")
    save("best", wait_key() % 7)
    put(0, 0, "#")
"""


def test_verify_follows_the_waits_on_every_machine(tmp_path):
    require_program("dosbox")
    scripts = ["", "1 ENTER", "ENTER ALPHA A ENTER 1 ENTER 2 ENTER ENTER", '"AL" 1 "BO" 2']
    verifier = Verifier(write_game(tmp_path, STORY), to_verify(), wrap=True)
    assert verifier.check(map(parse_script, scripts)) == [None] * len(scripts)
    assert verifier.tally.finished and verifier.tally.second_plays


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_verify_notices_a_build_that_breaks_a_line_elsewhere(tmp_path, monkeypatch, model):
    def at_the_edge(builder, start, stop):
        builder.store(stop, add(start, builder.model.columns))

    monkeypatch.setattr(console, "_find_break", at_the_edge)
    verifier = Verifier(write_game(tmp_path, STORY), to_verify("ti83", model.name), wrap=True)
    [mismatch] = verifier.check([script := parse_script("seed=1 ENTER")])
    assert (mismatch.target, mismatch.script) == (f"the {model.title}", script)
