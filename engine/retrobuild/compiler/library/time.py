"""`time`. The checker handles `sleep` itself, since it takes a constant such as 0.5."""

from retrobuild.compiler.load.effects import Effect

__all__ = ["sleep"]


def sleep(seconds: float, /) -> None:
    raise Effect
