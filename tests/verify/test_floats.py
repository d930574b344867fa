"""`verify` tells a calculator's rounding from a miscompile."""

from dataclasses import replace

import pytest

from retrobuild_targets.common.digits import alike_to_ten_digits
from retrobuild_targets.common.keyscript import parse_script
from retrobuild_targets.machines import to_play
from retrobuild_targets.ti83 import build as ti83
from retrobuild_targets.ti83.tokens import tokenize
from retrobuild_targets.verify import Verifier
from support.games import ROOT, write_game


def verified(folder, body, keys, **options):
    """The mismatch, and the lines of the body that are blamed on rounding. It starts with an x."""
    path = write_game(folder, f"x = float(input())\n{body}", "import math, random")
    verifier = Verifier(path, [to_play("ti83")], **options)
    [mismatch] = verifier.check([parse_script(keys)])
    return mismatch, sorted(line - 4 for _, line in verifier.tally.roundings)


@pytest.mark.parametrize(
    ("one", "other", "is_alike"),
    [
        ("x is 0.30000000000000004!", "x is 0.3!", True),
        ("  0.6666666666666666|", "        0.6666666667|", True),
        ("1e-05", "           1ᴇ-5", True),
        ("3.0", "3", True),
        ("-0.09657303818", "-.0965730382", True),
        ("-0.0 and -inf", "0.0 and -inf", True),
        ("inf", "1ᴇ99", True),
        ("0.6666666666666666", ".6666666669", False),
        ("2147483647", "2147483646", False),
        ("costs 1.50", "costs 1.5", False),
        ("a  1.5", "a 1.5", False),
        ("1.5 2.5", "1.5", False),
    ],
)
def test_ten_digits(one, other, is_alike):
    assert alike_to_ten_digits(one, other) == is_alike


@pytest.mark.parametrize("wrap", [False, True])
def test_digits_beyond_the_tenth_are_no_difference(wrap, tmp_path):
    body = "print(x / 3)\nprint('so', [x / 7], math.pi, '%g' % math.sin(x), random.uniform(1, x))"
    assert verified(tmp_path, body, '"2"', wrap=wrap) == (None, [])


def test_an_exponent_and_a_sign_typed_on_the_keypad(tmp_path):
    body = "clear()\nput(0, 0, f'{x:.2f}')\nwait_key()"
    assert verified(tmp_path, body, "NEG 1 . 5 2ND , - 1 ENTER ENTER") == (None, [])


ROUNDINGS = {
    "a branch": "y = x + 0.2\nif y == 0.3:\n    print('EQUAL')",
    "a loop": "y = 0\nwhile y < 1:\n    y += x\nprint(y)",
    "int": "y = 10 * x / 3\nprint(int(y * 3))",
    "round": "y = x + 1.015\nprint(round(y, 2), round(2.665 + x / 10, 2))",
    "a last digit": "y = x + 0.015\nprint('%.2f' % y, f'{x + 0.225:.2f}', f'{x + 0.125:.2f}')",
    "what cancels": "y = x + 0.2 - 0.3\nprint(y)",
    "fmod": "y = -60 * x\nprint(math.fmod(y, 0.3), math.modf(y / 4))",
    "modf": "y = x + 1e9\nprint(math.modf(y)[0])",
    "dist": "y = x + 1e9\nprint(math.dist((y, 0), (1e9, 0)))",
    "a search": "ys = [x * n for n in range(5)]\nprint(0.3 in ys)",
}


@pytest.mark.parametrize("name", ROUNDINGS)
def test_rounding_is_named_with_its_line(name, tmp_path):
    mismatch, lines = verified(tmp_path, ROUNDINGS[name], '"0.1"')
    assert (mismatch, lines[0]) == (None, 2)


@pytest.mark.parametrize(("old", "new"), [("UP", "NO"), ("7X", "8X"), ("=.3", "≠.3")])
def test_a_miscompile_is_still_found_after_rounding(old, new, tmp_path, monkeypatch):
    assemble = ti83.assemble

    def faulty(*arguments):
        built = assemble(*arguments)
        assert tokenize(old) in built.data
        return replace(built, data=built.data.replace(tokenize(old), tokenize(new)))

    monkeypatch.setattr(ti83, "assemble", faulty)
    body = "print('UP' if x + 0.2 == 0.3 else 'DOWN')\nprint(7 * x)\nprint(x + 0.2 == 0.3 + x)"
    assert "CPython differs from the TI-83 Plus" in str(verified(tmp_path, body, '"0.1"')[0])


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("print(1 / (x + 0.2 - 0.3))", "game.py:5:.*division by zero"),
        ("print(x ** -200)", "game.py:5:.*overflow"),
        ("print(math.inf * x > 1e98)", "game.py:5:.*infinity is only 1e99"),
    ],
)
def test_what_fails_only_on_a_calculator_is_the_games_fault(body, reason, tmp_path):
    with pytest.raises(AssertionError, match=f"(?s)fails with the floats of.*{reason}"):
        raise verified(tmp_path, body, '"0.1"')[0]


def test_random_answers_reach_every_line_of_a_formula():
    verifier = Verifier(ROOT / "examples/formulas/quadratic.py", [to_play("ti83")])
    assert verifier.explore(1) is None
    assert verifier.tally.coverage.gaps() == {}
