"""Everything that a game imports. Names not listed here are not public."""

from typing import TYPE_CHECKING

from retrobuild.api.chance import choice, randint, seed, shuffle
from retrobuild.api.context import current_build as _current_build
from retrobuild.api.keys import Key, poll_key, teacher_key, wait_key
from retrobuild.api.saving import load, load_list, save, save_failed, save_list
from retrobuild.api.screen import HEIGHT, WIDTH, clear, put
from retrobuild.api.sizes import Capacity, i16, i32, u8, u16
from retrobuild.api.system import arguments, pause

__all__ = [
    "HEIGHT",
    "TARGET",
    "WIDTH",
    "Capacity",
    "Key",
    "arguments",
    "choice",
    "clear",
    "i16",
    "i32",
    "load",
    "load_list",
    "pause",
    "poll_key",
    "put",
    "randint",
    "save",
    "save_failed",
    "save_list",
    "seed",
    "shuffle",
    "teacher_key",
    "u8",
    "u16",
    "wait_key",
]

TARGET: str
"""The machine being built for, "ti83" or "dos". A branch that it rules out is not compiled."""

if not TYPE_CHECKING:

    def __getattr__(name: str) -> str:
        if name == "TARGET":
            return _current_build().target
        raise AttributeError(f"module 'retrobuild' has no attribute {name!r}")
