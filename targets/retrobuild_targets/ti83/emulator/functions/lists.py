"""Functions of whole lists."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from itertools import accumulate

from retrobuild_targets.ti83.emulator import costs
from retrobuild_targets.ti83.emulator.errors import CalculatorError
from retrobuild_targets.ti83.emulator.machine import VM
from retrobuild_targets.ti83.emulator.numbers import (
    INT_LIMIT,
    Real,
    add,
    multiply,
    subtract,
    to_real,
)
from retrobuild_targets.ti83.emulator.operators import Scalar, pairwise
from retrobuild_targets.ti83.emulator.samples import Sample
from retrobuild_targets.ti83.emulator.signature import Function
from retrobuild_targets.ti83.emulator.values import (
    MAX_LIST,
    MAX_MATRIX,
    Matrix,
    Value,
    as_list,
    as_matrix,
    dimension,
    integer,
)


def _dim(m: VM, value: Value) -> Value:
    return list(value.shape) if isinstance(value, Matrix) else len(as_list(value))


def _fold(function: Scalar, cost: float) -> Function[Value]:
    def call(m: VM, value: Value, start: Value = 1, end: Value | None = None) -> Value:
        items = as_list(value)
        first = integer(start, 1, INT_LIMIT)
        last = len(items) if end is None else integer(end, 1, INT_LIMIT)
        if not first <= last <= len(items):
            raise CalculatorError("INVALID DIM")
        m.ms += (last - first + 1) * cost
        return reduce(function, items[first - 1 : last])

    return Function(call)


def _extreme(choose: Callable[..., Real]) -> Function[Value]:
    def call(m: VM, a: Value, b: Value | None = None) -> Value:
        if b is not None:
            return pairwise(m, choose, a, b, costs.COMPARE)
        items = as_list(a)
        m.ms += len(items) * costs.ELEMENT
        return choose(items)

    return Function(call, costs.COMPARE)


def _augment(m: VM, a: Value, b: Value) -> Value:
    if isinstance(a, Matrix):
        other = as_matrix(b)
        if a.shape[0] != other.shape[0]:
            raise CalculatorError("DIM MISMATCH")
        width = a.shape[1] + other.shape[1]
        m.work(a.shape[0] * dimension(width, MAX_MATRIX))
        return Matrix([left + right for left, right in zip(a.rows, other.rows)])
    joined = as_list(a) + as_list(b)
    m.work(dimension(len(joined), MAX_LIST))
    return joined


def _running_sum(m: VM, value: Value) -> Value:
    if isinstance(value, Matrix):
        m.work(value.shape[0] * value.shape[1], costs.ADD)
        return Matrix(list(accumulate(value.rows, lambda a, b: list(map(add, a, b)))))
    items = as_list(value)
    m.work(len(items), costs.ADD)
    return list(accumulate(items, add))


def _differences(m: VM, value: Value) -> Value:
    items = as_list(value)
    if len(items) < 2:
        raise CalculatorError("INVALID DIM")
    m.work(len(items), costs.ADD)
    return list(map(subtract, items[1:], items))


def _statistic(measure: Callable[[Sample], Fraction]) -> Function[Value]:
    def call(m: VM, value: Value, frequencies: Value | None = None) -> Value:
        items = as_list(value)
        m.work(len(items), costs.DIVIDE)
        return to_real(
            measure(Sample(items, None if frequencies is None else as_list(frequencies)))
        )

    return Function(call)


FUNCTIONS: dict[str, Function[Value]] = {
    "dim(": Function(_dim, costs.ROUNDING),
    "sum(": _fold(add, costs.ADD),
    "prod(": _fold(multiply, costs.COMPARE),
    "min(": _extreme(min),
    "max(": _extreme(max),
    "augment(": Function(_augment),
    "cumSum(": Function(_running_sum),
    "ΔList(": Function(_differences),
    "mean(": _statistic(Sample.mean),
    "median(": _statistic(Sample.median),
    "variance(": _statistic(Sample.variance),
    "stdDev(": _statistic(Sample.deviation),
}
