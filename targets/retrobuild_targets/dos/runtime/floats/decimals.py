"""Between doubles and decimals, exactly.

A number on its way is a fraction of two long integers, `_REMAINDER / _DIVISOR`, times a power of
ten or of two. Long division gives its digits in that base. The decimal is 0.`_figures` times ten
to the `_point`.
"""

import math
from typing import Annotated, Final

from retrobuild import Capacity, i16, i32, u8, u16
from retrobuild.api.directives import inline, intrinsic
from retrobuild.compiler.library import float_text
from retrobuild.compiler.library.float_operators import is_finite
from retrobuild.compiler.library.internals import words_of
from retrobuild_targets.dos.intrinsics import byte_of
from retrobuild_targets.dos.runtime.console import print_text
from retrobuild_targets.dos.runtime.floats.arithmetic import float_divide, with_sign_of
from retrobuild_targets.dos.runtime.streams import can_hold

_REMAINDER, _DIVISOR, _MARGIN, _SPARE = 0, 2, 4, 6
"""The margin is half the gap to the next double."""
_MOST_FIGURES: Final = 770
"""No double has as many, nor has any point halfway between two."""
_FURTHEST_POINT: Final = 330
"""Beyond this either way, a decimal is infinite or zero."""
_FIVES: Final = tuple(5**power for power in range(7))
_TENS: Final[tuple[i32, ...]] = tuple(10**power for power in range(10))
_ZERO, _NINE = ord("0"), ord("9")
_LOWER_CASE: Final = 0x20
_NO_BREAK_SPACE: Final = 255

_figures: list[u8] = [0] * _MOST_FIGURES
_count: u16 = 0
_point: i16 = 0


@intrinsic()
def long_start() -> None:
    """The divisor and the margin become 1, and the others 0."""
    raise NotImplementedError


@intrinsic()
def long_multiply(number: u8, factor: u16, addend: u16) -> None:
    raise NotImplementedError


@intrinsic()
def long_subtract(left: u8, right: u8, result: u8) -> None:
    raise NotImplementedError


@intrinsic()
def long_compare(left: u8, right: u8) -> i16:
    """-1, 0 or 1"""
    raise NotImplementedError


@intrinsic()
def long_divide() -> u8:
    """Takes the divisor from the remainder as often as it goes, and says how often."""
    raise NotImplementedError


@intrinsic()
def long_ratio(twos: i16) -> float:
    """The fraction, which is between 0 and 1, times this power of two."""
    raise NotImplementedError


@intrinsic()
def first_figures(figures: list[u8], count: u16) -> Annotated[str, Capacity(_MOST_FIGURES)]:
    raise NotImplementedError


def _scale(twos: i16, fives: i16) -> None:
    for left in range(abs(twos), 0, -15):
        _multiply_or_divide(twos > 0, 1 << min(left, 15))
    for left in range(abs(fives), 0, -6):
        _multiply_or_divide(fives > 0, _FIVES[min(left, 6)])


def _multiply_or_divide(multiplies: bool, factor: u16) -> None:
    if multiplies:
        long_multiply(_MARGIN, factor, 0)
    long_multiply(_REMAINDER if multiplies else _DIVISOR, factor, 0)


def _make_proper(base: u16) -> i16:
    """Brings the fraction to just below 1, and gives the power of the base that it has lost."""
    power = 0
    while long_compare(_REMAINDER, _DIVISOR) < 0:
        _multiply_or_divide(True, base)
        power -= 1
    while long_compare(_REMAINDER, _DIVISOR) >= 0:
        _multiply_or_divide(False, base)
        power += 1
    return power


# From a double


def _start_figures(size: float) -> None:
    global _count, _point
    low, second, third, top = words_of(size)
    exponent = top >> 4
    long_start()
    long_multiply(_REMAINDER, 1, top & 15 | (16 if exponent else 0))
    _shift_in(third)
    _shift_in(second)
    _shift_in(low)
    long_multiply(_REMAINDER, 2, 0)  # The margin is then 1.
    guess = (exponent - 1023) * 3 // 10
    _scale(max(exponent, 1) - 1076 - guess, -guess)
    _count, _point = 0, guess + _make_proper(10)


def _shift_in(word: u16) -> None:
    long_multiply(_REMAINDER, 256, word >> 8)
    long_multiply(_REMAINDER, 256, word & 0xFF)


def _add_figure() -> None:
    global _count
    long_multiply(_REMAINDER, 10, 0)
    _figures[_count] = _ZERO | long_divide()
    _count += 1


def _is_nearer_above() -> bool:
    """Whether the last figure should go up. At a tie it becomes even."""
    long_subtract(_DIVISOR, _REMAINDER, _SPARE)
    return long_compare(_REMAINDER, _SPARE) + (_figures[_count - 1] & 1 if _count else 0) > 0


def _end_figures(goes_up: bool) -> None:
    global _count, _point
    while _count and _figures[_count - 1] == (_NINE if goes_up else _ZERO):
        _count -= 1
    if goes_up and _count:
        _figures[_count - 1] += 1
    elif goes_up:
        _figures[0], _count, _point = _ZERO + 1, 1, _point + 1


def _round(size: float, count: i16, is_fixed: bool) -> None:
    global _count
    _count = 0
    if size == 0:
        return
    _start_figures(size)
    wanted = max(-2000, min(count, 2000)) + (_point if is_fixed else 0)
    while _count < wanted and long_compare(_REMAINDER, _SPARE):
        _add_figure()
    _end_figures(wanted >= 0 and _is_nearer_above())


