"""Random numbers. Every target uses the calculator's generator, so a seed means the same on all."""

from collections.abc import Sequence
from typing import TypeVar

from retrobuild.api.context import machine
from retrobuild.api.directives import inline, primitive

T = TypeVar("T")


@primitive
def randint(low: int, high: int) -> int:
    """A random number from `low` to `high`, both included. `low` may not exceed `high`."""
    return machine().randint(low, high)


@primitive
def seed(number: int) -> None:
    """Fix the random numbers from here on, given a number from 0 up."""
    machine().seed(number)


@inline
def choice(items: Sequence[T]) -> T:
    """A random item of a list, tuple or string, which may not be empty."""
    return items[randint(0, len(items) - 1)]


@inline
def shuffle(items: list[T]) -> None:
    """Put a list in random order."""
    for last in range(len(items) - 1, 0, -1):
        other = randint(0, last)
        items[last], items[other] = items[other], items[last]
