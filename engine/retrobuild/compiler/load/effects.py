"""Notices when top-level code does something that only the machine can do."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, NamedTuple, NoReturn

from retrobuild.api.context import running_on, setting
from retrobuild.api.pc.context import running_on_pc


class Effect(BaseException):
    """Ends the statement's trial. `statements` sees to it that no `except` catches this."""


class StandInFor(NamedTuple):
    """A built-in function that may only be called on the machine."""

    function: Callable[..., object]

    def __call__(self, *arguments: object, **keywords: object) -> NoReturn:
        raise Effect


class _NoMachine:
    def __getattr__(self, name: str) -> NoReturn:
        raise Effect


_is_watching = ContextVar("is_watching", default=False)
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_FILE_CHANGES = {
    f"os.{name}"
    for name in ("chmod", "link", "mkdir", "remove", "rename", "rmdir", "symlink", "utime")
}


def _watch(event: str, arguments: tuple[Any, ...]) -> None:
    is_change = event in _FILE_CHANGES or event == "open" and arguments[2] & _WRITING
    if is_change and _is_watching.get():
        raise Effect


@cache
def _start_watching() -> None:
    """Once only, since Python has no way to remove such a hook."""
    sys.addaudithook(_watch)


@contextmanager
def no_machine() -> Iterator[None]:
    """Any use of the API is an effect, and so is any change to a file."""
    absent: Any = _NoMachine()
    _start_watching()
    usual, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with running_on(absent), running_on_pc(absent), setting(_is_watching, True):
            yield
    finally:
        sys.dont_write_bytecode = usual
