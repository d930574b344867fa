"""Powers, logarithms and trigonometry.

Each is worked out to about 70 bits and rounded once, so it is nearly always the nearest double,
and is exact if it can be.
"""

import math
from typing import Final

from retrobuild import u16
from retrobuild_targets.dos.runtime.floats import constants
from retrobuild_targets.dos.runtime.floats.arithmetic import (
    float_floor,
    float_is_negative,
    float_nearest,
    float_remainder,
    float_sqrt,
    with_sign_of,
)
from retrobuild_targets.dos.runtime.floats.constants import ONE, TWO, ZERO
from retrobuild_targets.dos.runtime.floats.wide import (
    Wide,
    exponent_of,
    narrowed,
    wide_add,
    wide_divide,
    wide_multiply,
    wide_quarter_turns,
    wide_scaled,
    wide_series,
    wide_sqrt,
    wide_subtract,
    widened,
)

_ROOT_OF_A_HALF: Final = math.isqrt(2**31)
"""Its highest word."""


def _rounded(result: Wide, argument: float) -> float:
    """A NaN is widened as if it were infinite, so its result is put right here."""
    return narrowed(result) if argument == argument else argument


def _odd(result: Wide, argument: float) -> float:
    """For a function that was given the argument's size."""
    return with_sign_of(argument, _rounded(result, argument))


def _negative_square(number: Wide) -> Wide:
    return wide_subtract(ZERO, wide_multiply(number, number))


# Powers


def _two_to(power: Wide) -> Wide:
    if exponent_of(power) > 12:
        return wide_scaled(ONE, -4096 if power.sign else 4096)
    whole = float_nearest(narrowed(power))
    rest = wide_multiply(wide_subtract(power, widened(whole)), constants.LN_2)
    return wide_scaled(wide_add(ONE, _small_growth(rest)), int(whole))


def _small_growth(power: Wide) -> Wide:
    return wide_multiply(power, wide_series(power, constants.EXPONENTIAL))


def _exp(power: Wide) -> Wide:
    return _two_to(wide_multiply(power, constants.LOG2_E))


def _growth(power: Wide) -> Wide:
    """exp(power) - 1"""
    return _small_growth(power) if exponent_of(power) < -1 else wide_subtract(_exp(power), ONE)


def float_exp(number: float) -> float:
    return _rounded(_exp(widened(number)), number)


def float_sinh(number: float) -> float:
    growth = _growth(widened(abs(number)))
    twice = wide_add(growth, wide_divide(growth, wide_add(growth, ONE)))
    return _odd(wide_scaled(twice, -1), number)


def float_cosh(number: float) -> float:
    power = _exp(widened(number))
    return _rounded(wide_scaled(wide_add(power, wide_divide(ONE, power)), -1), number)


def float_tanh(number: float) -> float:
    growth = _growth(widened(2 * abs(number)))
    return _odd(wide_divide(growth, wide_add(growth, TWO)), number)


def float_power(left: float, right: float) -> float:
    if right == 0 or left == 1:
        return 1.0
    if left != left or right != right:
        return math.nan
    size = _power_of_size(abs(left), right)
    return with_sign_of(left, size) if abs(float_remainder(right, 2.0)) == 1 else size


def _power_of_size(size: float, power: float) -> float:
    if power == 0.5:
        return float_sqrt(size)
    base = widened(size)
    # Multiplying is quicker, but must keep within a wide number's range and accuracy.
    if power != float_floor(power) or abs(power) * (abs(exponent_of(base)) + 8) > 4000:
        return narrowed(_two_to(wide_multiply(_log2(size), widened(power))))
    product, times = ONE, int(abs(power))
    while times:
        if times & 1:
            product = wide_multiply(product, base)
        base, times = wide_multiply(base, base), times >> 1
    return narrowed(product if power > 0 else wide_divide(ONE, product))


def float_cbrt(number: float) -> float:
    return _odd(_two_to(wide_multiply(_log2(abs(number)), constants.THIRD)), number)


