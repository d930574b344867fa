"""`itertools`. A generator with one `yield` is inlined in the loop that takes its items."""

from collections.abc import Iterator
from types import GeneratorType
from typing import Any

from retrobuild.api.directives import inline
from retrobuild.compiler.library.internals import is_constant, item_in, step

__all__ = [
    *("accumulate", "chain", "combinations", "combinations_with_replacement", "compress", "count"),
    *("cycle", "dropwhile", "filterfalse", "from_iterable", "groupby", "islice", "pairwise"),
    *("permutations", "product", "repeat", "starmap", "takewhile", "zip_longest"),
]

# Without end


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


@inline
def cycle(iterable: Any, /) -> Any:
    return _noting(iterable) if isinstance(iterable, GeneratorType) else _cycle(list(iterable))


def _noting(source: Any) -> Iterator[Any]:
    items = []
    for item in source:
        items.append(item)
        yield item
    yield from _cycle(items)


def _cycle(items: Any) -> Iterator[Any]:
    while items:
        yield from items


def repeat(object: Any, times: Any = None) -> Iterator[Any]:
    done = 0
    while times is None or done < times:
        yield object
        done += times is not None


# One item at a time


def accumulate(iterable: Any, func: Any = None) -> Iterator[Any]:
    latest: list[Any] = []
    for item in iterable:
        if not latest:
            latest.append(item)
        else:
            latest[0] = latest[0] + item if func is None else func(latest[0], item)
        yield latest[0]


@inline
def chain(first: Any = (), second: Any = None, *others: Any) -> Any:
    if second is None:
        return iter(first)
    return _both(iter(first), chain(second, *others) if others else iter(second))


def _both(first: Any, second: Any) -> Iterator[Any]:
    yield from first
    yield from second


def from_iterable(iterables: Any, /) -> Iterator[Any]:
    for each in iterables:
        yield from each


@inline
def compress(data: Any, selectors: Any) -> Any:
    return (item for item, is_kept in zip(data, selectors) if is_kept)


def dropwhile(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    is_dropping = True
    for item in iterable:
        is_dropping = is_dropping and bool(predicate(item))
        if not is_dropping:
            yield item


def takewhile(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def filterfalse(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    for item in iterable:
        if not (item if predicate is None else predicate(item)):
            yield item


@inline
def islice(iterable: Any, first: Any, *others: Any) -> Any:
    if not others:
        return _islice(iter(iterable), 0, first, 1)
    return _islice(iter(iterable), first or 0, others[0], (others[1] or 1) if others[1:] else 1)


def _islice(items: Any, start: int, stop: Any, stride: int) -> Iterator[Any]:
    assert start >= 0 and stride > 0 and (stop is None or stop >= 0), ("BAD INDEX", ValueError)
    place = 0
    while (stop is None or place < max(start, stop)) and (stepped := step(items)):
        place += 1
        if place > start and (place - 1 - start) % stride == 0:
            yield item_in(stepped)


def pairwise(iterable: Any, /) -> Iterator[Any]:
    latest: list[Any] = []
    for item in iterable:
        latest.append(item)
        if len(latest) == 2:
            yield latest.pop(0), item


def starmap(function: Any, iterable: Any, /) -> Iterator[Any]:
    for arguments in iterable:
        yield function(*arguments)


def groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    """Each group is read whole before it is given out."""
    items, start = [(it if key is None else key(it), it) for it in iterable], 0
    while start < len(items):
        end = start + 1
        while end < len(items) and items[end][0] == items[start][0]:
            end += 1
        yield items[start][0], iter([it for _, it in items[start:end]])
        start = end


@inline
def zip_longest(first: Any, second: Any, /, *, fillvalue: Any = None) -> Any:
    return _zip_longest(iter(first), iter(second), fillvalue)


def _zip_longest(first: Any, second: Any, fill: Any) -> Iterator[Any]:
    while True:
        left, right = step(first), step(second)
        if not (left or right):
            return
        yield item_in(left) if left else fill, item_in(right) if right else fill


# Arrangements


@inline
def product(first: Any, *others: Any, repeat: int = 1) -> Any:
    if not others:
        return _arranged(list(first), repeat, _next_word)
    assert repeat == 1, "BAD LENGTH"
    rest = list(product(*others))
    return _prefixed(list(first), rest)


def _prefixed(items: Any, rows: Any) -> Iterator[Any]:
    for item in items:
        for row in rows:
            yield (item,) + row


@inline
def combinations(iterable: Any, r: int) -> Any:
    return _arranged(list(iterable), r, _next_combination)


@inline
def combinations_with_replacement(iterable: Any, r: int) -> Any:
    return _arranged(list(iterable), r, _next_multiset)


@inline
def permutations(iterable: Any, r: Any = None) -> Any:
    items = list(iterable)
    return _arranged(items, len(items) if r is None else r, _next_permutation)


@inline
def _arranged(items: Any, size: int, allows: Any) -> Any:
    """A tuple of a small constant size is a plain row, which needs no list."""
    assert size >= 0, ("BAD LENGTH", ValueError, "r must be non-negative")
    is_row = is_constant(size) and 1 <= size <= 3
    make = (_single if size == 1 else _pair if size == 2 else _triple) if is_row else _any_row
    return _search(items, size, allows, make)


def _search(items: Any, size: int, allows: Any, make: Any) -> Iterator[Any]:
    """Backtracks through the positions in order. `allows` says which may follow those so far."""
    chosen: list[int] = []
    place = 0
    while True:
        is_whole = len(chosen) == size
        if is_whole:
            yield make(items, chosen)
        if is_whole or place == len(items):
            if not chosen:
                return
            place = chosen.pop() + 1
        elif allows(chosen, place):
            chosen.append(place)
            place = 0
        else:
            place += 1


def _next_word(chosen: list[int], place: int) -> bool:
    return True


def _next_permutation(chosen: list[int], place: int) -> bool:
    return place not in chosen


def _next_combination(chosen: list[int], place: int) -> bool:
    return not chosen or place > chosen[-1]


def _next_multiset(chosen: list[int], place: int) -> bool:
    return not chosen or place >= chosen[-1]


def _single(items: Any, chosen: list[int]) -> Any:
    return (items[chosen[0]],)


def _pair(items: Any, chosen: list[int]) -> Any:
    return items[chosen[0]], items[chosen[1]]


def _triple(items: Any, chosen: list[int]) -> Any:
    return items[chosen[0]], items[chosen[1]], items[chosen[2]]


def _any_row(items: Any, chosen: list[int]) -> Any:
    return tuple(items[place] for place in chosen)
