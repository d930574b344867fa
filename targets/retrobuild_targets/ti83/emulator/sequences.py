"""The sequences u, v and w, whose terms may be defined by the two before them."""

from retrobuild_targets.ti83.emulator import costs, variables
from retrobuild_targets.ti83.emulator.errors import CalculatorError, Unsupported
from retrobuild_targets.ti83.emulator.machine import VM, Terms
from retrobuild_targets.ti83.emulator.memory import SEQUENCES
from retrobuild_targets.ti83.emulator.numbers import INT_LIMIT, Real
from retrobuild_targets.ti83.emulator.values import (
    MAX_LIST,
    Value,
    dimension,
    integer,
    real,
    string_of,
)

_MOST_TERMS = 100_000
_FIRST_TERMS = dict(zip(SEQUENCES, ("u(𝑛Min)", "v(𝑛Min)", "w(𝑛Min)")))
_TOKENS = frozenset(string_of("".join(SEQUENCES)))


def call(m: VM, name: str, start: Value, end: Value | None = None, step: Value = 1) -> Value:
    """`u(5)` is a term, and `u({1,3})` and `u(1,9,2)` are lists of them."""
    if m.terms is not None:  # in a sequence's own formula
        if real(m.memory.reals["𝑛"]) - real(start) not in (1, 2):
            raise CalculatorError("INVALID", "a sequence can look back by one or two terms")
        return _term(m, name, int(real(start)), m.terms)
    known: Terms = {}
    if end is not None:
        first, last, stride = (integer(value, 0, INT_LIMIT) for value in (start, end, step))
        if not stride or last < first:
            raise CalculatorError("INCREMENT")
        places = range(first, last + 1, stride)
        dimension(len(places), MAX_LIST)
        start = list(places)
    if not isinstance(start, list):
        return term(m, name, start, known)
    m.work(len(start))
    return [term(m, name, n, known) for n in start]


def term(m: VM, name: str, place: Value, known: Terms) -> Real:
    """Works upwards from the first term, so that each finds those before it in `known`."""
    first = int(m.memory.reals["𝑛Min"])
    n = integer(place, first, INT_LIMIT)
    if not _TOKENS.isdisjoint(m.memory.equations.get(name, "")) and (name, n - 1) not in known:
        if n - first > _MOST_TERMS:
            raise Unsupported(name + "(", f"at most {_MOST_TERMS:,} terms are worked out")
        for earlier in range(first, n):
            _term(m, name, earlier, known)
    return _term(m, name, n, known)


def _term(m: VM, name: str, n: int, known: Terms) -> Real:
    given = m.memory.lists.get(_FIRST_TERMS[name], [])[::-1]  # they are listed latest first
    offset = n - int(m.memory.reals["𝑛Min"])
    if offset < 0:
        raise CalculatorError("INVALID", f"{_FIRST_TERMS[name]} holds too few first terms")
    if offset < len(given):
        return given[offset]
    if (name, n) not in known:
        m.ms += costs.CALL
        outer, m.terms = m.terms, known
        try:
            with m.borrowed("𝑛") as reals:
                reals["𝑛"] = n
                known[name, n] = real(variables.evaluate_equation(m, name))
        finally:
            m.terms = outer
    return known[name, n]
