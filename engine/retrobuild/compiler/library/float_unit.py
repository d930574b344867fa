"""What a machine's runtime supplies for floats.

The library sees to Python's exceptions, so a function gets only arguments in its domain, unless the
machine says that it stops by itself.
"""

from typing import Any

from retrobuild.api.directives import primitive
from retrobuild.compiler.load.effects import Effect


@primitive
def float_traps() -> bool:
    """A constant: whether a bad argument or an overflow stops the machine, with no NaN or inf."""
    raise NotImplementedError


# Arithmetic


@primitive
def float_add(left: float, right: float) -> float:
    raise NotImplementedError


@primitive
def float_subtract(left: float, right: float) -> float:
    raise NotImplementedError


@primitive
def float_multiply(left: float, right: float) -> float:
    raise NotImplementedError


@primitive
def float_divide(left: float, right: float) -> float:
    raise NotImplementedError


@primitive
def float_floor_divide(left: float, right: float) -> float:
    raise NotImplementedError


@primitive
def float_modulo(left: float, right: float) -> float:
    """With the sign of `right`."""
    raise NotImplementedError


@primitive
def float_negative(number: float) -> float:
    raise NotImplementedError


@primitive
def float_abs(number: float) -> float:
    raise NotImplementedError


@primitive
def float_equal(left: float, right: float) -> bool:
    raise NotImplementedError


@primitive
def float_less(left: float, right: float) -> bool:
    raise NotImplementedError


@primitive
def float_at_most(left: float, right: float) -> bool:
    raise NotImplementedError


@primitive
def float_is_negative(number: float) -> bool:
    """Whether it is shown with a minus, as -0.0 is and a NaN is not."""
    raise NotImplementedError


@primitive
def float_min(left: float, right: float) -> float:
    """Like the next, only for a machine that traps."""
    raise NotImplementedError


@primitive
def float_max(left: float, right: float) -> float:
    raise NotImplementedError


# Whole numbers


@primitive
def float_of(number: int) -> float:
    raise NotImplementedError


@primitive
def float_whole(number: float) -> int:
    """`int(number)`"""
    raise NotImplementedError


@primitive
def float_floor(number: float) -> float:
    raise NotImplementedError


@primitive
def float_round(number: float, places: int) -> float:
    """`round(number, places)`"""
    raise NotImplementedError


@primitive
def float_nearest(number: float) -> float:
    """The nearest whole number; of two, the even one."""
    raise NotImplementedError


# Text


@primitive
def float_digits(size: float, count: int, is_fixed: bool) -> tuple[str, int]:
    """A finite number that is not negative, rounded to so many digits, or if fixed so many places.

    The result stands for 0.DIGITS times a power of ten. Neither end of the digits is a zero, and 0
    is ("", 1).
    """
    raise NotImplementedError


@primitive
def float_shortest(size: float) -> tuple[str, int]:
    """Like `float_digits`, with as many as `repr` should show."""
    raise NotImplementedError


@primitive
def float_is_spelt(text: str) -> bool:
    """Whether `float_parse` would take it."""
    raise NotImplementedError


@primitive
def float_parse(text: str) -> float:
    """`float(text)`, which stops the program at anything but a number."""
    raise NotImplementedError


@primitive
def float_try_parse(text: str) -> tuple[float, bool]:
    """A machine that traps has this in place of `float_is_spelt`. It says whether it succeeded."""
    raise NotImplementedError


@primitive
def float_format(number: float, kind: str, precision: Any, is_grouped: bool) -> str:
    """A machine that traps lays its floats out itself, and needs no function that finds digits.

    The kind is "e", "f", "g" or "", and only the last may have no precision.
    """
    raise NotImplementedError


@primitive
def print_float(number: float) -> None:
    """On a line of its own."""
    raise NotImplementedError


# Saves


@primitive
def float_packed(number: float) -> tuple[int, int]:
    """All of it, in two ints."""
    raise NotImplementedError


@primitive
def float_unpacked(first: int, second: int) -> float:
    raise NotImplementedError


# Functions


@primitive
def float_random() -> float:
    """The calculator's `rand`. A top-level statement that calls it waits for the machine."""
    raise Effect


@primitive
def float_power(left: float, right: float) -> float:
    raise NotImplementedError


@primitive
def float_sqrt(number: float) -> float:
    raise NotImplementedError


@primitive
def float_cbrt(number: float) -> float:
    raise NotImplementedError


@primitive
def float_exp(number: float) -> float:
    raise NotImplementedError


@primitive
def float_log(number: float) -> float:
    raise NotImplementedError


@primitive
def float_log2(number: float) -> float:
    raise NotImplementedError


@primitive
def float_log10(number: float) -> float:
    raise NotImplementedError


@primitive
def float_sin(number: float) -> float:
    raise NotImplementedError


@primitive
def float_cos(number: float) -> float:
    raise NotImplementedError


@primitive
def float_tan(number: float) -> float:
    raise NotImplementedError


@primitive
def float_asin(number: float) -> float:
    raise NotImplementedError


@primitive
def float_acos(number: float) -> float:
    raise NotImplementedError


@primitive
def float_atan(number: float) -> float:
    raise NotImplementedError


@primitive
def float_sinh(number: float) -> float:
    raise NotImplementedError


@primitive
def float_cosh(number: float) -> float:
    raise NotImplementedError


@primitive
def float_tanh(number: float) -> float:
    raise NotImplementedError


@primitive
def float_atan2(left: float, right: float) -> float:
    raise NotImplementedError


@primitive
def float_hypot(left: float, right: float) -> float:
    raise NotImplementedError
