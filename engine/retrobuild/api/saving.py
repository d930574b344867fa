"""Numbers that outlast the program: a named list on the calculator, a file under DOS."""

import zlib
from typing import Any, Final, TypeVar, cast, overload

from retrobuild.api.context import machine
from retrobuild.api.directives import inline, primitive

Number = TypeVar("Number", bound=float)

LONGEST_SAVE: Final = 200
LONGEST_FLOAT_SAVE: Final = 99
_DIGITS: Final = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


@primitive
def save_list(name: str, values: list[Any]) -> None:
    """Keep up to 200 ints or 99 floats under a name, which must be a constant."""
    machine().save_list(name, values)


@primitive
def load_list(name: str) -> list[int]:
    """What `save_list` last kept under this name; empty if that is missing or damaged."""
    return cast(list[int], machine().load_list(name))  # Any floats come back as floats.


@primitive
def save_failed() -> bool:
    """Whether the latest save was lost, as on a disk that is full, write-protected or missing."""
    return machine().save_failed()


@inline
def save(name: str, value: Number) -> None:
    """Keep one number under a name, which must be a constant."""
    save_list(name, [value])


@overload
def load(name: str, default: int = 0) -> int: ...
@overload
def load(name: str, default: float) -> float: ...
@inline
def load(name: str, default: Any = 0) -> Any:
    """What `save` last kept under this name, or `default` if that is missing or damaged."""
    values = load_list(name)
    return values[0] if len(values) == 1 else default


def slot_code(game: str, name: str) -> str:
    """Three characters that tell a game's saves apart where names are short.

    The first is a digit, so that as a DOS extension it cannot be EXE, COM or BAT. Stored saves
    are found by this code, so it must never change. `compiler.slots` parts saves that share one.
    """
    number = zlib.crc32(f"{game}/{name}".encode())
    return _DIGITS[number % 10] + _DIGITS[number // 10 % 36] + _DIGITS[number // 360 % 36]
