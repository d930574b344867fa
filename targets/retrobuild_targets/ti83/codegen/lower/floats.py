"""Expressions on floats. They keep the source's order and grouping.

A rewrite here must give the same fourteen digits, as `A-B` does for `A+⁻B` and `A²` for `A^2`.
"""

from collections.abc import Callable
from decimal import Decimal

from retrobuild.compiler import ir
from retrobuild.compiler.ir import walk
from retrobuild_targets.ti83.codegen import algebra, tree
from retrobuild_targets.ti83.codegen.lower.builder import Builder
from retrobuild_targets.ti83.codegen.tree import Expression, Number, Operation, Real, real

ZERO, _ONE, _TEN = (Real(Decimal(it)) for it in (0, 1, 10))
_TENTH, _QUARTER, _HALF = (Real(1 / Decimal(it)) for it in (10, 4, 2))

# Each with the mode that it needs: to work in radians, or to stop rather than go complex.
_TOKENS = {
    "float_abs": ("abs(", None),
    "float_equal": ("=", None),
    "float_less": ("<", None),
    "float_at_most": ("≤", None),
    "float_floor": ("int(", None),
    "float_min": ("min(", None),
    "float_max": ("max(", None),
    "square": ("²", None),
    "float_sqrt": ("√(", "Real"),
    "float_cbrt": ("³√(", None),
    "float_exp": ("𝑒^(", None),
    "float_log": ("ln(", "Real"),
    "float_log10": ("log(", "Real"),
    "float_sin": ("sin(", "Radian"),
    "float_cos": ("cos(", "Radian"),
    "float_tan": ("tan(", "Radian"),
    "float_asin": ("sin⁻¹(", "Radian"),
    "float_acos": ("cos⁻¹(", "Radian"),
    "float_atan": ("tan⁻¹(", "Radian"),
    "float_atan2": ("R►Pθ(", "Radian"),
    "float_sinh": ("sinh(", None),
    "float_cosh": ("cosh(", None),
    "float_tanh": ("tanh(", None),
    "float_hypot": ("R►Pr(", None),
}
_CANNOT_OVERFLOW = {
    *("float_add", "float_subtract", "float_negative", "float_abs", "float_of", "float_whole"),
    *("float_equal", "float_less", "float_at_most", "float_floor", "last_digit"),
    *("float_min", "float_max"),
}
"""Not while the operands are within 1e99, at least."""
_QUICK = _CANNOT_OVERFLOW | {"float_multiply", "square", "divide_safely"}
SLOW = ("power", *(name for name in _TOKENS if name not in _QUICK))
"""Each takes 20 ms or more."""


def apply(builder: Builder, node: ir.Apply) -> Expression:
    if node.name == "power":
        return _power(builder, *node.arguments)
    operands = [builder.number(argument) for argument in node.arguments]
    if node.name in _PLAIN:
        return _PLAIN[node.name](*operands)
    if node.name in _SHARING:
        return _SHARING[node.name](builder, *operands)
    return _token(builder, node.name, *(operands[::-1] if node.name == "float_atan2" else operands))


def _token(builder: Builder, name: str, *operands: Expression) -> Expression:
    symbol, mode = _TOKENS[name]
    builder.modes |= {mode} if mode else set()
    return real(symbol, *operands)


def can_come_early(builder: Builder, node: ir.Expression) -> bool:
    """Whether its floats may be worked out in vain. A product overflows on infinity's stand-in."""
    names = {part.name for part in walk.parts(node) if isinstance(part, ir.Apply)}
    return names <= _CANNOT_OVERFLOW or names <= _QUICK and not builder.has_infinity


def blend(condition: Expression, chosen: Expression, other: Expression) -> Expression:
    """Exact, since one term is the number itself and the other is zero."""
    sides = (chosen, condition), (other, algebra.negate(condition))
    return _add(*(ZERO if it == ZERO else _multiply(it, _of(test)) for it, test in sides))


def _inside(symbol: str, value: Expression) -> Expression | None:
    is_that = isinstance(value, Operation) and value.symbol == tree.REAL + symbol
    return value.operands[0] if isinstance(value, Operation) and is_that else None


def _opposite(value: Expression) -> Expression | None:
    """What follows its minus, if it has one."""
    return (
        Real(-value.value) if isinstance(value, Real) and value.value < 0 else _inside("⁻", value)
    )


