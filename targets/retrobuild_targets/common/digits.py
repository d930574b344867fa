"""Comparing text in which floats are shown, as far as a calculator's ten digits go."""

import re
from decimal import Decimal

INFINITY = Decimal("1e99")
"""What stands in for it."""

_NUMBER = re.compile(r" *(-?(?:inf|(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?:[eEᴇ][-+]?\d\d?\d?)?)) *")
_SHOWN = 10


def alike_to_ten_digits(one: str, other: str) -> bool:
    """Two floats may differ by 1 in the tenth digit, and then in their padding.

    A number by itself may also be spelt as a calculator does, and be on either side.
    """
    if one == other:
        return True
    first, second = _NUMBER.split(one), _NUMBER.split(other)
    is_alone = first[::2] == ["", ""]
    pairs = [pair for pair in zip(first[1::2], second[1::2]) if pair[0] != pair[1]]
    is_near = all(_is_near(*pair, is_alone) for pair in pairs)
    return first[::2] == second[::2] and is_near and (is_alone or bool(pairs))


def _is_near(one: str, other: str, is_alone: bool) -> bool:
    first, second = (
        Decimal(it.replace(",", "").replace("ᴇ", "e").replace("inf", str(INFINITY)))
        for it in (one, other)
    )
    if not (first and second):  # The calculator has no -0.0.
        return first == second and (is_alone or one.lstrip("-") == other.lstrip("-"))
    is_float = any(mark in one + other for mark in ".eEᴇi")
    is_long = max(len(it.as_tuple().digits) for it in (first, second)) >= _SHOWN
    power = min(first.adjusted(), second.adjusted())
    if is_alone and any(it.lstrip("-").startswith(".") for it in (one, other)):
        power = -1  # The zeros of .001234 count among a calculator's ten.
    last = Decimal(1).scaleb(power + 1 - _SHOWN)
    return is_float and (is_alone or is_long) and abs(first - second) <= last
