"""`bisect`. Its `bisect` and `insort` are other names for the `_right` ones."""

from typing import Any

from retrobuild.api.directives import inline

__all__ = ["bisect_left", "bisect_right", "insort_left", "insort_right"]


@inline
def bisect_left(a: Any, x: Any) -> int:
    return _first_where(a, x, lambda item, sought: not item < sought)


@inline
def bisect_right(a: Any, x: Any) -> int:
    return _first_where(a, x, lambda item, sought: sought < item)


@inline
def insort_left(a: Any, x: Any) -> None:
    a.insert(bisect_left(a, x), x)


@inline
def insort_right(a: Any, x: Any) -> None:
    a.insert(bisect_right(a, x), x)


def _first_where(items: Any, sought: Any, holds: Any) -> int:
    low, high = 0, len(items)
    while low < high:
        middle = low + (high - low) // 2
        if holds(items[middle], sought):
            high = middle
        else:
            low = middle + 1
    return low
