"""Operations on numbers, and the arithmetic of ranges and slices."""

from functools import partial

from retrobuild.compiler import ir
from retrobuild.compiler.ir import make
from retrobuild.compiler.lower import layout
from retrobuild.compiler.lower.builder import Builder, Lowering
from retrobuild.compiler.lower.layout import Flat
from retrobuild.compiler.tree import types
from retrobuild.compiler.tree.operators import ARITHMETIC, COMPARISONS, Operator
from retrobuild.compiler.tree.types import Type


def _binary(symbol: ir.BinaryOperator, b: Builder, type: Type, left: Flat, right: Flat) -> Flat:
    return Flat(type, (make.binary(symbol, left.only, right.only, layout.bounds(type)),))


def _compare(symbol: ir.Comparison, b: Builder, type: Type, left: Flat, right: Flat) -> Flat:
    return Flat(type, (make.compare(symbol, left.only, right.only),))


def _negative(b: Builder, type: Type, number: Flat) -> Flat:
    return Flat(type, (ir.Unary("-", number.only, layout.bounds(type)),))


def _abs(b: Builder, type: Type, number: Flat) -> Flat:
    return Flat(type, (ir.Unary("abs", number.only, ir.Int(0, layout.bounds(type).high)),))


def _between(b: Builder, type: Type, number: Flat, low: Flat, high: Flat) -> Flat:
    widest = layout.bounds(type)
    ends = max(make.bounds(low.only).low, widest.low), min(make.bounds(high.only).high, widest.high)
    drawn = b.temporary(ir.Int(*ends) if ends[0] <= ends[1] else widest, "drawn")
    b.assign(drawn, number.only)
    return Flat(type, (make.read(drawn),))


def _saturated(count: ir.Expression) -> ir.Expression:
    if make.bounds(count).within(ir.I16):
        return count
    capped = make.binary("min", count, ir.Constant(ir.I16.high), ir.I32)
    return make.binary("max", capped, ir.Constant(ir.I16.low))


def count_of(start: ir.Expression, stop: ir.Expression, step: ir.Expression) -> ir.Expression:
    """`len(range(start, stop, step))`, which need not fit in 16 bits."""
    if step == make.ONE:
        count = make.binary("-", stop, start, ir.I32)
    elif step == ir.Constant(-1):
        count = make.binary("-", start, stop, ir.I32)
    else:
        negated = make.binary("//", make.binary("-", start, stop, ir.I32), step, ir.I32)
        count = make.binary("-", make.ZERO, negated, ir.I32)
    return make.binary("max", count, make.ZERO, ir.Int(0, ir.I32.high))


def extent(
    b: Builder, size: ir.Expression, lower: Flat, upper: Flat, step: ir.Expression
) -> tuple[ir.Expression, ir.Expression]:
    """A slice's first position and its number of items. An end that is None has no parts."""
    is_backwards = make.compare("<", step, make.ZERO)
    lowest = make.subtract(make.ZERO, is_backwards)
    highest = make.add(size, lowest)

    def clamp(end: Flat, forwards: ir.Expression, backwards: ir.Expression) -> ir.Expression:
        if not end.parts:
            sides = (Flat(types.INT, (side,)) for side in (backwards, forwards))
            return layout.select(is_backwards, *sides).only
        offset = _saturated(end.only)
        place = make.binary("wrap", offset, size)
        if make.bounds(offset).low < 0:
            place = make.binary("max", place, lowest)
        return place if make.bounds(offset).high < 0 else make.binary("min", place, highest)

    start = b.share(clamp(lower, lowest, highest))
    count = count_of(start, clamp(upper, highest, lowest), step)
    return start, make.binary("min", count, size, ir.LENGTH)


def _extent(b: Builder, type: Type, size: Flat, lower: Flat, upper: Flat, step: Flat) -> Flat:
    return Flat(type, extent(b, size.only, lower, upper, b.share(step.only)))


OPERATIONS: dict[Operator, Lowering] = {
    **{symbol: partial(_binary, symbol) for symbol in ARITHMETIC},
    **{symbol: partial(_compare, symbol) for symbol in COMPARISONS},
    "not": lambda b, type, condition: Flat(type, (make.negate(condition.only),)),
    "negative": _negative,
    "abs": _abs,
    "int": lambda b, type, number: Flat(type, number.parts),
    "saturate": lambda b, type, number: Flat(type, (_saturated(number.only),)),
    "between": _between,
    "extent": _extent,
}
