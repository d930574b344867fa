"""Numbers with 80 bits, in which the functions are worked out before they are rounded once."""

from typing import NamedTuple

from retrobuild import i16, u16
from retrobuild.api.directives import inline, intrinsic
from retrobuild_targets.dos.intrinsics import signed
from retrobuild_targets.dos.runtime.floats.arithmetic import float_divide, float_sqrt


class Wide(NamedTuple):
    """A fraction from a half up to 1, or else 0, times a power of two. There is no NaN or -0."""

    lowest: u16
    low: u16
    middle: u16
    high: u16
    highest: u16
    exponent: u16
    """In two's complement."""
    sign: u16


@intrinsic()
def widened(number: float) -> Wide:
    """An infinity becomes about 2**4096, which no finite factor brings back into range."""
    raise NotImplementedError


@intrinsic()
def narrowed(number: Wide) -> float:
    raise NotImplementedError


@intrinsic()
def wide_scaled(number: Wide, twos: i16) -> Wide:
    raise NotImplementedError


@intrinsic()
def wide_add(left: Wide, right: Wide) -> Wide:
    raise NotImplementedError


@intrinsic()
def wide_subtract(left: Wide, right: Wide) -> Wide:
    raise NotImplementedError


@intrinsic()
def wide_multiply(left: Wide, right: Wide) -> Wide:
    raise NotImplementedError


@intrinsic()
def wide_series(point: Wide, coefficients: bytes) -> Wide:
    """A polynomial at a point between -1 and 1. Each of Horner's sums must be from 0 to 2."""
    raise NotImplementedError


@intrinsic()
def wide_quarter_turns(angle: Wide, two_over_pi: bytes) -> tuple[u16, Wide]:
    """A double from a half up, in quarter turns: the nearest whole number, and the rest."""
    raise NotImplementedError


@inline
def exponent_of(number: Wide) -> i16:
    return signed(number.exponent)


# Each of these starts from a double's answer. One step of Newton's method doubles its 53 bits.


def wide_divide(left: Wide, right: Wide) -> Wide:
    twos = -exponent_of(right)
    inverse = wide_scaled(widened(float_divide(1.0, narrowed(wide_scaled(right, twos)))), twos)
    guess = wide_multiply(left, inverse)
    return wide_add(guess, wide_multiply(wide_subtract(left, wide_multiply(guess, right)), inverse))


def wide_sqrt(number: Wide) -> Wide:
    if number.highest == 0:
        return number
    twos = exponent_of(number) >> 1
    guess = wide_scaled(widened(float_sqrt(narrowed(wide_scaled(number, -2 * twos)))), twos)
    return wide_scaled(wide_add(guess, wide_divide(number, guess)), -1)
