"""Arithmetic, comparison and whole numbers. Most of it is in arithmetic.asm."""

from typing import Final

from retrobuild import i32, u8
from retrobuild.api.directives import build_time, inline, intrinsic
from retrobuild.compiler.library.internals import from_words, words_of
from retrobuild_targets.dos.intrinsics import signed
from retrobuild_targets.dos.runtime.chance import next_draw

_LESS: Final = 0
_EQUAL: Final = 1


@build_time
def float_traps() -> bool:
    return False


@intrinsic()
def float_add(left: float, right: float) -> float:
    raise NotImplementedError


@intrinsic()
def float_subtract(left: float, right: float) -> float:
    raise NotImplementedError


@intrinsic()
def float_multiply(left: float, right: float) -> float:
    raise NotImplementedError


@intrinsic()
def float_divide(left: float, right: float) -> float:
    raise NotImplementedError


@intrinsic()
def float_remainder(left: float, right: float) -> float:
    """Exact, and with the sign of `left`."""
    raise NotImplementedError


@intrinsic()
def float_negative(number: float) -> float:
    raise NotImplementedError


@intrinsic()
def float_abs(number: float) -> float:
    raise NotImplementedError


@intrinsic()
def float_sqrt(number: float) -> float:
    raise NotImplementedError


@intrinsic()
def float_order(left: float, right: float) -> u8:
    """0 if less, 1 if equal, 2 if greater, and 3 if either is NaN."""
    raise NotImplementedError


@intrinsic()
def float_of(number: i32) -> float:
    raise NotImplementedError


@intrinsic()
def float_truncate(number: float) -> tuple[i32, bool]:
    """The whole part, and whether it fits. A NaN stops the program."""
    raise NotImplementedError


@intrinsic()
def float_floor(number: float) -> float:
    raise NotImplementedError


@intrinsic()
def float_nearest(number: float) -> float:
    raise NotImplementedError


@inline
def float_whole(number: float) -> i32:
    whole, fits = float_truncate(number)
    assert fits, "OverflowError: OUT OF RANGE"  # No handler may catch what Python would not raise.
    return whole


@inline
def float_equal(left: float, right: float) -> bool:
    return float_order(left, right) == _EQUAL


@inline
def float_less(left: float, right: float) -> bool:
    return float_order(left, right) == _LESS


@inline
def float_at_most(left: float, right: float) -> bool:
    return float_order(left, right) <= _EQUAL


@inline
def float_is_negative(number: float) -> bool:
    return 0x8000 <= words_of(number)[3] <= 0xFFF0


def with_sign_of(model: float, size: float) -> float:
    return -size if float_is_negative(model) else size


def float_modulo(left: float, right: float) -> float:
    rest = float_remainder(left, right)
    if rest == 0:
        return with_sign_of(right, 0.0)
    return rest if float_is_negative(rest) == float_is_negative(right) else rest + right


def float_floor_divide(left: float, right: float) -> float:
    """Each step rounds as CPython's does, since a large quotient shows that."""
    rest = float_remainder(left, right)
    quotient = float_divide(left - rest, right)
    if rest != 0 and float_is_negative(rest) != float_is_negative(right):
        quotient -= 1
    if quotient == 0:
        return float_divide(left, right) * 0
    whole = float_floor(quotient)
    return whole + 1 if quotient - whole > 0.5 else whole


def float_random() -> float:
    return next_draw() * 4.656613059555e-10


def float_packed(number: float) -> tuple[int, int]:
    low, second, third, top = words_of(number)
    return signed(top) << 16 | third, signed(second) << 16 | low


def float_unpacked(first: int, second: int) -> float:
    return from_words(second & 0xFFFF, second >> 16 & 0xFFFF, first & 0xFFFF, first >> 16 & 0xFFFF)
