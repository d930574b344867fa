"""Functions that evaluate their first argument over a variable, as `seq(X²,X,1,9)` does.

Each takes the machine, the formula as a function of that variable, and the remaining arguments.
"""

import math
from collections.abc import Callable
from decimal import Decimal
from functools import reduce

from retrobuild_targets.ti83.emulator import costs
from retrobuild_targets.ti83.emulator.errors import CalculatorError
from retrobuild_targets.ti83.emulator.machine import VM
from retrobuild_targets.ti83.emulator.numbers import (
    INT_LIMIT,
    Real,
    add,
    divide,
    magnitude,
    multiply,
    subtract,
    to_real,
)
from retrobuild_targets.ti83.emulator.operators import each
from retrobuild_targets.ti83.emulator.values import (
    MAX_LIST,
    Value,
    as_list,
    integer,
    positive,
    real,
)

Formula = Callable[[Real], Real]

_STEP = Decimal("0.001")
_TOLERANCE = Decimal("0.00001")
_MOST_HALVINGS = 400
# Five-point Gauss-Legendre quadrature, which never evaluates the ends of an interval.
_GAUSS = [(0.0, 128 / 225)] + [
    (
        side * math.sqrt(5 + sign * 2 * math.sqrt(10 / 7)) / 3,
        (322 - sign * 13 * math.sqrt(70)) / 900,
    )
    for sign in (-1, 1)
    for side in (-1, 1)
]


def _sequence(m: VM, formula: Formula, start: Value, end: Value, step: Value = 1) -> Value:
    at, last, stride = real(start), real(end), real(step)
    if not stride or (last - at) * stride < 0:
        raise CalculatorError("INCREMENT")
    count = int(divide(subtract(last, at), stride)) + 1
    if count > MAX_LIST:
        raise CalculatorError("INVALID DIM")
    m.work(count, costs.END_FOR)
    items = []
    with m.unnested("seq("):
        for _ in range(count):
            items.append(formula(at))
            at = add(at, stride)
    return items


def _summation(m: VM, formula: Formula, start: Value, end: Value) -> Value:
    first = integer(start, -INT_LIMIT, INT_LIMIT)
    last = integer(end, first, first + 10**6, "INCREMENT")
    m.ms += (last - first + 1) * costs.END_FOR
    with m.unnested("Σ("):
        return reduce(add, map(formula, range(first, last + 1)))


def derivative(m: VM, formula: Formula, at: Value, step: Value = _STEP) -> Value:
    def slope(x: Real) -> Real:
        rise = subtract(formula(add(x, real(step))), formula(subtract(x, real(step))))
        return divide(rise, multiply(2, real(step)))

    return each(m, slope, at, costs.DIVIDE)


def _floating(formula: Formula) -> Callable[[float], float]:
    return lambda x: float(formula(to_real(x)))


def _integral(m: VM, formula: Formula, a: Value, b: Value, within: Value = _TOLERANCE) -> Value:
    f = _floating(formula)

    def area(low: float, high: float) -> float:
        half = (high - low) / 2
        return half * math.fsum(weight * f(low + half + half * node) for node, weight in _GAUSS)

    def piece(low: float, high: float) -> tuple[float, float, float, float]:
        middle = (low + high) / 2
        finer = area(low, middle) + area(middle, high)
        return abs(finer - area(low, high)), finer, low, high

    with m.unnested("fnInt("):
        pieces = [piece(float(real(a)), float(real(b)))]
        for _ in range(_MOST_HALVINGS):
            error, total = (math.fsum(part[i] for part in pieces) for i in (0, 1))
            if error <= max(min(positive(within), 1e-10), abs(total) * 1e-12):
                break
            pieces.sort()
            *_, low, high = pieces.pop()
            pieces += piece(low, (low + high) / 2), piece((low + high) / 2, high)
    if error > max(positive(within), abs(total) * 1e-12):
        raise CalculatorError("TOL NOT MET")
    return to_real(total)


def _extremum(sign: int) -> Callable[..., Value]:
    def call(m: VM, formula: Formula, a: Value, b: Value, within: Value = _TOLERANCE) -> Value:
        f, low, high = _floating(formula), float(real(a)), float(real(b))
        if low >= high:
            raise CalculatorError("BOUND")
        for _ in range(_MOST_HALVINGS):
            if high - low < positive(within):
                return to_real((low + high) / 2)
            inset = (high - low) * 0.382
            if sign * f(low + inset) < sign * f(high - inset):
                high -= inset
            else:
                low += inset
        raise CalculatorError("TOL NOT MET")

    return call


def _solve(m: VM, formula: Formula, guess: Value, bounds: Value | None = None) -> Value:
    limits = [-1e99, 1e99] if bounds is None else [float(end) for end in as_list(bounds)]
    if len(limits) != 2 or limits[0] >= limits[1]:
        raise CalculatorError("BOUND")
    start = real(guess[0] if isinstance(guess, list) else guess)
    if not limits[0] <= start <= limits[1]:
        raise CalculatorError("BAD GUESS")

    def sign(x: Real) -> int | None:
        y = _defined(formula, x)
        return None if y is None else (y > 0) - (y < 0)

    first = sign(start)
    if first is None:
        raise CalculatorError("BAD GUESS")
    if not first:
        return start
    reach = max(abs(float(start)), 1) / 1000
    while reach < 1e100:
        for side in (1, -1):
            probe = to_real(min(max(float(start) + side * reach, limits[0]), limits[1]))
            if sign(probe) not in (first, None):
                return _bisect(formula, start, probe, first)
        reach *= 1.3 if reach < 1e6 else 10
    raise CalculatorError("NO SIGN CHNG")


def _defined(formula: Formula, x: Real) -> Real | None:
    try:
        return formula(x)
    except CalculatorError as error:
        if error.kind not in ("DOMAIN", "DIVIDE BY 0", "NONREAL ANS", "OVERFLOW"):
            raise
        return None


def _bisect(formula: Formula, inner: Real, outer: Real, sign: int) -> Real:
    singularity = CalculatorError("SINGULARTY")  # as the calculator spells it
    largest = max(magnitude(formula(inner)), magnitude(formula(outer)))
    if inner * outer < 0 and _defined(formula, 0) == 0:
        return 0
    while (middle := to_real((Decimal(inner) + outer) / 2)) not in (inner, outer):
        if (height := _defined(formula, middle)) is None:
            raise singularity
        inner, outer = (middle, outer) if height * sign > 0 else (inner, middle)
    best = min(outer, inner, key=lambda x: magnitude(formula(x)))
    if magnitude(formula(best)) > largest:
        raise singularity
    return best


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "seq(": _sequence,
    "Σ(": _summation,
    "nDeriv(": derivative,
    "fnInt(": _integral,
    "fMin(": _extremum(1),
    "fMax(": _extremum(-1),
    "solve(": _solve,
}
