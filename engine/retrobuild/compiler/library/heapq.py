"""`heapq`. A program may print its heap, so each item ends up where CPython would put it."""

from typing import Any

from retrobuild.api.directives import inline

__all__ = ["heapify", "heappop", "heappush", "nlargest", "nsmallest"]


def heappush(heap: Any, item: Any, /) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


def heappop(heap: Any, /) -> Any:
    assert heap, ("BAD INDEX", IndexError, "index out of range")
    least, heap[0] = heap[0], heap[-1]
    del heap[-1]
    if heap:
        _sink(heap, 0)
    return least


def heapify(heap: Any, /) -> None:
    for place in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, place)


def _rise(heap: Any, place: int, top: int) -> None:
    while place > top and heap[place] < heap[parent := (place - 1) // 2]:
        heap[place], heap[parent] = heap[parent], heap[place]
        place = parent


def _sink(heap: Any, top: int) -> None:
    """All the way down, and then back up, which takes fewer comparisons."""
    place = top
    while place < len(heap) // 2:
        child = 2 * place + 1
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[place], heap[child] = heap[child], heap[place]
        place = child
    _rise(heap, place, top)


@inline
def nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[: max(n, 0)]


@inline
def nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]
