"""Annotations that choose how much room a value takes. To CPython and mypy they change nothing."""

from dataclasses import dataclass
from typing import Annotated


@dataclass(frozen=True)
class Capacity:
    """An optional bound on a list or a string: `Annotated[list[int], Capacity(128)]`."""

    items: int


@dataclass(frozen=True)
class Width:
    name: str
    low: int
    high: int


u8 = Annotated[int, Width("u8", 0, 0xFF)]
"""0 to 255, stored in one byte under DOS."""
u16 = Annotated[int, Width("u16", 0, 0xFFFF)]
"""0 to 65,535."""
i16 = Annotated[int, Width("i16", -0x8000, 0x7FFF)]
"""-32,768 to 32,767."""
i32 = Annotated[int, Width("i32", -0x8000_0000, 0x7FFF_FFFF)]
"""-2,147,483,648 to 2,147,483,647, as a plain `int` is."""
