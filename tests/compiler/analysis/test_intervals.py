"""Interval arithmetic against CPython, for every pair of small intervals."""

from itertools import combinations_with_replacement, product

import pytest

from retrobuild.compiler.analysis import intervals
from retrobuild.compiler.ir import make

SMALL = list(combinations_with_replacement((-9, -4, -1, 0, 1, 2, 3, 8), 2))


def members(interval):
    return range(interval[0], interval[1] + 1)


def spanned(values):
    return (min(values), max(values)) if values else None


@pytest.mark.parametrize("symbol", make.BINARY)
def test_binary_covers_every_result(symbol):
    for left, right in product(SMALL, SMALL):
        pairs = product(members(left), members(right))
        actual = spanned([make.BINARY[symbol](a, b) for a, b in pairs if make.can_fold(symbol, b)])
        found = intervals.binary(symbol, left, right)
        if actual and symbol in ("%", "&", "|", "^"):
            assert intervals.within(actual, found), (left, right)
        elif actual:
            assert found == actual, (left, right)


@pytest.mark.parametrize("symbol", make.COMPARE)
def test_comparisons_are_exact(symbol):
    holds = make.COMPARE[symbol]
    for left, right in product(SMALL, SMALL):
        pairs = list(product(members(left), members(right)))
        assert intervals.compare(symbol, left, right) == spanned([holds(a, b) for a, b in pairs])
        kept = spanned([a for a, b in pairs if holds(a, b)])
        assert intervals.satisfying(symbol, left, right) == kept


@pytest.mark.parametrize("step", [1, 3, -1, -2])
def test_ranges(step):
    for start, stop in product(SMALL, SMALL):
        ranges = [range(a, b, step) for a, b in product(members(start), members(stop))]
        assert intervals.trips(start, stop, step) == spanned([len(it) for it in ranges])
        if items := spanned([item for it in ranges for item in it]):
            assert intervals.within(items, intervals.counter(start, stop, step))


def test_digits():
    for number in combinations_with_replacement((-100, -10, -9, -1, 0, 9, 10, 100), 2):
        assert intervals.digits(number) == spanned([len(str(n)) for n in members(number)])
