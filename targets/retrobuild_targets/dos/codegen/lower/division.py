"""Python's `//` and `%`, by the cheapest means that the operands' ranges allow.

Every means gives both answers, so value numbering lets a `//` and a `%` share one division.
"""

from typing import TYPE_CHECKING, Final

from retrobuild.compiler import ir
from retrobuild.compiler.ir import make
from retrobuild_targets.dos.codegen import natives
from retrobuild_targets.dos.codegen.lir import ZERO, Value, constant
from retrobuild_targets.dos.codegen.lower.ranges import bounds, fits

if TYPE_CHECKING:
    from retrobuild_targets.dos.codegen.lower.scope import Scope

_NATURAL: Final = ir.Int(0, ir.I32.high)
_Answers = tuple[tuple[Value, ...], tuple[Value, ...]]
"""The words of the quotient, and those of the remainder."""


def divide(scope: "Scope", number: ir.Binary, words: int) -> tuple[Value, ...]:
    """The first one or two words of the result."""
    left, right = number.left, number.right
    if isinstance(right, ir.Constant) and right.value > 0 and right.value.bit_count() == 1:
        if number.operator == "%":
            number = ir.Binary("&", left, ir.Constant(right.value - 1), number.type)
        else:
            number = ir.Binary(">>", left, ir.Constant(right.value.bit_length() - 1), number.type)
        return (scope.numbers.word(number),) if words == 1 else scope.wide.pair(number)
    may_be_zero = bounds(right).low <= 0 <= bounds(right).high
    # Interrupt 0 catches a zero for nothing, but only a test can tell the line.
    if may_be_zero and scope.unit.stops.has_lines:
        right, may_be_zero = _checked(scope, right), False
    if fits(_NATURAL, left) and fits(ir.U16, right):
        answers = _unsigned(scope, left, right)
    elif words == 1 and fits(ir.I16, left, right):
        answers = _signed(scope, left, right)
    else:
        answers = _wide(scope, left, right)
    if may_be_zero:
        scope.unit.can_divide_by_zero = True
        scope.builder.emit("keep", 0, answers[0][0])
    return answers[number.operator == "%"][:words]


def _checked(scope: "Scope", divisor: ir.Expression) -> ir.Expression:
    divisor = scope.evaluated(divisor)
    is_zero = make.compare("==", divisor, make.ZERO)
    scope.conditions.fail_if(is_zero, "ZeroDivisionError: DIVISION BY ZERO")
    return divisor


def _unsigned(scope: "Scope", left: ir.Expression, right: ir.Expression) -> _Answers:
    builder = scope.builder
    (low, high), divisor = scope.wide.pair(left), scope.numbers.word(right)
    largest_quotient = bounds(left).high // max(bounds(right).low, 1)
    top: Value = ZERO
    if largest_quotient <= 0xFF and fits(ir.U8, right):
        (both,) = builder.run(natives.DIVIDE_BY_BYTE, low, divisor)
        quotient = builder.compute("and", both, constant(0xFF))
        return (quotient, ZERO), (builder.compute("shr", both, constant(8)), ZERO)
    if fits(ir.U16, left):
        quotient, remainder = builder.run(natives.DIVIDE, low, divisor)
    else:
        if largest_quotient > 0xFFFF:
            top, high = builder.run(natives.DIVIDE, high, divisor)
        quotient, remainder = builder.run(natives.DIVIDE_WIDE, low, high, divisor)
    return (quotient, top), (remainder, ZERO)


def _signed(scope: "Scope", left: ir.Expression, right: ir.Expression) -> _Answers:
    # An 8086's IDIV faults on a quotient of -32768.
    least_divisor = 0 if bounds(left).low > ir.I16.low else 2
    native = natives.FLOOR_DIVIDE_BY_POSITIVE
    if bounds(right).low < least_divisor:
        native = scope.unit.routines.call("floor_divide")
    word = scope.numbers.word
    quotient, remainder = scope.builder.run(native, word(left), word(right))
    return (quotient,), (remainder,)


def _wide(scope: "Scope", left: ir.Expression, right: ir.Expression) -> _Answers:
    operands = scope.wide.pair(left)[::-1] + scope.wide.pair(right)[::-1]
    answers = scope.builder.run(scope.unit.routines.call("floor_divide_wide"), *operands)
    return (answers[1], answers[0]), (answers[3], answers[2])
