"""The operators on floats that can fail, around the machine's own."""

import math
from typing import Any

from retrobuild.api.directives import inline
from retrobuild.compiler.library import float_unit as unit
from retrobuild.compiler.library.internals import catches, is_constant


@inline
def guards(cls: Any) -> bool:
    """Whether to test for what would raise this. The answer is a constant."""
    return catches(cls) or not unit.float_traps()


@inline
def is_finite(number: float) -> bool:
    return abs(number) < math.inf


@inline
def divide(left: float, right: float, kind: str = "float ") -> float:
    if guards(ZeroDivisionError):
        assert right != 0, ("DIVIDE BY 0", ZeroDivisionError, kind + "division by zero")
    return unit.float_divide(left, right)


@inline
def floor_divide(left: float, right: float) -> float:
    if guards(ZeroDivisionError):
        assert right != 0, ("DIVIDE BY 0", ZeroDivisionError, "float floor division by zero")
    return unit.float_floor_divide(left, right)


@inline
def modulo(left: float, right: float) -> float:
    if guards(ZeroDivisionError):
        assert right != 0, ("DIVIDE BY 0", ZeroDivisionError, "float modulo")
    return unit.float_modulo(left, right)


@inline
def power(base: float, exponent: float) -> float:
    if guards(ZeroDivisionError):
        assert not (exponent < 0 and base == 0 and is_finite(exponent)), (
            "DIVIDE BY 0",
            ZeroDivisionError,
            "0.0 cannot be raised to a negative power",
        )
    if not unit.float_traps():
        assert is_real_power(base, exponent), "NOT REAL"  # Python's answer is complex.
    is_square = is_constant(exponent) and exponent == 2 and not unit.float_traps()
    result = base * base if is_square else unit.float_power(base, exponent)
    if not unit.float_traps():
        assert has_kept_finite(result, base, exponent), (
            "OVERFLOW",
            OverflowError,
            "(34, 'Numerical result out of range')",
        )
    return result


@inline
def is_real_power(base: float, exponent: float) -> bool:
    return is_constant(exponent) and exponent % 1 == 0 or _is_real_power(base, exponent)


def _is_real_power(base: float, exponent: float) -> bool:
    return not (-math.inf < base < 0 and unit.float_floor(exponent) < exponent)


def has_kept_finite(result: float, first: float, second: float = 0.0) -> bool:
    return is_finite(result) or not (is_finite(first) and is_finite(second))


@inline
def settled(number: float, is_int: bool) -> float:
    """The result of an operation that may have been on ints, which have a range and no -0.0."""
    return number if unit.float_traps() else _settled(number, is_int)


def _settled(number: float, is_int: bool) -> float:
    return float(int(number)) if is_int else number


@inline
def nearest(number: float) -> int:
    return int(unit.float_nearest(number))


@inline
def is_integer(number: float) -> bool:
    return number - unit.float_floor(number) == 0
