"""The types of IR values."""

from retrobuild.compiler.immutable import immutable


@immutable
class Int:
    """An integer from `low` to `high`, both included. Booleans and enum members are integers."""

    low: int
    high: int

    def within(self, other: "Int") -> bool:
        return other.low <= self.low and self.high <= other.high

    def hull(self, other: "Int") -> "Int":
        return Int(min(self.low, other.low), max(self.high, other.high))


@immutable
class Text:
    """A string whose length is from `shortest` to `longest`. Strings are copied, never shared."""

    shortest: int
    longest: int


@immutable
class Real:
    """One of the machine's own floats. No stage knows anything of its value."""


@immutable
class Reference:
    """Object stage: points at a list or a record."""


Type = Int | Text | Real | Reference

BOOL = Int(0, 1)
U8 = Int(0, 0xFF)
I16 = Int(-0x8000, 0x7FFF)
U16 = Int(0, 0xFFFF)
I32 = Int(-0x8000_0000, 0x7FFF_FFFF)
LENGTH = Int(0, I16.high)
CODE_POINT = Int(0, 0x10FFFF)
ANY_TEXT = Text(0, LENGTH.high)
"""A string with no bound of its own, which grows until the machine is full."""
REAL = Real()
REFERENCE = Reference()
