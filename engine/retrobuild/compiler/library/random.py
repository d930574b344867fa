"""`random`. It makes the draws that CPython would, if its `random()` were the calculator's."""

import math
from collections.abc import Sequence
from typing import Any, TypeVar

from retrobuild.api import chance
from retrobuild.api.chance import shuffle
from retrobuild.api.directives import inline
from retrobuild.compiler.library.float_unit import float_random
from retrobuild.compiler.library.internals import may_be_float

__all__ = [
    "choice",
    "choices",
    "gauss",
    "randint",
    "random",
    "randrange",
    "sample",
    "seed",
    "shuffle",
    "uniform",
]

T = TypeVar("T")

# `gauss` makes two numbers at a time.
_has_spare = False
_spare = 0.0


def seed(a: int | None = None) -> None:
    """The checker handles this itself, since it depends on whether the build has a seed."""
    chance.seed(a or 0)


@inline
def restart(number: int) -> None:
    global _has_spare
    _has_spare = False
    chance.seed(number)


@inline
def random() -> float:
    return float_random()


@inline
def uniform(a: float, b: float) -> float:
    return a + (b - a) * random()


def gauss(mu: float = 0.0, sigma: float = 1.0) -> float:
    global _has_spare, _spare
    deviation = _spare
    if not _has_spare:
        angle = random() * math.tau
        radius = math.sqrt(-2.0 * math.log(1.0 - random()))
        deviation, _spare = math.cos(angle) * radius, math.sin(angle) * radius
    _has_spare = not _has_spare
    return mu + deviation * sigma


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
def choices(
    population: Sequence[T], weights: Any = None, *, cum_weights: Any = None, k: int = 1
) -> list[T]:
    if weights is None and cum_weights is None:
        return [choice(population) for _ in range(k)]
    assert weights is None or cum_weights is None, "BAD WEIGHTS"
    ends = list(cum_weights) if weights is None else _running_totals(list(weights))
    assert len(ends) == len(population), (
        "BAD LENGTH",
        ValueError,
        "The number of weights does not match the population",
    )
    return [population[_weighted_place(ends)] for _ in range(k)]


def _running_totals(shares: Any) -> Any:
    for place in range(1, len(shares)):
        shares[place] += shares[place - 1]
    return shares


def _weighted_place(ends: Any) -> int:
    total, place = ends[-1], 0
    assert total > 0, ("EMPTY RANGE", ValueError, "Total of weights must be greater than zero")
    drawn = random() * total if may_be_float(total) else chance.randint(0, total - 1)
    while place < len(ends) - 1 and drawn >= ends[place]:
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
