"""What the host reports that CPython alone would let pass, and where it says the fault lies."""

import ast

import pytest

from retrobuild.compiler import ir
from retrobuild.compiler.diagnostics import Span
from retrobuild_targets import host
from retrobuild_targets.builds import Builds
from retrobuild_targets.ti83.machine import Calculator
from support.games import write_game
from support.targets import on_cpython

GUARD = "if __name__ == '__main__':"
PRELUDE = """
from dataclasses import dataclass
@dataclass
class Box:
    small: u8 = 250
def forever(n: int) -> int:
    return forever(n) + 1
"""


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            "n = randint(50000, 50000)\nprint(n * n // n)",
            "overflow: 2,500,000,000 is outside int's range",
        ),
        ("n = randint(2**31 - 1, 2**31 - 1)\nn += 1", "overflow: 2,147,483,648"),
        ("a = [randint(-(2**31), -(2**31))]\na[0] -= 1", "overflow: -2,147,483,649"),
        ("box = Box()\nbox.small += randint(6, 6)", "overflow: 256 is outside u8's range"),
        ("n = randint(1, 1)\nsmall: u8 = -n", "overflow: -1 is outside u8's range"),
        ("n = randint(50000, 50000)\nprint(f'{n * n:>9}')", "overflow: 2,500,000,000"),
        ("a = [randint(2**30, 2**30)] * 2\nprint(sum(a))", "overflow: 2,147,483,648"),
        (
            "a: Annotated[list[int], Capacity(2)] = []\nwhile randint(1, 2): a.append(1)",
            "list has grown to 3 items, past its capacity of 2",
        ),
        (
            "s: Annotated[str, Capacity(4)] = ''\nwhile randint(1, 2): s += 'AB'",
            "string has grown to 6 characters, past its capacity of 4",
        ),
        ("a = [1, 2]\nprint(a[randint(2, 2)])", "bad index"),
        ("print(1 // randint(0, 0))", "division by zero"),
        ("assert randint(0, 0), 'NO LUCK'", "assertion failed: NO LUCK"),
        ("put(0, randint(8, 8), 'A')", "x=0, y=8 is off the screen"),
        ("put(randint(14, 14), 0, 'ABC')", "runs past the end of the row"),
        ("print(randint(load('low', 2), 1))", "no random number from 2 to 1"),
        ("while randint(1, 2): pass", "still running after 5,000 statements"),
    ],
)
def test_the_last_line_is_blamed(tmp_path, body, message):
    path = write_game(tmp_path, body, PRELUDE)
    trace = host.run(path, program=Builds(path, None).program(Calculator()), limit=5000)
    lines = path.read_text().splitlines()
    assert trace.error.startswith(f"{path}:{len(lines)}:")
    assert message in trace.error
    assert lines[-1].strip() in trace.error
    assert not trace.finished


def test_runaway_recursion(tmp_path):
    assert "runaway recursion" in host.run(write_game(tmp_path, "forever(1)", PRELUDE)).error


def test_module_level_code_has_no_limits(tmp_path):
    before = "def square(n: int) -> int:\n    return n * n\nBIG = square(10**6) // 10**9"
    path = write_game(tmp_path, "print(BIG, square(randint(3, 3)))", before)
    assert host.run(path, program=Builds(path, None).program(Calculator())).printed == ("1000 9",)


@pytest.mark.parametrize(
    ("opening", "ending"),
    [("for _ in 'A':", ""), (GUARD, ""), ("def main():", f"{GUARD}\n    main()")],
)
def test_a_scripts_own_statements_have_limits(tmp_path, opening, ending):
    path = tmp_path / "game.py"
    path.write_text(
        f"import random\nBIG = 10**16 // 10**8\n{opening}\n"
        f"    print(random.randint(40, 40) * BIG)\n{ending}"
    )
    error = host.run(path, program=Builds(path, None).program(Calculator())).error
    assert "game.py:4:11: error: overflow: 4,000,000,000" in error


EVERY_FORM = """
from dataclasses import dataclass
@dataclass
class Box:
    n: int = 0
    def append(self, n: int) -> int:
        "Not a list's."
        return self.n + n
def said(label, value):
    print(label)
    return value
"""
ORDER = """
box, a = Box(), [1, 2, 3]
alias = a
said("owner", a)[said("index", 1)] += said("value", 5)
said("owner", box).n *= said("value", 2)
said("owner", a)[said("from", 0) : said("to", 1)] = said("value", [7, 8])
said("owner", a)[said("from", 0) : said("to", 1)] += said("value", [9])
said("owner", a).insert(said("at", 0), said("value", box.append(4)))
a += [6]
first, *rest = x = said("value", a)
del a[0]
for n in said("items", range(2)):
    match n, first:
        case (0, _) | (_, Key.ENTER) if (m := n - 1) < 0 < 1: print(f"{m!r:>{n + 3}} {m}")
print(alias, *rest, sum(n for n in a if n), sorted(a, key=lambda n: -n), box)
"""


def assuming(limits):
    return ir.Program("GAME", {}, "main", "finish", tuple(limits))


def test_checks_change_neither_the_order_nor_the_count_of_evaluation(tmp_path):
    path = write_game(tmp_path, ORDER, EVERY_FORM)
    spans = [
        Span(str(path), node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)
        for node in ast.walk(ast.parse(path.read_text()))
        if hasattr(node, "lineno")
    ]
    limits = [ir.Limit(span, measure, ir.I16) for span in spans for measure in ("value", "length")]
    expected = on_cpython(path)
    trace = host.run(path, program=assuming(limits))
    assert (trace.error, list(trace.printed)) == (None, expected)
    tight = [ir.Limit(span, "length", ir.Int(0, 5)) for span in spans]
    assert "past its capacity of 5" in host.run(path, program=assuming(tight)).error