def float_hypot(left: float, right: float) -> float:
    if abs(left) == math.inf or abs(right) == math.inf:
        return math.inf
    across, up = widened(left), widened(right)
    square = wide_add(wide_multiply(across, across), wide_multiply(up, up))
    return _rounded(wide_sqrt(square), left + right)


# Logarithms


def _log2(size: float) -> Wide:
    """From ln(x) = 2 * atanh((x - 1) / (x + 1)), once x is near 1."""
    if not 0 < size < math.inf:
        return widened(-math.inf if size == 0 else math.inf)
    number = widened(size)
    whole = exponent_of(number) - (number.highest < _ROOT_OF_A_HALF)
    near = wide_scaled(number, -whole)
    ratio = wide_divide(wide_subtract(near, ONE), wide_add(near, ONE))
    half = wide_multiply(ratio, wide_series(wide_multiply(ratio, ratio), constants.ARCTANGENT))
    return wide_add(widened(float(whole)), wide_multiply(wide_scaled(half, 1), constants.LOG2_E))


def float_log(number: float) -> float:
    return _rounded(wide_multiply(_log2(number), constants.LN_2), number)


def float_log2(number: float) -> float:
    return _rounded(_log2(number), number)


def float_log10(number: float) -> float:
    """In the steps of the C library that CPython calls, whose last digit is often not the best."""
    if not number < math.inf:
        return number
    wide = widened(number)
    twos = exponent_of(wide) - (number >= 1)
    rest = float_log(narrowed(wide_scaled(wide, -twos)))
    return twos * constants.LOG10_2_TAIL + constants.LOG10_E * rest + twos * constants.LOG10_2_HEAD


# Angles


def _sine(number: float, quarter_turns: u16) -> Wide:
    """Of the number's size, plus so many quarter turns."""
    size = abs(number)
    angle = widened(size)
    if math.pi / 4 < size < math.inf:
        whole, rest = wide_quarter_turns(angle, constants.TWO_OVER_PI)
        angle = wide_multiply(rest, constants.HALF_PI)
        quarter_turns += whole & 3
    if quarter_turns & 1:
        sine = wide_series(_negative_square(angle), constants.COSINE)
    else:
        sine = wide_multiply(angle, wide_series(_negative_square(angle), constants.SINE))
    return wide_subtract(ZERO, sine) if quarter_turns & 2 else sine


def float_sin(number: float) -> float:
    return _odd(_sine(number, 0), number)


def float_cos(number: float) -> float:
    return _rounded(_sine(number, 1), number)


def float_tan(number: float) -> float:
    return _odd(wide_divide(_sine(number, 0), _sine(number, 1)), number)


def _angle(rise: Wide, run: Wide, is_obtuse: bool) -> Wide:
    """Of a slope whose sides are not negative. Turning it by known angles first flattens it."""
    angle = ZERO
    if rise.highest:
        for step in range(len(constants.ARCTANGENTS)):
            lowered = wide_subtract(rise, wide_scaled(run, -step))
            if not lowered.sign:
                run = wide_add(run, wide_scaled(rise, -step))
                rise = lowered
                angle = wide_add(angle, constants.ARCTANGENTS[step])
        slope = wide_divide(rise, run)
        ratio = wide_series(_negative_square(slope), constants.ARCTANGENT)
        angle = wide_add(angle, wide_multiply(slope, ratio))
    return wide_subtract(constants.PI, angle) if is_obtuse else angle


def _other_side(side: Wide) -> Wide:
    """Of a right triangle whose longest is 1."""
    return wide_sqrt(wide_multiply(wide_subtract(ONE, side), wide_add(ONE, side)))


def float_asin(number: float) -> float:
    side = widened(abs(number))
    return _odd(_angle(side, _other_side(side), False), number)


def float_acos(number: float) -> float:
    side = widened(abs(number))
    return _rounded(_angle(_other_side(side), side, number < 0), number)


def float_atan(number: float) -> float:
    return _odd(_angle(widened(abs(number)), ONE, False), number)


def float_atan2(left: float, right: float) -> float:
    angle = _angle(widened(abs(left)), widened(abs(right)), float_is_negative(right))
    return _odd(angle, left if right == right else right)
