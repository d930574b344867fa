"""Doubles in software against CPython's. `make floats` tries far more cases."""

import os
import random
from decimal import Decimal, localcontext

import pytest

from retrobuild.compiler.target import Options
from retrobuild_targets.dos.build import build
from support import dos_floats, targets
from support.dos_floats import any_case, any_decimal, edge_cases, units_apart
from support.dos_programs import PROGRAMS
from support.strict_8086 import check_executable
from support.unicorn_dos import run_exe

CASES = int(os.environ.get("RETROBUILD_FLOATS", 1000))
ARITHMETIC = [
    *(f"x {operator} y" for operator in ("+", "-", "*", "/", "//", "%")),
    "math.sqrt(abs(x))",
    "float((x < y) + 2 * (x <= y) + 4 * (x == y))",
    "float(int(x)) if -2147483649.0 < x < 2147483648.0 else 0.0",
    "float(round(x)) if abs(x) < 2e9 else math.modf(x)[1]",
]
DECIMAL = ["round(x, n)", "float(text)", 'f"{x}"', 'f"{x:.{abs(n)}f}"', 'f"{x:.{abs(n)}e}"']
CLOSE = [
    *("x ** y", "x ** n", "abs(x) ** (y % 1400 - 700)", "math.atan2(x, y)", "math.hypot(x, y)"),
    *(f"math.{name}(x)" for name in ("exp", "sin", "cos", "tan", "atan")),
    *(f"math.{name}(abs(x))" for name in ("log", "log2", "log10")),
    *(f"math.{name}(x if abs(x) <= 1 else 1 / x)" for name in ("asin", "acos")),
]
# CPython's own may be several units out, so these are also held to their definitions.
DEFINED = {
    "math.sinh(x)": lambda x: (x.exp() - (-x).exp()) / 2,
    "math.cosh(x)": lambda x: (x.exp() + (-x).exp()) / 2,
    "math.tanh(x)": lambda x: 1 - 2 / ((2 * x).exp() + 1),
    "math.cbrt(x)": lambda x: (abs(x) ** (Decimal(1) / 3)).copy_sign(x),
}
EXPRESSIONS = [*ARITHMETIC, *DECIMAL, *CLOSE, *DEFINED]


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


@pytest.mark.parametrize("expression", ARITHMETIC + DECIMAL)
def test_bit_for_bit(evaluate, expression):
    count = CASES // len(DECIMAL) if expression in DECIMAL else CASES
    cases = edge_cases(expression) + seeded(expression, count)
    assert further_than(0, evaluate(expression, cases))[:3] == []


@pytest.mark.parametrize("expression", CLOSE)
def test_functions_nearly_always_agree(evaluate, expression):
    answers = evaluate(expression, seeded(expression, max(CASES // 20, 300)))
    differing = len(further_than(0, answers))
    print(f"{expression}: {differing} of {len(answers)} differ")
    assert differing <= len(answers) / 50
    assert further_than(1, answers + evaluate(expression, edge_cases(expression)))[:3] == []


@pytest.mark.parametrize("expression", DEFINED)
def test_functions_that_cpython_rounds_worse(evaluate, expression):
    answers = evaluate(expression, edge_cases(expression) + seeded(expression, CASES // 20))
    print(f"{expression}: of {len(answers)},", [len(further_than(it, answers)) for it in range(3)])
    assert further_than(3, answers)[:3] == []
    with localcontext(prec=60):
        defined = [
            (x, found, float(DEFINED[expression](Decimal(x))))
            for (x, *_), found, _ in answers
            if 1e-20 < abs(x) < 1e5
        ]
    assert further_than(1, defined)[:3] == []
    assert len(further_than(0, defined)) <= len(defined) / 1000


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
        ("int(x * 2147483648.0)", "OverflowError: OUT OF RANGE"),
        ("int(x * -2147483649.0)", "OverflowError: OUT OF RANGE"),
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
