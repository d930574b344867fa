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
    if catches(ValueError):
        assert unit.float_is_spelt(text), (
            "NOT A NUMBER",
            ValueError,
            f"could not convert string to float: {text!r}",
        )
    return unit.float_parse(text)


def shown(number: float) -> str:
    text = figures(number, "", None)
    return "-" + text if unit.float_is_negative(number) else text


@inline
def figures(number: float, kind: str, precision: Any) -> str:
    """Without the sign. `kind` is the last letter of a format."""
    size = abs(number) * 100 if kind == "%" else abs(number)
    places = 6 if precision is None else precision
    assert places >= 0, ("BAD FORMAT", ValueError, "Format specifier missing precision")
    if not unit.float_traps() and not is_finite(size):
        text = "inf" if size > 0 else "nan"
    elif kind in ("f", "F", "%"):
        text = _fixed(size, places)
    elif kind in ("e", "E"):
        digits, point = unit.float_digits(size, places + 1, False)
        text = _scientific(digits, point, places)
    elif kind or precision is not None:
        text = _general(size, max(places, 1), int(not kind))
    else:
        text = _shortest(size)
    return text.upper() if kind.isupper() else text + "%" * (kind == "%")


def grouped(text: str) -> str:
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
