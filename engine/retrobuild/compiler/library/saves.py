"""Saves, for every machine's runtime. A machine stores only ints, so a float takes two of those.

A save that may hold floats starts with `_MARK`. Stored saves depend on this: never change it.
"""

from typing import Any

from retrobuild.api.directives import inline, primitive
from retrobuild.api.saving import LONGEST_FLOAT_SAVE
from retrobuild.compiler.library.float_unit import float_packed, float_unpacked
from retrobuild.compiler.library.internals import holds_floats

_MARK = -0x7FFF_FF01
"""Its last digit is the version."""
_WHOLE = 0x7FF4_0000
"""As the first of a pair, which no float has: the second is an int."""


@primitive
def write_save(name: str, values: list[int]) -> None:
    raise NotImplementedError


@primitive
def read_save(name: str) -> list[int]:
    raise NotImplementedError


@inline
def save_list(name: str, values: Any) -> None:
    write_save(name, _packed(values) if holds_floats(name, values) else values)


@inline
def load_list(name: str) -> Any:
    return _unpacked(read_save(name)) if holds_floats(name, None) else read_save(name)


def _packed(values: Any) -> list[int]:
    assert len(values) <= LONGEST_FLOAT_SAVE, "too much to save"
    stored = [_MARK]
    for value in values:
        stored.extend(float_packed(value) if isinstance(value, float) else (_WHOLE, int(value)))
    return stored


def _unpacked(stored: list[int]) -> Any:
    """An earlier version of the game may have saved plain ints."""
    values: list[Any] = []
    is_marked = stored[:1] == [_MARK]
    for place in range(2 * is_marked, len(stored), 1 + is_marked):
        kind, last = stored[place - 1] if is_marked else _WHOLE, stored[place]
        values.append(last if kind == _WHOLE else float_unpacked(kind, last))
    return values
