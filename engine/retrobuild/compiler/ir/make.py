"""Short ways to build common expressions, with constants folded on the spot."""

import operator
from collections.abc import Callable

from retrobuild.compiler import ir
from retrobuild.compiler.diagnostics import Span

TRUE: ir.Expression = ir.Constant(1)
FALSE: ir.Expression = ir.Constant(0)
ZERO = ir.Constant(0)
ONE = ir.Constant(1)

BINARY: dict[ir.BinaryOperator, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "min": min,
    "max": max,
    "at_least": max,
    "at_most": min,
    "wrap": lambda index, length: index + length if index < 0 else index,
}
COMPARE: dict[ir.Comparison, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPPOSITE: dict[ir.Comparison, ir.Comparison] = {
    "==": "!=",
    "!=": "==",
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
}


def read(variable: ir.Variable) -> ir.Read:
    return ir.Read(variable, variable.type)


def bounds(expression: ir.Expression) -> ir.Int:
    """The type of an expression that is known to be an integer."""
    assert isinstance(expression.type, ir.Int), expression
    return expression.type


def lengths(expression: ir.Expression) -> ir.Text:
    """The type of an expression that is known to be a string."""
    assert isinstance(expression.type, ir.Text), expression
    return expression.type


def constant(value: ir.Datum, span: Span) -> ir.Expression:
    if isinstance(value, float):
        return ir.RealConstant(repr(value))
    return ir.TextConstant(value, span) if isinstance(value, str) else ir.Constant(int(value))


def blank(type: ir.Int | ir.Text | ir.Real) -> ir.Datum:
    """A value for a place that holds nothing yet: as near to 0 or "" as its type allows."""
    if isinstance(type, ir.Real):
        return 0.0
    if isinstance(type, ir.Text):
        return " " * type.shortest
    return min(max(0, type.low), type.high)


def can_fold(symbol: ir.BinaryOperator, right: int) -> bool:
    """False where Python would raise, or would build a number of absurd size."""
    if symbol in ("//", "%"):
        return right != 0
    if symbol in ("<<", ">>"):
        return 0 <= right <= 64
    return True


def binary(
    symbol: ir.BinaryOperator, left: ir.Expression, right: ir.Expression, type: ir.Int = ir.I16
) -> ir.Expression:
    match symbol, left, right:
        case _, ir.Constant(a), ir.Constant(b) if can_fold(symbol, b):
            return ir.Constant(BINARY[symbol](a, b))
        case ("+" | "-", _, ir.Constant(0)) | ("*" | "//", _, ir.Constant(1)):
            return left
        case ("+", ir.Constant(0), _) | ("*", ir.Constant(1), _):
            return right
        case "wrap", _, _ if bounds(left).low >= 0:
            return left
        case "wrap", ir.Constant(), _:
            return ir.Binary("+", right, left, type)
    return ir.Binary(symbol, left, right, type)


def add(left: ir.Expression, right: ir.Expression) -> ir.Expression:
    return binary("+", left, right)


def subtract(left: ir.Expression, right: ir.Expression) -> ir.Expression:
    return binary("-", left, right)


def compare(symbol: ir.Comparison, left: ir.Expression, right: ir.Expression) -> ir.Expression:
    if isinstance(left, ir.Constant) and isinstance(right, ir.Constant):
        return ir.Constant(int(COMPARE[symbol](left.value, right.value)))
    return ir.Compare(symbol, left, right)


def negate(condition: ir.Expression) -> ir.Expression:
    match condition:
        case ir.Constant(value):
            return ir.Constant(int(not value))
        case ir.Compare(symbol, left, right):
            return ir.Compare(OPPOSITE[symbol], left, right)
        case ir.Unary("not", operand) if bounds(operand).within(ir.BOOL):
            return operand
    return ir.Unary("not", condition, ir.BOOL)


def both(left: ir.Expression, right: ir.Expression) -> ir.Expression:
    if isinstance(left, ir.Constant):
        return right if left.value else FALSE
    return left if right == TRUE else ir.Logic("and", left, right)


def either(left: ir.Expression, right: ir.Expression) -> ir.Expression:
    if isinstance(left, ir.Constant):
        return TRUE if left.value else right
    return left if right == FALSE else ir.Logic("or", left, right)
