"""What `retrobuild ti83` says about a game's text and its RAM."""

import re

import pytest
from click.testing import CliRunner

from retrobuild_targets.cli.ti83 import ti83
from retrobuild_targets.ti83.build import build
from retrobuild_targets.ti83.emulator import Memory
from support.calculator import play


@pytest.fixture
def said(tmp_path):
    def build_and_listen(source, *options):
        (tmp_path / "game.py").write_text(source, encoding="utf-8")
        result = CliRunner().invoke(ti83, [str(tmp_path / "game.py"), "-o", tmp_path, *options])
        assert result.exit_code == 0, result.output
        return result

    return build_and_listen


@pytest.mark.parametrize(
    "source",
    [
        'from retrobuild import put\nput(0, 0, "π θ √ ² ° Ab")',
        'print("sixteen in a row\\n\\tand another")',
        'if input("Go? ").strip().lower() in ("#", "☃", \'"\'):\n    print("Yes")',
        'print("N", end="=")\nif input() == "1":\n    print("eight", end="")\nprint(len(input()))',
    ],
    ids=["own tokens", "short lines", "never shown", "short parts"],
)
def test_text_that_shows_as_it_is_needs_no_notice(said, source):
    assert said(source).stderr == ""


def test_one_warning_names_every_stand_in_on_both_models(said):
    source = 'print("ok")\nprint(\'"$5"\')\nprint("#1 ☃ $2")'
    assert said(source).stderr == (
        "game.py:2: warning: the TI-83 Plus shows \" as ' and ☃ as ?; "
        "the TI-83 also shows $ as S and # as □\n"
    )
    assert said(source, "--model", "ti83p").stderr.endswith("and ☃ as ?\n")


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ('print(input())\nprint("seventeen in rows")\nprint("and seventeen too")', 2),
        ('print("ok")\ninput("a prompt of seventeen")', 2),
        ('print("ok")\nprint(input())', 2),
        ('for n in range(int(input())):\n    print("*", end="")', 2),
    ],
    ids=["the first that is sure to", "prompt", "typed text", "unfinished line"],
)
def test_a_build_that_can_print_past_the_row_names_the_flag_once(said, source, line):
    assert re.fullmatch(
        rf"game.py:{line}: note: .* 16 characters.* --wrap .*\n", said(source).stderr
    )
    assert said(source, "--wrap").stderr == ""


def test_going_over_to_capitals_is_announced(said):
    source = "".join(f"print('{number} {'lowercase' * 20}')\n" for number in range(70))
    assert "GAME is all in capitals on the TI-83 Plus" in said(source).stderr


def test_the_ram_figure_is_what_a_run_starts_with_and_what_is_left(said, tmp_path):
    output = said('for word in ("hello there " + input()).split():\n    print(word)').stdout
    found = re.search(r"Plus: ([\d,]+) of ([\d,]+) .* start, and ([\d,]+) left to grow", output)
    figure, room, left = (int(number.replace(",", "")) for number in found.groups())
    used = play(build(tmp_path / "game.py"), "1 2 3 ENTER", Memory()).ram_peak
    assert abs(used - figure) < used / 5 and figure + left == room


def test_the_report_divides_a_script_by_its_statements(said):
    output = said('print("A")\nwhile input():\n    print("B")', "--report").stdout
    assert re.search(r"(?m)^ +\d+  game.py:2-3$", output)
