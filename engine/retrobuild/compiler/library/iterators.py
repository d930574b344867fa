"""The built-in iterators as generators, for a program that stores one or passes it on."""

from collections.abc import Iterator
from typing import Any

from retrobuild.api.directives import inline
from retrobuild.compiler.library.internals import entries, item_in, steady, step


def each_of(items: Any) -> Iterator[Any]:
    place = 0
    while place < len(items):
        yield items[place]
        place += 1


@inline
def unresized(container: Any, part: Any, what: str) -> Any:
    take = _whole if part is None else _first if part == 0 else _second
    return _unresized(container, take, what)


def _whole(entry: Any) -> Any:
    return entry


def _first(entry: Any) -> Any:
    return entry[0]


def _second(entry: Any) -> Any:
    return entry[1]


def _unresized(container: Any, take: Any, what: str) -> Iterator[Any]:
    size = len(entries(container))
    for entry in entries(container):
        yield take(entry)
        assert len(entries(container)) == size, (
            "BAD LENGTH",
            RuntimeError,
            what + " during iteration",
        )


def until_stopped(iterator: Any) -> Iterator[Any]:
    """Of an object that has `__next__`."""
    while True:
        try:
            item = next(iterator)
        except StopIteration:
            return
        yield item


def next_or(iterator: Any, default: Any) -> Any:
    try:
        return next(iterator)
    except StopIteration:
        return default


class Range:
    stands_for: type = range

    def __init__(self, start: int, stop: int | None = None, step: int = 1) -> None:
        assert step, ("BAD STEP", ValueError, "range() arg 3 must not be zero")
        self.start = 0 if stop is None else start
        self.stop = start if stop is None else stop + 0
        self.step = step

    def __len__(self) -> int:
        return len(range(self.start, self.stop, self.step))

    def __getitem__(self, index: int) -> int:
        assert -len(self) <= index < len(self), (
            "BAD INDEX",
            IndexError,
            "range object index out of range",
        )
        return self.start + index % len(self) * self.step

    def __contains__(self, number: int) -> bool:
        place, beyond = divmod(number - self.start, self.step)
        return 0 <= place < len(self) and not beyond

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, range) and list(self) == list(other)

    def __iter__(self) -> Iterator[int]:
        number = self.start
        for _ in each_of(self):
            yield number
            number += self.step

    def __reversed__(self) -> Any:
        return _backwards(self, len(self))


@inline
def _reversed(items: Any) -> Any:
    listed = items if hasattr(items, "index") else list(items)
    return _backwards(listed, len(listed))


def _backwards(items: Any, place: int) -> Iterator[Any]:
    while 0 < place <= len(items):
        place -= 1
        yield items[place]


def _enumerate(iterable: Any, start: int = 0) -> Iterator[Any]:
    for item in iterable:
        yield start, item
        start += 1


@inline
def _zip(first: Any, second: Any, third: Any = None) -> Any:
    pairs = _pairs(iter(first), iter(second))
    return pairs if third is None else ((a, b, c) for (a, b), c in _pairs(pairs, iter(third)))


def _pairs(first: Any, second: Any) -> Iterator[Any]:
    while (left := step(first)) and (right := step(second)):
        yield item_in(left), item_in(right)


def _map(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        yield function(item)


def _filter(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if test is None else test(item):
            yield item


STORED: list[tuple[object, object]] = [
    (steady, unresized),
    (range, Range),
    (reversed, _reversed),
    (enumerate, _enumerate),
    (zip, _zip),
    (map, _map),
    (filter, _filter),
]
