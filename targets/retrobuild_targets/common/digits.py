"""Comparing text in which floats are shown, as far as a calculator's ten digits go."""

import re
from decimal import Decimal

_NUMBER = re.compile(r" *(-?(?:inf|(?:\d[\d,]*(?:\.\d+)?|\.\d+)(?:[eEᴇ][-+]?\d\d?\d?)?)) *")
_INFINITY = "1e99"


def alike_to_ten_digits(one: str, other: str) -> bool:
    """Two floats may differ by 1 in the tenth digit, and so in spelling and in their padding."""
    first, second = _NUMBER.split(one), _NUMBER.split(other)
    pairs = list(zip(first[1::2], second[1::2]))
    if first[::2] != second[::2] or not all(_is_near(*pair) for pair in pairs):
        return False
    return one == other or any(ours != theirs for ours, theirs in pairs)


def _is_near(one: str, other: str) -> bool:
    if not any(mark in one + other for mark in ".eEᴇi"):
        return one == other or {one, other} == {"0", "-0"}
    first, second = (
        Decimal(it.replace(",", "").replace("ᴇ", "e").replace("inf", _INFINITY))
        for it in (one, other)
    )
    return abs(first - second) <= Decimal(1).scaleb(min(first.adjusted(), second.adjusted()) - 9)
