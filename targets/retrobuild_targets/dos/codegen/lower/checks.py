"""`Checked` numbers, by the flags of the operation itself wherever those tell."""

from typing import TYPE_CHECKING

from retrobuild.compiler import ir
from retrobuild.compiler.analysis import intervals
from retrobuild.compiler.ir import make
from retrobuild_targets.dos.codegen import natives
from retrobuild_targets.dos.codegen.lir import ZERO, Opcode, Value, constant
from retrobuild_targets.dos.codegen.lower.ranges import bounds, fits
from retrobuild_targets.dos.codegen.storage import is_wide

if TYPE_CHECKING:
    from retrobuild_targets.dos.codegen.lower.scope import Scope

Words = tuple[Value, ...]


def checked(scope: "Scope", number: ir.Checked) -> Words:
    """Both words if the part of its value that passes is wide, and otherwise at least one."""
    value, found = number.value, bounds(number.value)
    passing = intervals.overlap(intervals.of(found), intervals.of(number.limits))
    if passing is None:
        scope.fail(ir.OVERFLOW)
        return ZERO, ZERO
    allowed = ir.Int(*passing)
    if word := _in_a_word(scope, value, allowed):
        return scope.wide.extended(word, allowed)
    if found.high - found.low <= 0xFFFF and not is_wide(allowed):
        word = scope.numbers.word(value)
        _require(scope, word, found, allowed)
        return scope.wide.extended(word, allowed)
    low, high = scope.wide.pair(value) if found.within(ir.I32) else _in_a_pair(scope, value)
    if number.limits != ir.I32:
        assert not is_wide(allowed)
        kind = ir.U16 if allowed.low >= 0 else ir.I16
        scope.fail_if("ne", high, scope.numbers.negative_mask(low, kind), ir.OVERFLOW)
        left = intervals.confine(intervals.of(found), intervals.of(kind))
        _require(scope, low, ir.Int(*left), allowed)
    return low, high


def _require(scope: "Scope", word: Value, found: ir.Int, allowed: ir.Int) -> None:
    """Of a number that its low word tells from all the others that it may be."""
    if found.within(allowed):
        return
    if found.within(ir.I16) and found.high == allowed.high:
        scope.fail_if("l", word, constant(allowed.low), ir.OVERFLOW)
    elif found.within(ir.I16) and found.low == allowed.low:
        scope.fail_if("g", word, constant(allowed.high), ir.OVERFLOW)
    else:
        distance = scope.builder.add(word, -allowed.low)
        scope.fail_if("a", distance, constant(allowed.high - allowed.low), ir.OVERFLOW)


def _in_a_word(scope: "Scope", value: ir.Expression, allowed: ir.Int) -> Value | None:
    """A sum or a difference of words, which has to stay in a word of the same kind."""
    if not (isinstance(value, ir.Binary) and value.operator in ("+", "-")):
        return None
    for kind, condition in (ir.I16, "o"), (ir.U16, "b"):
        if allowed.within(kind) and fits(kind, value.left, value.right) and not fits(kind, value):
            opcode: Opcode = "add!" if value.operator == "+" else "sub!"
            words = scope.numbers.word(value.left), scope.numbers.word(value.right)
            stop = scope.stop(ir.OVERFLOW)
            (word,) = scope.builder.emit(opcode, 1, *words, detail=condition, stop=stop)
            left = intervals.confine(intervals.of(value.type), intervals.of(kind))
            _require(scope, word, ir.Int(*left), allowed)
            return word
    return None


def _in_a_pair(scope: "Scope", value: ir.Expression) -> Words:
    """An operation that may pass beyond 32 bits."""
    builder, pair = scope.builder, scope.wide.pair
    match value:
        case ir.Binary("+" | "-" as symbol, left, right):
            opcode: Opcode = "add32!" if symbol == "+" else "sub32!"
            words = *pair(left), *pair(right)
            return builder.emit(opcode, 2, *words, detail="o", stop=scope.stop(ir.OVERFLOW))
        case ir.Unary("-", operand):
            return _in_a_pair(scope, ir.Binary("-", make.ZERO, operand, value.type))
        case ir.Unary("abs"):
            low, high = scope.wide.absolute(value)
            scope.fail_if("l", high, ZERO, ir.OVERFLOW)
        case ir.Binary("*", left, right) if fits(ir.U16, left, right):
            word = scope.numbers.word
            low, high = builder.run(natives.MULTIPLY, word(left), word(right))
            scope.fail_if("l", high, ZERO, ir.OVERFLOW)
        case ir.Binary("*", other, ir.Constant(2)):
            twice = scope.evaluated(other)
            return _in_a_pair(scope, ir.Binary("+", twice, twice, value.type))
        case ir.Binary("*", left, right):
            return _by_routine(scope, "multiply_checked", *pair(left)[::-1], *pair(right)[::-1])
        case ir.Binary("<<", left, count):
            words = pair(left)[::-1]
            return _by_routine(scope, "shift_checked", *words, scope.numbers.shift_count(count, 32))
        case ir.Binary("//", left, right):
            left, right = scope.evaluated(left), scope.evaluated(right)
            low, high = pair(ir.Binary("//", left, right, ir.I32))
            # Only the lowest number, divided by -1, has three minus signs.
            signs = builder.compute("and", pair(left)[1], pair(right)[1])
            scope.fail_if("l", builder.compute("and", signs, high), ZERO, ir.OVERFLOW)
        case _:
            raise AssertionError(f"not an operation that can overflow: {value}")
    return low, high


def _by_routine(scope: "Scope", name: str, *words: Value) -> Words:
    high, low, has_overflowed = scope.run(name, *words)
    scope.fail_if("ne", has_overflowed, ZERO, ir.OVERFLOW)
    return low, high
