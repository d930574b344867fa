"""Every operator, on operands of every width, at the edges of their ranges."""

from itertools import product

import pytest

from retrobuild.compiler import ir
from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.ir import make
from support.dos_ir import run_ir

SPAN = Span("arithmetic.py", 1)
EDGES = (0, 1, 2, 7, 255, 256, 32767, 32768, 65535, 65536, 1_000_003, 2**31 - 1)
VALUES = (*EDGES, -1, -2, -7, -32767, -32768, -32769, -65536, -1_000_003, -(2**31))
TYPES = (ir.U8, ir.Int(2, 255), ir.Int(-32767, 32767), ir.I16, ir.U16, ir.Int(0, 2**31 - 1), ir.I32)
COUNTS = (0, 1, 4, 5, 7, 8, 9, 14, 15, 16, 17, 24, 31, 32, 33, 256, 65536)
CONSTANTS = (1, 2, 3, 6, 10, 29, 255, 256, 320, 1000, 40000, 65535, 65536, 100_000, -1, -3, -32768)


def exact(symbol, a, b):
    """None where Python would raise, or the IR could not hold the answer."""
    if symbol in make.COMPARE:
        return int(make.COMPARE[symbol](a, b))
    if (symbol in ("//", "%") and b == 0) or (symbol == "<<" and a and b > 32):
        return None
    value = make.BINARY[symbol](a, b)
    return value if ir.I32.low <= value <= ir.I32.high else None


def inside(type, values):
    return [value for value in values if type.low <= value <= type.high]


class Cases:
    """Loops over tables of operands, so that nothing is known but their types."""

    def __init__(self):
        self.body, self.expected = [], []

    def add(self, rows, types, expression_of):
        """Each row is the operands and then the answer. Each width of answer gets its own loop."""
        for width in (ir.I16, ir.U16, ir.I32):
            chosen = [row for row in rows if width.low <= row[-1] <= width.high]
            rows = [row for row in rows if row not in chosen]
            if chosen:
                self._loop(chosen, types, expression_of, width)

    def _loop(self, rows, types, expression_of, width):
        counter = ir.Variable("i", ir.Int(0, len(rows)))
        tables = [
            ir.ListVariable("table", type, len(rows), True, column, SPAN)
            for type, column in zip(types, zip(*rows))
        ]
        value = expression_of(*(ir.Item(t, make.read(counter), t.element) for t in tables), width)
        show = ir.Intrinsic("print_number", (value,), (), span=SPAN)
        self.body.append(ir.For(counter, make.ZERO, ir.Constant(len(rows)), 1, (show,), span=SPAN))
        self.expected += [(row[:-1], str(row[-1])) for row in rows]

    def check(self):
        functions = {
            name: ir.Function(name, (), (), tuple(body), SPAN)
            for name, body in (("main", self.body), ("finish", ()))
        }
        lines = run_ir(ir.Program("SUMS", functions, "main", "finish")).lines
        assert [(case, line) for (case, _), line in zip(self.expected, lines)] == self.expected
        assert len(lines) == len(self.expected)


def node(symbol, left, right, width):
    if symbol in make.COMPARE:
        return ir.Compare(symbol, left, right)
    return ir.Binary(symbol, left, right, width)


@pytest.mark.parametrize("symbol", [it for it in (*make.BINARY, *make.COMPARE) if "at_" not in it])
def test_two_unknown_operands(symbol):
    is_shift = symbol in ("<<", ">>")
    types = TYPES if symbol in ("*", "//", "%") else (ir.U8, ir.I16, ir.U16, ir.I32)
    for left in types:
        cases = Cases()
        for right in (ir.Int(0, 15), ir.Int(0, 31), ir.U16, ir.I32) if is_shift else types:
            pairs = product(inside(left, VALUES), inside(right, COUNTS if is_shift else VALUES))
            rows = [(a, b, value) for a, b in pairs if (value := exact(symbol, a, b)) is not None]
            cases.add(rows, (left, right), lambda *operands: node(symbol, *operands))
        cases.check()


@pytest.mark.parametrize(
    "symbol", ["+", "-", "*", "//", "%", "<<", ">>", "&", "min", "<", "==", ">"]
)
def test_a_constant_operand(symbol):
    cases = Cases()
    constants = COUNTS if symbol in ("<<", ">>") else CONSTANTS
    if symbol in make.COMPARE:
        constants = sorted({*COUNTS, *CONSTANTS})
    for left, b in product((ir.U8, ir.I16, ir.U16, ir.I32), constants):
        rows = [(a, v) for a in inside(left, VALUES) if (v := exact(symbol, a, b)) is not None]
        cases.add(rows, (left,), lambda a, width, b=b: node(symbol, a, ir.Constant(b), width))
    cases.check()


def test_unary_operators():
    cases = Cases()
    operators = {"-": lambda a: -a, "abs": abs, "not": lambda a: int(not a)}
    for (symbol, function), type in product(operators.items(), TYPES):
        rows = [(a, function(a)) for a in inside(type, VALUES) if function(a) <= ir.I32.high]
        cases.add(rows, (type,), lambda a, width, symbol=symbol: ir.Unary(symbol, a, width))
    cases.check()
