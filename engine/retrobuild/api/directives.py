"""Marks that tell the compiler how to treat a function of the API or of a target's runtime."""

from collections.abc import Callable
from typing import Literal, TypeVar

F = TypeVar("F", bound=Callable[..., object])
Effect = Literal["reads", "writes", "resizes", "pure", "partial"]
Directive = Literal["primitive", "inline", "build time"] | Effect
_ATTRIBUTE = "__retrobuild__"


def directive_of(function: object) -> Directive | None:
    return getattr(function, _ATTRIBUTE, None)


def _mark(function: F, directive: Directive) -> F:
    setattr(function, _ATTRIBUTE, directive)
    return function


def primitive(function: F) -> F:
    """Only CPython runs this body; a build calls its runtime's function of the same name."""
    return _mark(function, "primitive")


def inline(function: F) -> F:
    """Compile the body afresh at each call.

    Constant arguments stay constant, and a parameter annotated with a type variable, `object`
    or a `Callable` takes whatever it is given.
    """
    return _mark(function, "inline")


def build_time(function: F) -> F:
    """CPython calls this during the build, so its arguments must be constants.

    It refuses the call by raising `ValueError`.
    """
    return _mark(function, "build time")


def intrinsic(lists: Effect = "reads") -> Callable[[F], F]:
    """The back end generates the code; `lists` says what it does to its list arguments.

    A "pure" one only computes one part from its arguments, and so can stand in an expression. So
    does a "partial" one, which may also stop the program.
    """
    return lambda function: _mark(function, lists)


class Hook:
    """A module-level slot in a runtime that holds a function of the game's, or nothing."""

    def __init__(self) -> None:
        self._function: Callable[[], None] | None = None

    def set(self, function: Callable[[], None] | None) -> None:
        self._function = function

    def __call__(self) -> None:
        if self._function is not None:
            self._function()
