"""Lines, prompts and characters on the calculator. CPython says what each program prints."""

import pytest

from retrobuild.compiler.diagnostics import CompileError
from retrobuild_targets.common.keyscript import parse_script
from retrobuild_targets.machines import to_verify
from retrobuild_targets.ti83.characters import Repertoire
from retrobuild_targets.ti83.models import MODELS, TI83, TI83P
from retrobuild_targets.ti83.tokens import detokenize
from retrobuild_targets.ti83.tokens.table import TOKENS, oldest_model
from retrobuild_targets.verify import Verifier
from support.calculator import build_game, play, rows
from support.games import write_game
from support.targets import on_cpython

both_ways = pytest.mark.parametrize("optimise", [True, False], ids=["optimised", "O0"])
both_models = pytest.mark.parametrize("model", [TI83P, TI83], ids=lambda model: model.name)


def printed(folder, body, before="", keys="", **options):
    result = play(build_game(folder, body, before, **options), keys)
    assert (result.error, result.finished) == (None, True)
    return result.printed


def in_python(folder):
    return on_cpython(folder / "game.py")


# Lines

HELPERS = """
TEXTS = ["", "A", "\\n", "B\\nC", "\\nD\\n\\n", "E\\n"]
def say(text: str) -> None:
    print(text, end="")
def count_down(n: int) -> None:
    if n:
        print(n, end=",")
        count_down(n - 1)
        print(-n)
"""
LINES = r"""
print("ONE\nTWO\n\nTHREE", end="")
print()
for first in TEXTS:
    print(first)
    for second in TEXTS:
        say(first)
        print(len(second))
        print(first, second, sep="", end="." if second else "\n")
        print(f"<{second}\n{first}>")
count_down(3)
for n in range(-2, 12):
    if n % 5 == 4:
        print()
        continue
    print(n, end=chr(10 + n % 2 * 22))
    if n == 10:
        break
print("\n".join(TEXTS).count("\n"), "X\nY".find(TEXTS[2]), ord(TEXTS[4][0]))
say("LEFT OPEN")
"""


@both_ways
@both_models
def test_lines_are_pythons_however_they_are_put_together(tmp_path, model, optimise):
    assert printed(tmp_path, LINES, HELPERS, model=model, optimise=optimise) == in_python(tmp_path)


def test_line_ends_in_constants_cost_no_more_than_a_print_for_each_line(tmp_path):
    whole = r'n = wait_key(); print(f"\nA\nB{n}", end=""); print("C\n"); input("D\nE")'
    apart = r'n = wait_key(); print(); print("A"); print(f"B{n}C"); print(); print("D"); input("E")'
    assert build_game(tmp_path, whole).data == build_game(tmp_path, apart).data


def test_only_a_line_that_may_have_been_begun_goes_through_the_buffer(tmp_path):
    body = (
        'print("BEFORE")\nfor n in range(wait_key()):\n print(n, end="")\nprint()\nprint("AFTER")'
    )
    lines = detokenize(build_game(tmp_path, body).data).splitlines()
    assert {'Disp "BEFORE', 'Disp "AFTER'} <= set(lines)


def test_a_change_of_case_pays_for_neither_line_ends_nor_longer_text(tmp_path):
    built = build_game(tmp_path, "print(input().upper(), *list(input().title().lower()))")
    assert "ʳ" not in detokenize(built.data)
    assert built.needs.least < 4500  # a list with room for 500 letters would take as much


def test_a_constant_of_thousands_of_characters(tmp_path):
    text = "".join(f"LINE {number} " * (number % 9) + "\n" for number in range(150))
    assert printed(tmp_path, "print(TEXT)", f"TEXT = {text!r}") == in_python(tmp_path)


def test_an_unfinished_line_is_shown_before_a_key_is_read_but_not_before_a_pause(tmp_path):
    body = 'print("A", end="")\npause(1)\nprint("B", end="")\nwait_key()\nprint("C")'
    assert rows(play(build_game(tmp_path, "clear()\n" + body)))[:2] == ["AB", ""]


# Prompts


@both_ways
def test_a_prompt_is_the_last_line_written_cut_to_a_row(tmp_path, optimise):
    body = r"""
    clear()
    for text in TEXTS[:4]:
        print(text, end="")
        answer = input("? " if text else "A PROMPT THAT IS TOO LONG")
    input("\nF" + answer * 20)
    """
    built = build_game(tmp_path, body, HELPERS, optimise=optimise)
    seen = []
    result = play(built, "ENTER ENTER ENTER 1 ENTER ENTER", on_key=seen.append)
    assert rows(seen[4]) == ["A PROMPT THAT IS", "A?", "", "?", "B", "C? 1", "", ""]
    assert rows(seen[5])[4:] == ["C? 1", "", "F" + "1" * 15, ""]
    assert result.printed == ["", "B", ""]


@both_models
def test_an_empty_answer_is_an_empty_string(tmp_path, model):
    body = """
    answer = input()
    print(len(answer), answer == "", answer.strip().upper() or "NONE", "<" + input(answer) + ">")
    """
    assert printed(tmp_path, body, keys="ENTER ENTER", model=model)[0].upper() == "0 TRUE NONE <>"