def float_digits(size: float, count: i16, is_fixed: bool) -> tuple[str, int]:
    _round(size, count, is_fixed)
    return first_figures(_figures, _count), _point if _count else 1


def float_shortest(size: float) -> tuple[str, int]:
    """Stops as soon as the figures, or the next ones up, would be read back as this number."""
    if size == 0:
        return "", 1
    low, second, third, top = words_of(size)
    reach = 1 - (low & 1)  # An even number wins the ties at its margins.
    is_lopsided = low | second | third | top & 15 == 0 and top > 16  # The gap below is half.
    _start_figures(size)
    fits_below = fits_above = False
    while not (fits_below or fits_above):
        _add_figure()
        long_multiply(_MARGIN, 10, 0)
        fits_below = long_compare(_REMAINDER, _MARGIN) < reach
        if fits_below and is_lopsided:
            long_subtract(_MARGIN, _REMAINDER, _SPARE)
            fits_below = long_compare(_REMAINDER, _SPARE) < reach
        long_subtract(_DIVISOR, _REMAINDER, _SPARE)
        fits_above = long_compare(_SPARE, _MARGIN) < reach
    _end_figures(fits_above and (not fits_below or _is_nearer_above()))
    return first_figures(_figures, _count), _point


def print_float(number: float) -> None:
    print_text(float_text.shown(number))


# To a double


def _nearest_double() -> float:
    if _count == 0:
        return 0.0
    tens = _point - _count
    if _count < len(_TENS) and abs(tens) < len(_TENS):
        # Both numbers are exact, so one operation rounds correctly.
        whole: i32 = 0
        for place in range(_count):
            whole = whole * 10 + (_figures[place] & 15)
        number, scale = float(whole), float(_TENS[abs(tens)])
        return number * scale if tens > 0 else float_divide(number, scale)
    long_start()
    for place in range(_count):
        long_multiply(_REMAINDER, 10, _figures[place] & 15)
    _scale(0, tens)
    return long_ratio(tens + 8 * _make_proper(256))


def float_round(number: float, places: i16) -> float:
    if not is_finite(number):
        return number
    _round(abs(number), places, True)
    size = _nearest_double()
    assert size < math.inf, ("OVERFLOW", OverflowError, "rounded value too large to represent")
    return with_sign_of(number, size)


@inline
def float_is_spelt(text: str) -> bool:
    return _parse(text)[0]


def float_parse(text: str) -> float:
    is_spelt, number = _parse(text)
    assert is_spelt, ("NOT A NUMBER", ValueError, "could not convert string to float")
    return number


def _parse(text: str) -> tuple[bool, float]:
    place = _after_spaces(text, 0)
    sign = _code_at(text, place)
    place += sign in (ord("+"), ord("-"))
    if (length := _matched(text, place, "infinity")) in (3, 8):
        size, end = math.inf, place + length
    elif _matched(text, place, "nan") == 3:
        size, end = math.nan, place + 3
    elif end := _read_decimal(text, place):
        size = _nearest_double()
    else:
        return False, 0.0
    return _after_spaces(text, end) == len(text), -size if sign == ord("-") else size


def _read_decimal(text: str, place: u16) -> u16:
    """Gives the place after it, or 0 if there is none."""
    global _count, _point
    _count = 0
    point: i32 = 0
    has_figures = is_fraction = False
    while _is_digit(code := _code_at(text, place)) or code == ord(".") and not is_fraction:
        if code == ord("."):
            is_fraction = True
            place += 1
            continue
        has_figures = True
        place = _after_digit(text, place)
        point += not is_fraction
        if _count == 0 and code == _ZERO:
            point -= 1
        elif _count < _MOST_FIGURES:
            _figures[_count] = code
            _count += 1
        elif code != _ZERO:
            _figures[_MOST_FIGURES - 1] |= 1  # It matters only that there is more.
    if code | _LOWER_CASE == ord("e"):
        sign = _code_at(text, place + 1)
        place += 1 + (sign in (ord("+"), ord("-")))
        has_figures = has_figures and _is_digit(_code_at(text, place))
        power: i32 = 0
        while _is_digit(code := _code_at(text, place)):
            power = min(power * 10 + (code & 15), 99999)
            place = _after_digit(text, place)
        point += -power if sign == ord("-") else power
    _point = max(-_FURTHEST_POINT, min(point, _FURTHEST_POINT))
    return place if has_figures else 0


def _code_at(text: str, place: u16) -> u8:
    return byte_of(text[place]) if place < len(text) else 0


def _is_digit(code: u8) -> bool:
    return _ZERO <= code <= _NINE


def _after_digit(text: str, place: u16) -> u16:
    """An underscore may stand between two."""
    is_joined = _code_at(text, place + 1) == ord("_") and _is_digit(_code_at(text, place + 2))
    return place + 1 + is_joined


def _after_spaces(text: str, place: u16) -> u16:
    while _is_space(_code_at(text, place)):
        place += 1
    return place


def _is_space(code: u8) -> bool:
    return code == ord(" ") or 9 <= code <= 13 or code == _NO_BREAK_SPACE and can_hold(code)


def _matched(text: str, place: u16, word: str) -> i16:
    """How many letters of the word are there, in either case."""
    length = 0
    while _code_at(text, place + length) | _LOWER_CASE == _code_at(word, length):
        length += 1
    return length
