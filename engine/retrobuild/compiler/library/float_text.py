"""Floats as text. The machine finds the digits, and this lays them out as Python does."""

from typing import Any

from retrobuild.api.directives import inline
from retrobuild.compiler.library import float_unit as unit
from retrobuild.compiler.library import prelude
from retrobuild.compiler.library.float_operators import is_finite
from retrobuild.compiler.library.internals import catches

_LONGEST_WHOLE = 16
"""`repr` goes over to an exponent beyond so many digits before the point."""


@inline
def parse(text: str) -> float:
    if not catches(ValueError):
        return unit.float_parse(text)
    number, is_spelt = (
        unit.float_try_parse(text) if unit.float_traps() else (0.0, unit.float_is_spelt(text))
    )
    assert is_spelt, ("NOT A NUMBER", ValueError, f"could not convert string to float: {text!r}")
    return number if unit.float_traps() else unit.float_parse(text)


def shown(number: float) -> str:
    return formatted(number, "", None, False, "")


@inline
def formatted(number: float, kind: str, precision: Any, is_grouped: bool, plus: str) -> str:
    """With its sign, but not padded. `kind` is the last letter of a format."""
    assert precision is None or precision >= 0, (
        "BAD FORMAT",
        ValueError,
        "Format specifier missing precision",
    )
    text = _laid_out(
        number * 100 if kind == "%" else number,
        "f" if kind == "%" else kind.lower(),
        6 if kind and precision is None else precision,
        is_grouped,
    )
    if plus and not unit.float_is_negative(number):
        text = plus + text
    return text.upper() if kind.isupper() else text + "%" * (kind == "%")


def padded_after_sign(text: str, width: int, fill: str) -> str:
    sign = text[: text[0] in "+- "]
    return sign + text[len(sign) :].rjust(width - len(sign), fill)


@inline
def _laid_out(number: float, kind: str, precision: Any, is_grouped: bool) -> str:
    if unit.float_traps():
        return unit.float_format(number, kind, precision, is_grouped)
    text = _figures(abs(number), kind, precision)
    return _signed(number, _grouped(text) if is_grouped else text)


@inline
def _figures(size: float, kind: str, precision: Any) -> str:
    if not is_finite(size):
        return "inf" if size > 0 else "nan"
    if kind == "f":
        return _fixed(size, precision)
    if kind == "e":
        digits, point = unit.float_digits(size, precision + 1, False)
        return _scientific(digits, point, precision)
    return (
        _shortest(size) if precision is None else _general(size, max(precision, 1), int(not kind))
    )


def _signed(number: float, text: str) -> str:
    return "-" + text if unit.float_is_negative(number) else text


def _grouped(text: str) -> str:
    end = len(text) - len(text.lstrip("0123456789"))
    return prelude.grouped(text[:end]) + text[end:]


def _fixed(size: float, places: int) -> str:
    digits, point = unit.float_digits(size, places, True)
    return _positional(digits, point, places)


def _general(size: float, count: int, fewest_places: int) -> str:
    digits, point = unit.float_digits(size, count, False)
    return _either_way(digits, point, count - fewest_places, fewest_places)


def _shortest(size: float) -> str:
    digits, point = unit.float_shortest(size)
    return _either_way(digits, point, _LONGEST_WHOLE, 1)


def _either_way(digits: str, point: int, longest_whole: int, fewest_places: int) -> str:
    if -4 < point <= longest_whole:
        return _positional(digits, point, max(len(digits) - point, fewest_places))
    return _scientific(digits, point, max(len(digits) - 1, 0))


def _scientific(digits: str, point: int, places: int) -> str:
    power = abs(point - 1)
    start = ("e+0" if point > 0 else "e-0")[: 2 + (power < 10)]
    return f"{_positional(digits, 1, places)}{start}{power}"


def _positional(digits: str, point: int, places: int) -> str:
    while point < 1:
        digits, point = "0" + digits, point + 1
    while len(digits) < point + places:
        digits += "0"
    return digits[:point] + "." + digits[point:] if places else digits
