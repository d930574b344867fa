"""Floats as text, laid out as Python does. They are decimal, so scaling by ten loses nothing."""

from typing import Any

from retrobuild.api.directives import inline
from retrobuild_targets.ti83.runtime import machine
from retrobuild_targets.ti83.runtime.floats import (
    divide_safely,
    float_floor,
    last_digit,
    magnitude,
    nearest_size,
    ten_to,
)

_DIGITS = "0123456789"
_INFINITY = 1e99
_SHOWN = 10
"""The digits of a float that has no format."""
_LONGEST_WHOLE = 16
"""`repr` goes over to an exponent beyond so many digits before the point."""
_NEVER_PLAIN = -4


@inline
def print_float(number: Any) -> None:
    """It may also be an `int | float`, since `Disp` shows 3.0 as it does 3."""
    if machine.is_mid_line():
        machine.disp_text(str(number))
    else:
        machine.disp_float(number)


@inline
def float_format(number: float, kind: str, precision: Any, is_grouped: bool) -> str:
    if kind == "f":
        return _fixed(number, precision, is_grouped)
    if kind == "e":
        return _general(number, precision + 1, _NEVER_PLAIN, precision, is_grouped)
    if precision is None:
        return _general(number, _SHOWN, _LONGEST_WHOLE, 1, is_grouped)
    count, fewest = max(precision, 1), int(not kind)
    return _general(number, count, count - fewest, fewest, is_grouped)


def _fixed(number: float, places: int, is_grouped: bool) -> str:
    if machine.has_infinity() and abs(number) >= _INFINITY:
        return "-inf"[number > 0 :]
    rest = nearest_size(number * ten_to(places))
    text = _DIGITS[last_digit(rest)]
    while rest > 9 or places > 0:
        rest = float_floor(rest / 10)
        places -= 1
        if not places:
            text = "." + text
        if is_grouped and places < 0 and not places % 3:
            text = "," + text
        text = _DIGITS[last_digit(rest)] + text
    if number < 0:
        text = "-" + text
    return text


def _general(number: float, count: int, longest_whole: int, fewest: int, is_grouped: bool) -> str:
    """To `count` digits, less any zeros at the end but for the `fewest` places."""
    if machine.has_infinity() and abs(number) >= _INFINITY:
        return "-inf"[number > 0 :]
    power = 0
    if number:
        # The least that rounds up to 1 already has its exponent.
        power = magnitude(divide_safely(abs(number), 1 - divide_safely(0.5, ten_to(count))))
    is_plain = _NEVER_PLAIN <= power < longest_whole
    if is_plain:
        count -= power
    else:
        number = divide_safely(number, ten_to(power))
        fewest *= longest_whole == _NEVER_PLAIN
    places = count - 1
    rest = nearest_size(number * ten_to(places))
    while places > fewest and not last_digit(rest):
        rest /= 10
        places -= 1
    text = _fixed(number, max(places, fewest), is_grouped)
    if not is_plain:
        size = abs(power)
        text += "e" + "+-"[power < 0] + _DIGITS[size // 10] + _DIGITS[size % 10]
    return text