# Characters


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_every_character_gets_a_token_of_the_model_that_fills_one_cell(model):
    repertoire = Repertoire(model)
    tokens = {char: repertoire.token(char) for char in map(chr, range(0x2800)) if char != "√"}
    assert {oldest_model(token).level <= model.level for token in tokens.values()} == {True}
    assert {len(TOKENS[token].cells) for token in tokens.values()} == {1}
    assert {TOKENS[token].name for token in tokens.values()}.isdisjoint('"→\nʳ')


@pytest.mark.parametrize(
    ("model", "line", "token"),
    [(TI83P, "πθ²°≤ √2 é 'a' #$ ►?", b"\xbb\xf4"), (TI83, "πθ²°≤ √(2 E 'A' □S >?", b"\xbc")],
    ids=["ti83p", "ti83"],
)
def test_a_character_is_its_own_token_or_a_stand_in(tmp_path, model, line, token):
    built = build_game(tmp_path, """print('πθ²°≤ √2\\té "a" #$ →☃')""", model=model)
    assert play(built).printed == [line]
    assert b"\xac\x5b\x0d\x0b\x6d\x29" + token in built.data


@both_ways
@both_models
def test_characters_that_look_alike_stay_distinct(tmp_path, model, optimise):
    body = r"""
    for char in SIGNS:
        print(SIGNS.find(char), ord(char), chr(ord(char)) == char, len(char + "√"), char < "é")
        print(SIGNS.count(char), char == "'", char == " ", char in "S?")
    """
    signs = "SIGNS = " + repr("'\"“ \t\n\r$SsπΠ?☃éE→>ʳ√")
    expected = printed(tmp_path, body, signs, model=model, optimise=optimise)
    assert [line.upper() for line in expected] == [line.upper() for line in in_python(tmp_path)]


def test_a_whole_alphabet_can_be_told_apart_and_too_many_signs_are_refused(tmp_path):
    body = "print(sum(SIGNS.find(sign) * ord(sign) % 7 for sign in SIGNS))"
    few, many = ("".join(map(chr, range(0x400, 0x400 + count))) + "🎲" for count in (150, 200))
    assert printed(tmp_path, body, f"SIGNS = {few!r}", model=TI83) == in_python(tmp_path)
    with pytest.raises(CompileError, match="tells apart 201 characters that the TI-83 Plus lacks"):
        build_game(tmp_path, body, f"SIGNS = {many!r}")


def test_a_character_that_is_told_apart_is_still_shown_as_its_stand_in(tmp_path):
    body = r"""
    for text in TEXTS:
        print(text if text != "'$S" else "")
        put(0, 7, text)
        wait_key()
    """
    built = build_game(tmp_path, body, """TEXTS = ['"s$\\t\\nx', "'$S"]""", TI83)
    result = play(built)
    assert (result.printed, rows(result)[7]) == (["'SS ", "X"], "'SS  X")


@both_models
def test_a_typed_quote_or_sign_equals_the_programs_own(tmp_path, model):
    body = """
    text = input()
    print(text.find('"'), text.find("'"), text.find("π"), [ord(char) for char in text], text)
    """
    keys = "NEG ALPHA + 2ND ^ ALPHA A ENTER"
    assert printed(tmp_path, body, keys=keys, model=model) == ["1 -1 2 [45, 34, 960, 65] -'πA"]


def test_chr_stops_at_a_character_that_the_program_has_no_token_for(tmp_path):
    built = build_game(tmp_path, 'print("π")\nwhile True:\n print(chr(int(input())))')
    result = play(built, "9 6 0 ENTER 6 5 ENTER 1 2 7 ENTER")
    assert (result.printed, result.error) == (["π", "π", "A"], "ERR:DOMAIN")


def test_a_program_too_wordy_for_lowercase_is_built_in_capitals(tmp_path):
    lines = [f"{number} " + "lowercase" * 20 for number in range(70)]
    body = "".join(f"print({line!r})\n" for line in lines)
    body += 'text = input()\nprint(text, text == "Ab", text == "AB", ord(text[1]))'
    expected = [*(line.upper() for line in lines), "AB TRUE FALSE 98"]
    assert printed(tmp_path, body, keys='"Ab"') == expected


# Verifying


def test_verify_allows_for_stand_ins_and_unfinished_lines_on_every_model(tmp_path):
    body = r"""
    print('"A" costs $5~…', end="\t")
    name = input("and what is\nyour long name? ")
    print(name, end="")
    print(7)
    print(8)
    put(0, 0, "é#\t|")
    print("key", end="")
    wait_key()
    print("√2 is more than one")
    """
    verifier = Verifier(
        write_game(tmp_path, body + "\n    " + LINES.replace("\n", "\n    "), HELPERS),
        to_verify("ti83"),
    )
    scripts = ["ENTER 1", "ALPHA + NEG ENTER 1", "1"]
    assert verifier.check(map(parse_script, scripts)) == [None] * 3
