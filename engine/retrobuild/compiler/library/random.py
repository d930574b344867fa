"""`random`. It makes the draws that CPython would, if its `random()` were the calculator's."""

from collections.abc import Sequence
from typing import TypeVar

from retrobuild.api import chance
from retrobuild.api.chance import shuffle
from retrobuild.api.directives import inline

__all__ = ["choice", "choices", "randint", "randrange", "sample", "seed", "shuffle"]

T = TypeVar("T")


def seed(a: int | None = None) -> None:
    """The checker handles this itself, since it depends on whether the build has a seed."""
    chance.seed(a or 0)


@inline
def randint(a: int, b: int) -> int:
    assert a <= b, ("EMPTY RANGE", ValueError, "empty range")
    return chance.randint(a, b)


@inline
def randrange(start: int, stop: int | None = None, step: int | None = None) -> int:
    if stop is None:
        assert step is None, "BAD STEP"
        return _below(start)
    if step is None:
        return randint(start, stop - 1)
    return start + step * _below(len(range(start, stop, step)))


@inline
def choice(seq: Sequence[T]) -> T:
    assert len(seq), ("EMPTY RANGE", IndexError, "Cannot choose from an empty sequence")
    return seq[chance.randint(0, len(seq) - 1)]


@inline
def choices(population: Sequence[T], weights: object = None, *, k: int = 1) -> list[T]:
    if weights is None:
        return [choice(population) for _ in range(k)]
    return _by_weight(population, weights, k)  # type: ignore[arg-type]


@inline
def _by_weight(population: Sequence[T], weights: Sequence[T], k: int) -> list[T]:
    shares: list[int] = list(weights)  # type: ignore[arg-type]
    assert len(shares) == len(population), "BAD LENGTH"
    return [population[_weighted_place(shares)] for _ in range(k)]


def _weighted_place(shares: list[int]) -> int:
    left, place = _below(sum(shares)), 0
    while left >= shares[place]:
        left -= shares[place]
        place += 1
    return place


@inline
def sample(population: Sequence[T], k: int) -> list[T]:
    """CPython deals from a pool if that is smaller than a set of k would be, or else redraws."""
    size = len(population)
    assert 0 <= k <= size, (
        "BAD SAMPLE",
        ValueError,
        "Sample larger than population or is negative",
    )
    largest_pool = 21 if k <= 5 else 85 if k <= 21 else 277 if k <= 85 else 1045
    pool = list(range(min(size, largest_pool) if size <= largest_pool else 0))
    places = [-1] * k
    for drawn in range(k):
        if size <= largest_pool:
            place = chance.randint(0, size - drawn - 1)
            places[drawn], pool[place] = pool[place], pool[size - drawn - 1]
        else:
            while (place := chance.randint(0, size - 1)) in places:
                pass
            places[drawn] = place
    return [population[place] for place in places]


@inline
def _below(count: int) -> int:
    assert count > 0, ("EMPTY RANGE", ValueError, "empty range")
    return chance.randint(0, count - 1)
