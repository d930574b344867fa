"""Floats, which are the calculator's own. `codegen/lower/floats.py` has each intrinsic's code.

Only what can fail for a number in range is "partial". An overflow stops the program too, but
Python has no such error, so nothing is lost where the optimiser drops one.
"""

from typing import Annotated

from retrobuild import u8
from retrobuild.api.directives import build_time, inline, intrinsic
from retrobuild.api.sizes import Width
from retrobuild.compiler.library.internals import is_constant


@build_time
def float_traps() -> bool:
    return True


@inline
def float_divide(left: float, right: float) -> float:
    return divide_safely(left, right) if is_constant(right) and right else divide(left, right)


@inline
def float_floor_divide(left: float, right: float) -> float:
    return float_floor(float_divide(left, right))


@inline
def float_modulo(left: float, right: float) -> float:
    return left - right * float_floor_divide(left, right)


@inline
def float_power(left: float, right: float) -> float:
    return square(left) if is_constant(right) and right == 2 else power(left, right)


@inline
def float_is_negative(number: float) -> bool:
    return number < 0


@inline
def float_round(number: float, places: int) -> float:
    scale = 10.0**places if is_constant(places) else ten_to(places)
    return divide_safely(float_nearest(number * scale), scale)


def float_packed(number: float) -> tuple[int, int]:
    """Its first six digits with its exponent, and then the rest. Scaling by ten loses nothing."""
    exponent = magnitude(abs(number)) if number else 0
    scaled = divide_safely(number, ten_to(exponent)) * 1e5
    whole = int(scaled)
    return 200 * whole + exponent + 99, int((scaled - whole) * 1e9)


def float_unpacked(first: int, second: int) -> float:
    whole, exponent = divmod(first, 200)
    return (whole + second / 1e9) / 1e5 * ten_to(exponent - 99)


def float_log2(number: float) -> float:
    """Exact for a power of two, as Python's is."""
    rough = divide_safely(float_log(number), float_log(2))
    whole = float_nearest(rough)
    return rough if power(2, whole) - number else whole


@intrinsic("pure")
def float_add(left: float, right: float) -> float:
    """`+`"""
    raise NotImplementedError


@intrinsic("pure")
def float_subtract(left: float, right: float) -> float:
    """`-`"""
    raise NotImplementedError


@intrinsic("pure")
def float_multiply(left: float, right: float) -> float:
    """`*`"""
    raise NotImplementedError


@intrinsic("partial")
def divide(left: float, right: float) -> float:
    """`/`"""
    raise NotImplementedError


@intrinsic("pure")
def divide_safely(left: float, right: float) -> float:
    """`/`, by a number that is not zero."""
    raise NotImplementedError


@intrinsic("pure")
def float_negative(number: float) -> float:
    """`⁻`"""
    raise NotImplementedError


@intrinsic("pure")
def float_abs(number: float) -> float:
    """`abs(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_equal(left: float, right: float) -> bool:
    """`=`, which like the next two looks at ten digits."""
    raise NotImplementedError


@intrinsic("pure")
def float_less(left: float, right: float) -> bool:
    """`<`"""
    raise NotImplementedError


@intrinsic("pure")
def float_at_most(left: float, right: float) -> bool:
    """`≤`"""
    raise NotImplementedError


@intrinsic("pure")
def float_min(left: float, right: float) -> float:
    """`min(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_max(left: float, right: float) -> float:
    """`max(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_of(number: int) -> float:
    """No code."""
    raise NotImplementedError


@intrinsic("pure")
def float_whole(number: float) -> Annotated[int, Width("whole", -(10**100), 10**100)]:
    """`iPart(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_floor(number: float) -> float:
    """`int(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_nearest(number: float) -> float:
    """Not `round(`, which takes a half away from zero."""
    raise NotImplementedError


@intrinsic("pure")
def nearest_size(number: float) -> float:
    """`abs(float_nearest(number))`, but right in all of fourteen digits."""
    raise NotImplementedError


@intrinsic("pure")
def last_digit(whole: float) -> u8:
    """Of a whole number that is not negative."""
    raise NotImplementedError


@intrinsic("pure")
def ten_to(exponent: int) -> float:
    """`₁₀^(`"""
    raise NotImplementedError


@intrinsic("pure")
def magnitude(size: float) -> int:
    """`int(log(`, of a positive number."""
    raise NotImplementedError


@intrinsic("pure")
def square(number: float) -> float:
    """`²`"""
    raise NotImplementedError


@intrinsic("partial")
def power(left: float, right: float) -> float:
    """`^`, but `0^0` is 1 and a negative number has no cube root."""
    raise NotImplementedError


@intrinsic("partial")
def float_sqrt(number: float) -> float:
    """`√(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_cbrt(number: float) -> float:
    """`³√(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_exp(number: float) -> float:
    """`𝑒^(`"""
    raise NotImplementedError


@intrinsic("partial")
def float_log(number: float) -> float:
    """`ln(`"""
    raise NotImplementedError


@intrinsic("partial")
def float_log10(number: float) -> float:
    """`log(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_sin(number: float) -> float:
    """`sin(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_cos(number: float) -> float:
    """`cos(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_tan(number: float) -> float:
    """`tan(`"""
    raise NotImplementedError


@intrinsic("partial")
def float_asin(number: float) -> float:
    """`sin⁻¹(`"""
    raise NotImplementedError


@intrinsic("partial")
def float_acos(number: float) -> float:
    """`cos⁻¹(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_atan(number: float) -> float:
    """`tan⁻¹(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_sinh(number: float) -> float:
    """`sinh(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_cosh(number: float) -> float:
    """`cosh(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_tanh(number: float) -> float:
    """`tanh(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_atan2(left: float, right: float) -> float:
    """`R►Pθ(`"""
    raise NotImplementedError


@intrinsic("pure")
def float_hypot(left: float, right: float) -> float:
    """`R►Pr(`"""
    raise NotImplementedError


@intrinsic()
def float_random() -> float:
    """`rand`"""
    raise NotImplementedError


@intrinsic()
def float_parse(text: str) -> float:
    """`expr(`, of nothing but a number."""
    raise NotImplementedError


@intrinsic()
def float_try_parse(text: str) -> tuple[float, bool]:
    """The same, but it does not stop."""
    raise NotImplementedError
