"""The calculator's floats, against CPython to ten digits and against `decimal` to fourteen."""

import decimal
import itertools
import random
import re

import pytest

from retrobuild.compiler.diagnostics import CompileError
from retrobuild_targets.common.digits import alike_to_ten_digits
from retrobuild_targets.common.keyscript import TypedLine
from retrobuild_targets.ti83 import build as ti83
from retrobuild_targets.ti83.emulator import Memory, run
from retrobuild_targets.ti83.models import TI83
from retrobuild_targets.ti83.tokens import detokenize
from support.calculator import build_game, play
from support.games import ROOT, write_game
from support.targets import on_calculator, on_cpython

MATH = "import math, random"
SHARED = """
    import math
    class Body:
        def __init__(self, mass, next=None):
            self.mass, self.next = mass, next
    def area(a, b, depth):
        x = (a + b) / 2
        return area(a, x, depth - 1) + area(x, b, depth - 1) if depth else (b - a) * x ** 2
"""
both_ways = pytest.mark.parametrize("optimise", [True, False], ids=["optimised", "O0"])

PROGRAMS = {
    "operators": """
        for x, n in (7.5, 2), (-0.1, -3), (1e10, 8), (0.0, 1):
            print(x + n, n - x, x * n, x / n, n / 2, x // n, -x, abs(x), x ** n, n ** -1, x ** 0)
            print(x < n, x <= 7.5, n > x, x == 7.5, x != 0, bool(x), not x, min(x, n), max(x, 1.5))
            print(n % 0.75, 2 ** (n / 4), abs(x) ** (1 / 3), abs(x) ** 0.5, x ** (n - 1.0 * n))
            print(x if n > 1 else 0.0)
            print(min(n, x))
            print(math.acos(min(1 + x * x * 1e-13, 1)), math.asin(max(-1 - x * x * 1e-13, -1.0)))
    """,
    "rounding": """
        for x in 0.5, 1.5, 2.5, -0.5, -1.5, -2.5, 0.125, 0.375, 1234.5678, 2.4999999999999:
            print(int(x), round(x), round(x, 2), round(x, -2), math.floor(x), math.ceil(x))
            print(f"{x:.0f} {x:.2f} {x:.1e} {x:.2g}", (2 * x).is_integer(), round(x, int(x) % 3))
    """,
    "formats": """
        for x in 0.0, 0.5, 100.0, -1234567.891, 1e16, 1.5e-5, 0.0001, 999.9999, 999999.5, -math.inf:
            print(x, [x], f"{x:.2f} {x:g} {x:.3g} {x:e} {x:.0E} {x:,.1f} {x:,} {x:.3}")
            print(f"{x:+9.1f}|{x:<9.2f}|{x:09.1f}|{x:^12}|{x: G}", "%g %6.2f %+.f" % (x, x, x))
            print(f"{max(x, -9.0):.1%} of ", end="")
            print(x)
    """,
    "math": """
        for x in 0.3, 1.0, -0.75:
            print(math.sin(x), math.cos(x), math.tan(x), math.asin(x), math.acos(x), math.atan(x))
            print(math.exp(x), math.sqrt(x + 1), math.log(x + 9, 3), math.log10(x + 1))
            print(math.degrees(x), math.radians(x), math.hypot(x, 4), math.atan2(x, -2), math.e * x)
            print(math.sinh(x), math.cosh(x), math.tanh(x), math.fmod(x, 0.4), math.log2(x + 2))
            print(math.isclose(x, x + 1e-11, rel_tol=1e-12), math.isclose(x, x, rel_tol=0))
            print(math.cbrt(x))
        print([int(math.log2(2 ** n - k)) for n in range(2, 15) for k in (0, 1)])
    """,
    "infinity as a sentinel": """
        far = [[0, 2.5, math.inf], [math.inf, 0, 1.25], [math.inf, math.inf, 0]]
        best = -math.inf
        for k in range(3):
            for i in range(3):
                for j in range(3):
                    far[i][j] = min(far[i][j], far[i][k] + far[k][j])
                    if far[i][j] < math.inf and far[i][j] * 100 > best:
                        best = far[i][j] * 100
        print(far, best, math.isinf(far[2][0]), math.isfinite(best))
    """,
    "lists, records and recursion": """
        table, chain, rows = (0.25, 1 / 3, -2e-7, 0.0, 0.0, 0.0, 0.0), None, []
        for i in range(4):
            chain = Body(table[i] + i, chain)
            rows.append([table[i] * k for k in range(i)])
        xs = [0.5] * 7
        xs[2] = area(0.0, 1.5, 3)
        ys = [x / 4 + 1 for x in xs] + [1 / x if x > 1 else -x for x in xs]
        print(chain.mass, chain.next.mass, rows, sorted(ys), sum(ys), max(ys), {0.5: 1}[xs[0]])
        print(sum(y > 1.2 for y in ys), sum(x * x for x in xs), 0.5 in xs, sum(xs[:0]))
        for row in rows:
            row.sort(reverse=True)
            print(row, sum(row), max(row) if row else 0.5, min([9.5, *row]))
    """,
    "more floats than letters": "for k in 0.5, 1.25:\n"
    + "".join(f"    v{n} = k / {n + 3}\n" for n in range(32))
    + "    for _ in range(2):\n        print("
    + " - ".join(f"v{n}" for n in range(32))
    + ")",
    "what raises": """
        for x in 0.0, -1.0:
            for f in math.sqrt, math.log, lambda x: math.acos(x - 1), lambda x: 1 / x:
                try:
                    print(f(x))
                except (ValueError, ZeroDivisionError) as error:
                    print(type(error).__name__)
    """,
}


