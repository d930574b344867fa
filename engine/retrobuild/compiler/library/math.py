"""`math`. Its constants need nothing from here."""

import math
from typing import Any

from retrobuild.api.directives import inline
from retrobuild.compiler.library import float_unit as unit
from retrobuild.compiler.library.float_operators import (
    guards,
    has_kept_finite,
    is_finite,
    is_real_power,
)
from retrobuild.compiler.library.internals import may_be_float

__all__ = [
    *("acos", "asin", "atan", "atan2", "cbrt", "ceil", "comb", "copysign", "cos", "cosh"),
    *("degrees", "dist", "exp", "fabs", "factorial", "floor", "fmod", "gcd", "hypot", "isclose"),
    *("isfinite", "isinf", "isnan", "isqrt", "lcm", "log", "log2", "log10", "modf", "perm", "pow"),
    *("prod", "radians", "sin", "sinh", "sqrt", "tan", "tanh", "trunc"),
]


@inline
def _outside(number: float, is_outside: Any) -> float:
    """The number, unless it fails this test. A NaN passes, since every comparison is false."""
    if guards(ValueError):
        assert not is_outside(number), ("DOMAIN", ValueError, "math domain error")
    return number


@inline
def _in_range(result: float, first: float, second: float = 0.0) -> float:
    if not unit.float_traps():
        assert has_kept_finite(result, first, second), (
            "OVERFLOW",
            OverflowError,
            "math range error",
        )
    return result


# Whole numbers


@inline
def floor(x: Any, /) -> Any:
    return int(unit.float_floor(x) if may_be_float(x) else x)


@inline
def ceil(x: Any, /) -> Any:
    return -floor(-float(x)) if may_be_float(x) else int(x)


@inline
def trunc(x: Any, /) -> Any:
    return int(x if may_be_float(x) else x + 0)


@inline
def gcd(*integers: Any) -> Any:
    result = 0
    for each in integers:
        result = _gcd(result, each)
    return result


def _gcd(first: int, second: int) -> int:
    while second:
        first, second = second, first % second
    return abs(first)


@inline
def lcm(*integers: Any) -> Any:
    result = 1
    for each in integers:
        result = abs(result // (_gcd(result, each) or 1) * each)
    return result


def isqrt(n: int, /) -> int:
    assert n >= 0, ("DOMAIN", ValueError, "isqrt() argument must be nonnegative")
    root = min(n, 46340)
    while root and (quotient := n // root) < root:
        root = (root + quotient) // 2
    return root


def factorial(n: int, /) -> int:
    assert n >= 0, ("DOMAIN", ValueError, "factorial() not defined for negative values")
    return _falling(n, n)


@inline
def perm(n: int, k: Any = None, /) -> int:
    return factorial(n) if k is None else _falling(n, k)


def _falling(n: int, k: int) -> int:
    _require_counts(n, k)
    product = int(k <= n)
    for taken in range(k if k <= n else 0):
        product *= n - taken
    return product


def comb(n: int, k: int, /) -> int:
    _require_counts(n, k)
    ways = int(k <= n)
    for taken in range(min(k, n - k)):
        common = _gcd(ways, taken + 1)  # So that no step is larger than the result.
        ways = ways // common * ((n - taken) // ((taken + 1) // common))
    return ways


@inline
def _require_counts(n: int, k: int) -> None:
    assert n >= 0, ("DOMAIN", ValueError, "n must be a non-negative integer")
    assert k >= 0, ("DOMAIN", ValueError, "k must be a non-negative integer")


@inline
def prod(iterable: Any, /, *, start: Any = 1) -> Any:
    result = start
    for item in iterable:
        result = result * item
    return result


# Signs and parts


@inline
def fabs(x: float, /) -> float:
    return unit.float_abs(x)


def copysign(x: float, y: float, /) -> float:
    return -abs(x) if unit.float_is_negative(y) else abs(x)


def fmod(x: float, y: float, /) -> float:
    assert y != 0 and not isinf(x) or isnan(x) or isnan(y), (
        "DOMAIN",
        ValueError,
        "math domain error",
    )
    return copysign(unit.float_modulo(abs(x), abs(y)) if y != 0 else x, x)


def modf(x: float, /) -> tuple[float, float]:
    whole = unit.float_floor(abs(x))
    return copysign(0.0 if isinf(x) else abs(x) - whole, x), copysign(whole, x)


@inline
def isfinite(x: float, /) -> bool:
    return is_finite(x)


@inline
def isinf(x: float, /) -> bool:
    return abs(x) >= math.inf


@inline
def isnan(x: float, /) -> bool:
    return not unit.float_traps() and x != x


def isclose(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    assert not (rel_tol < 0 or abs_tol < 0), (
        "DOMAIN",
        ValueError,
        "tolerances must be non-negative",
    )
    if isinf(a) or isinf(b):
        return a == b
    return abs(b - a) <= max(rel_tol * max(abs(a), abs(b)), abs_tol)


# Powers and logarithms


@inline
def sqrt(x: float, /) -> float:
    return unit.float_sqrt(_outside(x, lambda it: it < 0))


@inline
def cbrt(x: float, /) -> float:
    return unit.float_cbrt(x)


@inline
def pow(x: float, y: float, /) -> float:
    _outside(x, lambda it: not is_real_power(it, y) or y < 0 and it == 0 and is_finite(y))
    return _in_range(unit.float_power(x, y), x, y)


@inline
def exp(x: float, /) -> float:
    return _in_range(unit.float_exp(x), x)


@inline
def log(x: float, base: Any = None, /) -> float:
    natural = unit.float_log(_positive(x))
    return natural if base is None else natural / math.log(base)


@inline
def log2(x: float, /) -> float:
    return unit.float_log2(_positive(x))


@inline
def log10(x: float, /) -> float:
    return unit.float_log10(_positive(x))


@inline
def _positive(x: float) -> float:
    return _outside(x, lambda it: it <= 0)


@inline
def hypot(x: float, y: float, /) -> float:
    return unit.float_hypot(x, y)


@inline
def dist(p: Any, q: Any, /) -> float:
    assert len(p) == len(q) == 2, "BAD LENGTH"
    return hypot(float(p[0]) - q[0], float(p[1]) - q[1])


# Angles


@inline
def degrees(x: float, /) -> float:
    return x * (180 / math.pi)


@inline
def radians(x: float, /) -> float:
    return x * (math.pi / 180)


@inline
def _angle(x: float) -> float:
    return x if unit.float_traps() else _outside(x, isinf)


@inline
def sin(x: float, /) -> float:
    return unit.float_sin(_angle(x))


@inline
def cos(x: float, /) -> float:
    return unit.float_cos(_angle(x))


@inline
def tan(x: float, /) -> float:
    return unit.float_tan(_angle(x))


@inline
def asin(x: float, /) -> float:
    return unit.float_asin(_outside(x, lambda it: abs(it) > 1))


@inline
def acos(x: float, /) -> float:
    return unit.float_acos(_outside(x, lambda it: abs(it) > 1))


@inline
def atan(x: float, /) -> float:
    return unit.float_atan(x)


@inline
def sinh(x: float, /) -> float:
    return _in_range(unit.float_sinh(x), x)


@inline
def cosh(x: float, /) -> float:
    return _in_range(unit.float_cosh(x), x)


@inline
def tanh(x: float, /) -> float:
    return unit.float_tanh(x)


@inline
def atan2(y: float, x: float, /) -> float:
    return unit.float_atan2(y, x)
