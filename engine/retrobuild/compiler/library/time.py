"""`time`. The checker handles `sleep` itself, since a constant needs no float at run time."""

from retrobuild.api.directives import inline
from retrobuild.compiler.load.effects import Effect

__all__ = ["sleep"]


def sleep(seconds: float, /) -> None:
    raise Effect


@inline
def ticks(seconds: float, rate: int) -> int:
    assert seconds >= 0, ("BAD SLEEP", ValueError, "sleep length must be non-negative")
    return min(round(seconds * rate), 32767)
