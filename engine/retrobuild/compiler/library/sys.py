"""`sys`. The checker handles each of these itself; during the build, calling one defers it."""

from typing import NoReturn

from retrobuild.compiler.load.effects import Effect
from retrobuild.compiler.load.modules import StandIn

__all__ = ["exit", "setrecursionlimit", "stdout"]


def exit(status: object = None, /) -> NoReturn:
    raise Effect


def setrecursionlimit(limit: int, /) -> None:
    """Only the machine's memory limits recursion."""
    raise Effect


def write(text: str, /) -> int:
    raise Effect


def flush() -> None:
    raise Effect


stdout = StandIn("sys.stdout", write=write, flush=flush)
