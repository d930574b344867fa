"""Doubles in software against CPython's. `make floats` tries far more cases."""

import os
import random

import pytest

from retrobuild.compiler.target import Options
from retrobuild_targets.dos.build import build
from support import dos_floats, targets
from support.dos_floats import any_case, any_decimal, edge_cases, units_apart
from support.dos_programs import PROGRAMS
from support.strict_8086 import check_executable
from support.unicorn_dos import run_exe

CASES = int(os.environ.get("RETROBUILD_FLOATS", 300))
EXACT = [
    *(f"x {operator} y" for operator in ("+", "-", "*", "/", "//", "%")),
    "math.sqrt(abs(x))",
    "float((x < y) + 2 * (x <= y) + 4 * (x == y))",
    "float(int(x)) if -2147483649.0 < x < 2147483648.0 else 0.0",
    "float(round(x)) if abs(x) < 2e9 else math.modf(x)[1]",
    "round(x, n)",
    "float(text)",
    'f"{x}"',
    'f"{x:.{abs(n)}f}"',
    'f"{x:.{abs(n)}e}"',
]
CLOSE = [
    *("x ** y", "x ** n", "abs(x) ** (y % 1400 - 700)", "math.atan2(x, y)", "math.hypot(x, y)"),
    *(f"math.{name}(x)" for name in ("exp", "sin", "cos", "tan", "atan")),
    *(f"math.{name}(abs(x))" for name in ("log", "log2", "log10")),
    *(f"math.{name}(x if abs(x) <= 1 else 1 / x)" for name in ("asin", "acos")),
]
ROUGH = [f"math.{name}(x)" for name in ("sinh", "cosh", "tanh", "cbrt")]
EXPRESSIONS = EXACT + CLOSE + ROUGH


@pytest.fixture(scope="module")
def evaluate(tmp_path_factory):
    """Gives each case that CPython can answer, with our answer and its own."""
    driver = dos_floats.driver(tmp_path_factory.mktemp("floats"), EXPRESSIONS)
    check_executable(driver)

    def answers(expression, cases):
        cases, expected = dos_floats.on_cpython(expression, cases)
        found = dos_floats.on_dos(driver, EXPRESSIONS, expression, cases)
        return list(zip(cases, found, expected, strict=True))

    return answers


def seeded(expression, count):
    chance = random.Random(expression)
    return [(any_decimal if "text" in expression else any_case)(chance) for _ in range(count)]


def further_than(units, answers):
    return [it for it in answers if units_apart(*it[1:]) > units]


@pytest.mark.parametrize("expression", EXACT)
def test_bit_for_bit(evaluate, expression):
    cases = edge_cases(expression) + seeded(expression, CASES)
    assert further_than(0, evaluate(expression, cases))[:3] == []


@pytest.mark.parametrize("expression", CLOSE)
def test_functions_nearly_always_agree(evaluate, expression):
    answers = evaluate(expression, seeded(expression, max(CASES // 10, 300)))
    assert len(further_than(0, answers)) <= len(answers) / 50
    assert further_than(1, answers + evaluate(expression, edge_cases(expression)))[:3] == []


def test_every_power_of_two_prints(evaluate):
    """The gap below one is half the gap above."""
    cases = [(2.0**power, 0, 0, "") for power in range(-1074, 1024, 1 if CASES > 2000 else 7)]
    assert further_than(0, evaluate('f"{x}"', cases)) == []


def test_results_that_can_be_exact_are(evaluate):
    def cases(numbers, second=0):
        return [(float(it), second, int(second), "") for it in numbers]

    answers = [
        *evaluate("x ** n", cases(range(-40, 40), 9)),
        *evaluate("x ** y", cases((it**4 for it in range(40)), 0.25)),
        *evaluate("x ** y", [(2, it, 0, "") for it in (-1075, -1074, 10, 1023)]),
        *evaluate("math.log10(abs(x))", cases(10**it for it in range(23))),
        *evaluate("math.log2(abs(x))", cases(2.0**it for it in range(-1074, 1024, 37))),
        *evaluate("math.hypot(x, y)", cases((7, 10, 18, 32, 45, 70, 143), 24)),
    ]
    assert further_than(0, answers) == []
    cubes = evaluate("math.cbrt(x)", cases(it**3 for it in range(-30, 30)))
    assert [found for _, found, _ in cubes] == list(range(-30, 30))


@pytest.mark.parametrize("optimise", [True, False])
def test_floats_keep_their_values_in_cells(optimise):
    path = PROGRAMS / "floats.py"
    assert targets.on_dos(path, optimise) == targets.on_cpython(path)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("int(x * 2147483648.0)", "OverflowError: OVERFLOW"),
        ("int(x * -2147483649.0)", "OverflowError: OVERFLOW"),
        ("int(x * 1e308 * 10 * 0)", "ValueError: NOT A NUMBER"),
        ("float('1' + '.' * (2 if x else 1))", "ValueError: NOT A NUMBER"),
    ],
)
def test_stops(tmp_path, call, message):
    path = tmp_path / "game.py"
    path.write_text(f"def main():\n    for x in 0.0, 1.0:\n        print({call} == 0)\n")
    result = run_exe(build(path, Options()).exe)
    assert (result.status, len(result.lines)) == (1, 2)
    assert result.lines[1].startswith(message)
