"""Sets. Each is a list of its items in the order of their insertion."""

from typing import Any

from retrobuild.api.directives import inline
from retrobuild.compiler.library.dicts import Items, Keys
from retrobuild.compiler.library.internals import entries, hashable, like, shallow_copy, steady


def _put(container: Any, item: Any) -> None:
    hashable(item)
    if item not in entries(container):
        entries(container).append(item)


@inline
def _searchable(items: Any) -> Any:
    """Searching a string would find parts of it, and searching an iterator would use it up."""
    return items if isinstance(items, set | frozenset | dict | list) else list(items)


class FrozenSet:
    stands_for: type = frozenset

    @inline
    def __len__(self) -> int:
        return len(entries(self))

    @inline
    def __contains__(self, item: Any) -> bool:
        return item in entries(self)

    @inline
    def __iter__(self) -> Any:
        return steady(self, None, "Set changed size")

    def __eq__(self, other: Any) -> bool:
        is_like = isinstance(other, set | frozenset | Keys | Items)
        return is_like and len(self) == len(other) and self <= other

    def __repr__(self) -> str:
        return f"frozenset({self._shown()})" if self else "frozenset()"

    def __le__(self, other: Any) -> bool:
        return self.issubset(other)

    @inline
    def __lt__(self, other: Any) -> bool:
        return len(self) < len(other) and self <= other

    def __or__(self, other: Any) -> Any:
        return self.union(other)

    def __and__(self, other: Any) -> Any:
        return self.intersection(other)

    def __sub__(self, other: Any) -> Any:
        return self.difference(other)

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(other)

    @inline
    def copy(self) -> Any:
        return shallow_copy(self)

    @inline
    def union(self, other: Any = (), *others: Any) -> Any:
        result = self.copy()
        result._add_all(other)
        for more in others:
            result._add_all(more)
        return result

    @inline
    def intersection(self, other: Any) -> Any:
        kept = _searchable(other)
        return like(self, [item for item in entries(self) if item in kept])

    @inline
    def difference(self, other: Any) -> Any:
        dropped = _searchable(other)
        return like(self, [item for item in entries(self) if item not in dropped])

    @inline
    def symmetric_difference(self, other: Any) -> Any:
        more = _searchable(other)
        return self.difference(more).union([item for item in more if item not in self])

    @inline
    def issubset(self, other: Any) -> bool:
        every = _searchable(other)
        return all(item in every for item in entries(self))

    @inline
    def issuperset(self, other: Any) -> bool:
        return all(item in self for item in other)

    @inline
    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    @inline
    def _add_all(self, items: Any) -> None:
        for item in items:
            _put(self, item)

    @inline
    def _shown(self) -> str:
        return "{" + ", ".join(map(repr, entries(self))) + "}"


class Set(FrozenSet):
    stands_for = set

    def __repr__(self) -> str:
        return self._shown() if self else "set()"

    @inline
    def add(self, item: Any) -> None:
        _put(self, item)

    def discard(self, item: Any) -> None:
        if item in self:
            entries(self).remove(item)

    def remove(self, item: Any) -> None:
        assert item in self, ("BAD KEY", KeyError, repr(item))
        entries(self).remove(item)

    def pop(self) -> Any:
        assert self, ("BAD KEY", KeyError, "'pop from an empty set'")
        return entries(self).pop(0)

    @inline
    def clear(self) -> None:
        entries(self).clear()

    @inline
    def update(self, other: Any, *others: Any) -> None:
        self._add_all(other)
        if others:
            self.update(*others)

    @inline
    def intersection_update(self, other: Any) -> None:
        entries(self)[:] = entries(self.intersection(other))

    @inline
    def difference_update(self, other: Any) -> None:
        entries(self)[:] = entries(self.difference(other))

    @inline
    def symmetric_difference_update(self, other: Any) -> None:
        entries(self)[:] = entries(self.symmetric_difference(other))

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def __iand__(self, other: Any) -> Any:
        self.intersection_update(other)
        return self

    def __isub__(self, other: Any) -> Any:
        self.difference_update(other)
        return self

    def __ixor__(self, other: Any) -> Any:
        self.symmetric_difference_update(other)
        return self


Set.__name__, FrozenSet.__name__ = "set", "frozenset"
