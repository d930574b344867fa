"""How the checker says no. The builder adds the place; the rest give the reason and a hint."""

from collections.abc import Iterator
from contextlib import contextmanager

from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.tree import types

_INSTEAD = {
    "os.system": "to blank the screen, use clear from retrobuild",
    "sys.argv": "use arguments from retrobuild",
    "sys.stderr": "use print, or sys.exit with a message",
    "sys.stdin": "use input",
    "time.time": "a calculator has no clock; under DOS there is retrobuild.pc.clock",
}


class Refused(Exception):
    def __init__(self, message: str, hint: str = "") -> None:
        self.message = message
        self.hint = hint
        self.span: Span | None = None


class Unsettled(Refused):
    """A type is not known yet. If a line was refused earlier, that one may have been its source."""


class Mismatch(Refused):
    """A value is not of the type that its place needs."""


class AlreadyRefused(Exception):
    """This code depends on some that was refused, so a second message would only mislead."""


@contextmanager
def about(subject: str, place: Span | None = None) -> Iterator[None]:
    """Name what is at fault, and point to it, where the line in hand only makes use of it."""
    try:
        yield
    except Refused as refused:
        if refused.span is None:
            refused.message, refused.span = f"{subject}: {refused.message}", place
        raise


def mismatch(wanted: types.Type, found: types.Type) -> Refused:
    hints = {
        (types.STR, types.INT): "use str(...) or an f-string",
        (types.INT, types.STR): "use int(...) or ord(...)",
        (types.BOOL, types.INT): "compare it, as in `n != 0`",
    }
    hint = hints.get((wanted, found), "")
    if isinstance(wanted, types.ListType) and isinstance(found, types.ListType):
        hint = "the items must have the very same type; a comprehension makes a converted copy"
    if found == types.NONE:
        hint = f"to allow None, declare it as `{types.describe(wanted)} | None`"
    return Mismatch(
        f"expected {types.describe(wanted)}, but this is {types.describe(found)}",
        hint or "a variable, list or parameter holds one type only",
    )


def no_floats() -> Refused:
    return Refused("floats are not supported", "use integers: scale up, and divide with //")


def no_files(what: str) -> Refused:
    return Refused(
        f"{what} is not supported while the game runs",
        "keep numbers with save and load, from retrobuild",
    )


def no_closures(name: str) -> Refused:
    return Refused(
        f"closures are not supported, and {name} would be one",
        "define the function at module level, and pass it what it needs",
    )


def not_in_library(name: str) -> Refused:
    if name in ("random.random", "random.uniform", "random.gauss"):
        return Refused(f"{name} gives a float, and floats are not supported", "use random.randint")
    hint = _INSTEAD.get(name, "docs/language.md lists the modules that a game can use")
    return Refused(f"{name} is not supported", hint)


def no_type_variables(span: Span | None = None) -> Refused:
    refused = Refused("type variables are not supported", "write it out for each type")
    refused.span = span
    return refused


def only_none(name: str) -> Refused:
    return Refused(
        f"{name} would only ever be None", f"declare it, as in `{name}: int | None = None`"
    )


def no_mutable(kind: str) -> Refused:
    return Refused(
        f"a {kind} must be a constant",
        "use a list, indexed by number or searched with `in`, or a dataclass",
    )
