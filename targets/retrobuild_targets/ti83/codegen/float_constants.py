"""A float's constant, in the fewest bytes that give its fourteen digits."""

import math
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from retrobuild.compiler import ir
from retrobuild.compiler.diagnostics import Span, refusal
from retrobuild.compiler.ir import walk
from retrobuild_targets.ti83.codegen.tree import Expression, Real, real
from retrobuild_targets.ti83.codegen.writer import length

_LARGEST = 1e99
"""It also stands in for infinity."""
_STORED = Context(prec=14, rounding=ROUND_HALF_UP)
_PI = Decimal("3.1415926535898")
_E = Decimal("2.718281828459")
_LARGEST_DENOMINATOR = 1000
_WORTH_WORKING_OUT = 6  # bytes saved, for a division that takes longer than reading the digits


def constant(value: float, span: Span) -> Expression:
    if math.isnan(value):
        raise refusal(span, "the calculator has no NaN", "use None for a number that is missing")
    if math.isinf(value):
        value = math.copysign(_LARGEST, value)
    if value and not 1 / _LARGEST <= abs(value) <= _LARGEST:
        raise refusal(
            span,
            f"{value!r} is beyond the calculator's numbers, whose sizes run from 1e-99 to 1e99",
            "use one in that range; math.inf serves as the largest",
        )
    return _shortest(_STORED.create_decimal(repr(value)))


@lru_cache(maxsize=1024)
def _shortest(value: Decimal) -> Expression:
    literal = Real(value)
    if length(literal) <= _WORTH_WORKING_OUT:
        return literal
    formula = min(_formulas(abs(value)), key=length, default=None)
    if formula is None or length(formula) + _WORTH_WORKING_OUT > length(literal):
        return literal
    return real("⁻", formula) if value < 0 else formula


def _formulas(size: Decimal) -> Iterator[Expression]:
    """Such as `1/3`, `2π` and `180/π`."""
    pi = real("π")
    if size == _E:
        yield real("𝑒")
    top, bottom = _ratio(size)
    if _STORED.divide(top, bottom) == size:
        yield real("/", Real(top), Real(bottom))
    top, bottom = _ratio(_STORED.divide(size, _PI))
    if _STORED.divide(_STORED.multiply(top, _PI), bottom) == size:
        multiple = pi if top == 1 else real("*", Real(top), pi)
        yield multiple if bottom == 1 else real("/", multiple, Real(bottom))
    top, _ = _ratio(_STORED.multiply(size, _PI))
    if _STORED.divide(top, _PI) == size:
        yield real("/", Real(top), pi)


def _ratio(size: Decimal) -> tuple[Decimal, Decimal]:
    near = Fraction(size).limit_denominator(_LARGEST_DENOMINATOR)
    return Decimal(near.numerator), Decimal(near.denominator)


def holds_infinity(program: ir.Program) -> bool:
    """Whether a variable may. One that is only compared with, as in `isinf`, does not count."""
    nodes = [node for each in program.functions.values() for node in walk.nodes(each.body)]
    values: list[object] = []
    for node in nodes:
        if not (isinstance(node, ir.Apply) and node.type == ir.BOOL):
            values += (it.value for it in walk.operands(node) if isinstance(it, ir.RealConstant))
    values += (node.variable.initial for node in nodes if isinstance(node, ir.Read))
    for place in {getattr(node, "place", None) for node in nodes}:
        values += getattr(place, "initial", None) or ()
    return math.inf in values or -math.inf in values