@both_ways
@pytest.mark.parametrize("name", PROGRAMS)
def test_as_in_cpython(name, optimise, tmp_path):
    path = write_game(tmp_path, PROGRAMS[name], SHARED)
    printed = [line.replace("⁻", "-") for line in on_calculator(path, optimise)]
    pairs = zip(on_cpython(path), printed, strict=True)
    for ours, theirs in pairs:
        assert alike_to_ten_digits(ours, theirs), f"\n{ours}\n{theirs}"


def _formula(dice, depth):
    if not depth:
        return dice.choice(["a", "b", "c", "n", "(n + 1)", "a", "b", "K(2.0)", "K(0.3)", "K(1.0)"])
    left, right = _formula(dice, depth - 1), _formula(dice, dice.randrange(depth))
    divisor = dice.choice(["a", "(a * b)", "K(4.0)", "K(-7.0)"])
    return dice.choice(
        [f"({left} {sign} {right})" for sign in "++--**"]
        + [f"(-{left})", f"({left} / {divisor})", f"(a * {left} * a)", f"(a + {left} - a)"]
    )


@both_ways
def test_no_formula_is_regrouped(optimise, tmp_path):
    dice = random.Random(1)
    formulas = [f"c * {_formula(dice, 3)}" for _ in range(60)]
    # CPython works out what is constant, in its own arithmetic.
    formulas = [it for it in formulas if not re.search(r"\(K\([^)]*\) . K", it)]
    values = "3.1428571428571", "-0.00071234567891234", "98765.432109877"
    body = f"for a, b, c, n in ({', '.join(values)}, 7), ({', '.join(values[::-1])}, -3):\n"
    body += f"    for x in {', '.join(formulas).replace('K', '')}:\n        print(f'{{x:.13e}}')"
    expected = []
    with decimal.localcontext(prec=14, rounding=decimal.ROUND_HALF_UP):
        for *floats, n in (*values, 7), (*values[::-1], -3):
            names = dict(zip("abc", map(decimal.Decimal, floats)), n=decimal.Decimal(n))
            names["K"] = lambda number: decimal.Decimal(str(number))
            expected += [eval(it, names) for it in formulas]
    printed = on_calculator(write_game(tmp_path, body), optimise)
    assert list(map(decimal.Decimal, printed)) == expected


@pytest.mark.parametrize(
    ("python", "basic"),
    [
        ("math.pi * x ** 2", "πrand²"),
        ("4 / 3 * x * (x + 1)", "4/3Ans(Ans+1"),
        ("math.sin(math.radians(x))", "sin(π/180rand"),
        ("-x / 2 + 1e-5", "⁻rand/2+ᴇ⁻5"),
        ("1 / x + x ** 0.5", "Ans⁻¹+√(Ans"),
        ("math.sin(x) * 2 - math.sin(x)", "2Ans-Ans"),
        ("max([x * n for n in range(1, 4)]) + min(x, 0.5)", "min(Ans,.5)+max(Ans{1,2,3"),
    ],
)
def test_a_formula_is_written_as_it_would_be_typed(python, basic, tmp_path):
    built = build_game(tmp_path, f"x = random.random()\nprint({python})", MATH)
    assert f"Disp {basic}" in detokenize(built.data).splitlines()


