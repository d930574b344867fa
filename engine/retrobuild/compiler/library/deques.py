"""`collections.deque`, as a list. Its left end is as slow as a list's."""

import collections
from typing import Any

from retrobuild.api.directives import inline
from retrobuild.compiler.library.internals import catches, entries, setting, shallow_copy, steady


class Deque:
    stands_for: type = collections.deque

    @property
    @inline
    def maxlen(self) -> Any:
        return setting(self)

    @inline
    def __len__(self) -> int:
        return len(entries(self))

    @inline
    def __contains__(self, item: Any) -> bool:
        return item in entries(self)

    @inline
    def __getitem__(self, index: int) -> Any:
        return entries(self)[self._position(index)]

    @inline
    def __setitem__(self, index: int, item: Any) -> None:
        entries(self)[self._position(index)] = item

    @inline
    def __delitem__(self, index: int) -> None:
        del entries(self)[self._position(index)]

    @inline
    def __iter__(self) -> Any:
        return steady(self, None, "deque mutated")

    @inline
    def __reversed__(self) -> Any:
        return reversed(entries(self))

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, collections.deque) and entries(self) == entries(other)

    def __repr__(self) -> str:
        limit = "" if self.maxlen is None else f", maxlen={self.maxlen}"
        return f"deque({entries(self)!r}{limit})"

    @inline
    def append(self, item: Any) -> None:
        entries(self).append(item)
        if self.maxlen is not None and len(self) > self.maxlen:
            del entries(self)[0]

    def appendleft(self, item: Any) -> None:
        entries(self).insert(0, item)
        if self.maxlen is not None and len(self) > self.maxlen:
            del entries(self)[-1]

    @inline
    def pop(self) -> Any:
        assert self, ("BAD INDEX", IndexError, "pop from an empty deque")
        return entries(self).pop()

    @inline
    def popleft(self) -> Any:
        assert self, ("BAD INDEX", IndexError, "pop from an empty deque")
        return entries(self).pop(0)

    @inline
    def extend(self, items: Any) -> None:
        for item in list(items) if isinstance(items, collections.deque) else items:
            self.append(item)

    @inline
    def extendleft(self, items: Any) -> None:
        for item in list(items) if isinstance(items, collections.deque) else items:
            self.appendleft(item)

    def rotate(self, n: int = 1) -> None:
        if self:
            cut = -n % len(self)
            entries(self)[:] = entries(self)[cut:] + entries(self)[:cut]

    @inline
    def reverse(self) -> None:
        entries(self).reverse()

    @inline
    def clear(self) -> None:
        entries(self).clear()

    @inline
    def copy(self) -> Any:
        return shallow_copy(self)

    @inline
    def count(self, item: Any) -> int:
        return entries(self).count(item)

    @inline
    def index(self, item: Any) -> int:
        if catches(ValueError):
            assert item in self, ("NOT FOUND", ValueError, f"{item!r} is not in deque")
        return entries(self).index(item)

    @inline
    def insert(self, index: int, item: Any) -> None:
        has_room = self.maxlen is None or len(self) < self.maxlen
        assert has_room, ("BAD INDEX", IndexError, "deque already at its maximum size")
        entries(self).insert(index, item)

    @inline
    def __iadd__(self, items: Any) -> Any:
        self.extend(items)
        return self

    @inline
    def remove(self, item: Any) -> None:
        del entries(self)[self.index(item)]

    @inline
    def _position(self, index: int) -> int:
        assert -len(self) <= index < len(self), (
            "BAD INDEX",
            IndexError,
            "deque index out of range",
        )
        return index


Deque.__name__ = "deque"
