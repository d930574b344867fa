"""Which characters a program can hold, so that string methods need tables for those alone.

`"É".lower()` must work, but a game that never meets an accent should not carry a table of them.
So the library asks, and the checker makes another pass if the answers prove too small.
"""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from itertools import filterfalse
from typing import Any, TypeVar

from retrobuild.api.context import setting
from retrobuild.api.directives import build_time

T = TypeVar("T")
PRINTABLE_ASCII = "".join(map(chr, range(32, 127)))
MADE_BY_CHR = PRINTABLE_ASCII + "\t\n"


class Alphabet:
    def __init__(
        self, has_codes: bool, written: frozenset[str] = frozenset(), typed: Iterable[str] = ()
    ) -> None:
        """The characters in the program's constants, and those that it may read."""
        self.has_codes = has_codes
        self.written = written
        self.typed = frozenset(typed)
        self._answers: list[tuple[Callable[[Alphabet], Any], Any]] = []

    @property
    def unusual(self) -> list[str]:
        """Those outside printable ASCII, in order."""
        return sorted(each for each in self.written | self.typed if each not in PRINTABLE_ASCII)

    def ask(self, question: Callable[["Alphabet"], T]) -> T:
        self._answers.append((question, answer := question(self)))
        return answer

    def has_answered_for(self, other: "Alphabet") -> bool:
        return all(question(other) == answer for question, answer in self._answers)


_current: ContextVar[Alphabet] = ContextVar("alphabet")


def assuming(alphabet: Alphabet) -> AbstractContextManager[None]:
    return setting(_current, alphabet)


def has_wide_codes() -> bool:
    """Whether `ord` may give more than 15 bits, as it does for an emoji."""
    return _current.get().ask(lambda it: max(it.written, default="") > chr(0x7FFF))


@build_time
def has_codes() -> bool:
    """Whether `ord` and `chr` are cheap."""
    return _current.get().has_codes


@build_time
def holds(character: str) -> bool:
    return _current.get().ask(lambda it: character in it.written | it.typed)


@build_time
def held(characters: str) -> str:
    return "".join(filter(holds, characters))


@build_time
def unusual(test: str) -> str:
    """The characters outside printable ASCII that pass the string method of this name."""
    return _current.get().ask(lambda it: "".join(filter(getattr(str, test), it.unusual)))


@build_time
def unprintable() -> str:
    return _current.get().ask(lambda it: "".join(filterfalse(str.isprintable, it.unusual)))


@build_time
def line_ends() -> str:
    return _current.get().ask(
        lambda it: "".join(each for each in it.unusual if each.splitlines() == [""])
    )


@build_time
def recasings(method: str) -> tuple[str, str]:
    """The unusual letters that `upper` or `lower` changes, and what they become."""

    def answer(alphabet: Alphabet) -> tuple[str, str]:
        changes = {old: new for old, new in _changes(alphabet, method).items() if new}
        return "".join(changes), "".join(changes.values())

    return _current.get().ask(answer)


@build_time
def unchangeable(method: str) -> str:
    return _current.get().ask(
        lambda it: "".join(old for old, new in _changes(it, method).items() if not new)
    )


@build_time
def folded_specially() -> str:
    return _current.get().ask(
        lambda it: "".join(each for each in it.unusual if each.casefold() != each.lower())
    )


def _changes(alphabet: Alphabet, method: str) -> dict[str, str]:
    """Empty where the other case is two letters, or one that the program has no room for."""
    changed = {old: getattr(old, method)() for old in alphabet.unusual}
    return {
        old: new if len(new) == 1 and (old in alphabet.written or new in alphabet.typed) else ""
        for old, new in changed.items()
        if new != old
    }