@pytest.mark.parametrize(
    ("python", "modes"),
    [("x * 2", []), ("str(x)", []), ("math.cos(x)", ["Radian"]), ("math.sqrt(x)", ["Real"])],
)
def test_a_mode_is_set_only_if_it_matters(python, modes, tmp_path):
    built = build_game(tmp_path, f"x = random.random()\nprint({python})", MATH)
    lines = detokenize(built.data).splitlines()
    assert [line for line in lines if line in ("Radian", "Real")] == modes


def test_a_float_alone_is_the_calculators_own(tmp_path):
    built = build_game(tmp_path, "print(random.random())\nprint(-1e-5)\nprint(6 / 2)", MATH)
    assert play(built, memory=Memory()).printed == [".9435974025", "⁻1ᴇ⁻5", "3"]


@pytest.mark.parametrize(
    "formula", ["math.sqrt(x)", "x ** (1 / 3)", "x ** -(x / 3)", "1 / (x + 1)"]
)
def test_what_python_refuses_stops_even_if_it_is_never_used(formula, tmp_path):
    built = build_game(tmp_path, f"for x in 8.0, -1.0:\n    y = {formula}\n    print(x)", MATH)
    memory = Memory()
    memory.modes.settings["numbers"] = "a+b𝑖"
    result = play(built, memory=memory)
    assert result.printed == ["8"]
    assert formula in built.spans[result.error_at.line].source_line()


@pytest.mark.parametrize("number", ["1e100", "-1e-100", "math.nan"])
def test_a_constant_that_it_cannot_hold_is_refused(number, tmp_path):
    with pytest.raises(CompileError) as refusal:
        build_game(tmp_path, f"x = random.random()\nprint(x + {number})", MATH)
    assert number in refusal.value.problems[0].span.source_line()


def _typed(built, *lines):
    result = run(built.data, [*map(TypedLine, lines)], model=built.model, memory=Memory.dirty(2))
    return [line.replace("⁻", "-") for line in result.printed], result.error


def _as_python_reads(text):
    try:
        return str(float(text.replace("⁻", "-").replace("ᴇ", "E")))
    except ValueError:
        return "NO"


TEXTS = [
    *("".join(it) for count in range(5) for it in itertools.product("1.-E", repeat=count)),
    *("AB", "2*3", "(1)", "1,5", "1+2", "π", "1.-1.-1", "1E2E0", "-.E5", "1E-2.", "1E--2", "1 2"),
    *("⁻2.5", "6.02ᴇ23", "⁻1.5ᴇ⁻07", "-.25e-3", "0123456789.5"),
]


def test_a_typed_number_is_read_as_python_does_or_stops_the_program(tmp_path):
    built = build_game(tmp_path, "print(float(input('X?')))")
    for text in TEXTS:
        printed, error = _typed(built, text)
        assert alike_to_ten_digits(_as_python_reads(text), "NO" if error else printed[0]), text


def test_text_that_is_no_number_raises(tmp_path):
    body = "while True:\n    try:\n        print(float(input()))\n"
    built = build_game(tmp_path, body + "    except ValueError:\n        print('NO')")
    texts = [*TEXTS, " 1.5  ", "+1E+2", " ", "+-1", "1 E2", "+"]
    for text, line in zip(texts, _typed(built, *texts)[0], strict=True):
        assert alike_to_ten_digits(_as_python_reads(text), line), text


@pytest.mark.parametrize("prompts", [("A?", "B?", "A?"), ("X1=", "Y2=", "Z3="), ("", "12", "LONG")])
def test_questions_in_a_row(prompts, tmp_path):
    asking = "".join(f"{name} = float(input({it!r}))\n" for name, it in zip("abc", prompts))
    built = build_game(tmp_path, asking + "print(a)\nprint(b)\nprint(c)", model=TI83)
    result = run(built.data, [*map(TypedLine, "123")], model=TI83, memory=Memory.dirty(2))
    assert result.output.text == "".join(prompts) + "1\n2\n3\n"


def test_the_quadratic_solver():
    built = ti83.build(ROOT / "examples/formulas/quadratic.py")
    assert _typed(built, "2", "-3", "⁻.875") == (["1.75", "-.25"], None)
    assert _typed(built, "1", "0", "1") == (["NO REAL ROOTS"], None)


def test_a_power_of_two_that_turns_out_a_float_stops(tmp_path):
    built = build_game(tmp_path, "n = int(input())\nprint(2 ** (-1 - n % 4))")
    assert _typed(built, "0") == (["BAD POWER"], "ERR:DOMAIN")
