"""What an `import` of anything but the game's own modules gives."""

import sys
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from retrobuild.compiler.load.effects import Effect
from retrobuild.errors import UserError

PURE = frozenset(
    """
    __future__ abc base64 bisect collections copy csv dataclasses enum functools heapq itertools
    json math operator pathlib re retrobuild string struct textwrap typing zlib
    """.split()  # noqa: SIM905
)
"""These give the same result on every run, so the build may compute tables with them."""
BUILT_IN = frozenset({"itertools", "math", "retrobuild", "sys", "time"})
"""No file beside the game hides these."""
_COMPILED = ("random", "sys", "time")
# Neither machine has Windows, and an optional import has to go the same way on every computer.
_WINDOWS = frozenset({"msvcrt", "nt", "winreg", "winsound"})


@dataclass(frozen=True)
class Unsupported:
    """A part of the standard library that may be imported, but not used."""

    name: str


class StandIn(ModuleType):
    """A standard module as a machine has it: with the names in `compiler/library/`, or none."""

    def __init__(self, name: str, /, **members: object) -> None:
        super().__init__(name)
        vars(self).update(members)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise Effect

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("__") else Effect


def is_standard(name: str) -> bool:
    return name in sys.stdlib_module_names and name not in _WINDOWS


@cache
def library(name: str) -> ModuleType:
    top = name.partition(".")[0]
    if top in PURE:
        return import_module(name)
    if not is_standard(top):
        raise ModuleNotFoundError(f"there is no module {top} for a game to import", name=top)
    if name not in _COMPILED:
        return StandIn(name)
    source = import_module(f"retrobuild.compiler.library.{name}")
    return StandIn(name, **{each: getattr(source, each) for each in source.__all__})


def member(module: ModuleType, name: str) -> object:
    """`from module import name`"""
    source = module.__name__
    if isinstance(module, StandIn) and name in vars(module):
        return vars(module)[name]
    if isinstance(module, StandIn) and source not in _COMPILED:
        return Unsupported(f"{source}.{name}")  # To look would be to run the real module.
    if not hasattr(real := __import__(source, fromlist=[name]), name):
        raise ImportError(f"cannot import name {name!r} from {source!r}")
    return Unsupported(f"{source}.{name}") if isinstance(module, StandIn) else getattr(real, name)


def public_names(module: ModuleType) -> list[str]:
    """`from module import *`"""
    if module.__name__ not in _COMPILED:
        raise UserError(f"{module.__name__} is not supported")
    real = import_module(module.__name__)
    return getattr(real, "__all__", [name for name in vars(real) if not name.startswith("_")])