def _negative(value: Expression) -> Expression:
    return Real(-value.value) if isinstance(value, Real) else _opposite(value) or real("⁻", value)


def _add(left: Expression, right: Expression) -> Expression:
    for one, other in ((left, right), (right, left)):
        if other == ZERO:
            return one
        if size := _opposite(other):
            return real("-", one, size)
    return real("+", left, right)


def _subtract(left: Expression, right: Expression) -> Expression:
    is_simpler = ZERO in (left, right) or _opposite(right)
    return _add(left, _negative(right)) if is_simpler else real("-", left, right)


def _multiply(left: Expression, right: Expression) -> Expression:
    for one, other in ((left, right), (right, left)):
        if other in (_ONE, _negative(_ONE)):
            return one if other == _ONE else _negative(one)
    return real("²", left) if left == right else real("*", left, right)


def _divide(left: Expression, right: Expression) -> Expression:
    return left if right == _ONE else real("⁻¹", right) if left == _ONE else real("/", left, right)


def _of(whole: Expression) -> Expression:
    return Real(Decimal(whole.value)) if isinstance(whole, Number) else real("", whole)


def _whole(value: Expression) -> Expression:
    if isinstance(value, Real):
        return Number(int(value.value))
    return _inside("", value) or (value if _inside("int(", value) else real("iPart(", value))


def _ten_to(exponent: Expression) -> Expression:
    is_literal = isinstance(exponent, Number) and abs(exponent.value) < 100
    if isinstance(exponent, Number) and is_literal:
        return Real(Decimal(1).scaleb(exponent.value))
    return real("₁₀^(", exponent)


def _is_odd_half(value: Expression) -> Expression:
    """Zero for .5, 2.5 and so on, and at worst for their nearest neighbours."""
    return real("fPart(", real("-", real("*", _HALF, value), _QUARTER))


def _nearest(builder: Builder, value: Expression) -> Expression:
    value = builder.share(value)
    half = real("*", _HALF, _of(real("≠", _is_odd_half(value), ZERO)))
    return real("int(", real("+", value, half))


def _nearest_size(builder: Builder, value: Expression) -> Expression:
    size = builder.temporary(real("abs(", value))
    nudge = real("*", _TENTH, _of(real("=", _is_odd_half(size), ZERO)))
    return real("round(", real("-", size, nudge), ZERO)


def _known(node: ir.Expression) -> float | None:
    match node:
        case ir.RealConstant(value=value) | ir.Apply("float_of", (ir.Constant(value),)):
            return value
    return None


def _power(builder: Builder, left: ir.Expression, right: ir.Expression) -> Expression:
    base, exponent, known = builder.number(left), builder.number(right), _known(right)
    if (_known(left) or 0) > 0:
        return real("₁₀^(", exponent) if base == _TEN else real("^", base, exponent)
    if known in (0.5, -1):
        return _token(builder, "float_sqrt", base) if known > 0 else real("⁻¹", base)
    if not _inside("", exponent) and (known is None or known % 1):
        builder.modes.add("Real")
        # Python's (-8) ** (1 / 3) is complex, where the calculator would give -2.
        if known is None or known * 64 % 1:
            base, exponent = builder.share(base), exponent if known else builder.share(exponent)
            with builder.when(None if known else real("≠", real("fPart(", exponent), ZERO)):
                builder.emit(tree.Evaluate(real("√(", base), span=builder.span))
    if not known:  # `0^0` is an error
        base, exponent = builder.share(base), builder.share(exponent)
        either = algebra.logic(" or ", real("≠", base, ZERO), real("≠", exponent, ZERO))
        base = real("+", base, _of(Operation("not(", (either,))))
    return real("^", base, exponent)


_PLAIN: dict[str, Callable[..., Expression]] = {
    "float_add": _add,
    "float_subtract": _subtract,
    "float_multiply": _multiply,
    "divide": _divide,
    "divide_safely": _divide,
    "float_negative": _negative,
    "float_of": _of,
    "float_whole": _whole,
    "ten_to": _ten_to,
    "magnitude": lambda size: real("int(", real("log(", size)),
    "last_digit": lambda whole: real("*", _TEN, real("fPart(", real("/", whole, _TEN))),
}
_SHARING = {"float_nearest": _nearest, "nearest_size": _nearest_size}
