"""Functions of matrices."""

from retrobuild_targets.ti83.emulator import algebra, costs
from retrobuild_targets.ti83.emulator.machine import VM
from retrobuild_targets.ti83.emulator.numbers import add, multiply
from retrobuild_targets.ti83.emulator.signature import Function
from retrobuild_targets.ti83.emulator.values import (
    MAX_MATRIX,
    Matrix,
    Value,
    as_matrix,
    dimension,
    index,
    real,
)


def _identity(m: VM, size: Value) -> Value:
    side = dimension(size, MAX_MATRIX)
    m.work(side * side)
    return algebra.identity(side)


def _editable(m: VM, value: Value, *rows: Value) -> tuple[Matrix, list[int]]:
    matrix = as_matrix(value).copy()
    height, width = matrix.shape
    m.work(height * width)
    m.ms += width * (costs.MULTIPLY + costs.ADD)
    return matrix, [index(row, height) for row in rows]


def _swap_rows(m: VM, value: Value, first: Value, second: Value) -> Value:
    matrix, (a, b) = _editable(m, value, first, second)
    matrix.rows[a], matrix.rows[b] = matrix.rows[b], matrix.rows[a]
    return matrix


def _scale_row(m: VM, factor: Value, value: Value, row: Value) -> Value:
    matrix, (at,) = _editable(m, value, row)
    matrix.rows[at] = [multiply(real(factor), cell) for cell in matrix.rows[at]]
    return matrix


def _add_row(m: VM, factor: Value, value: Value, source: Value, target: Value) -> Value:
    matrix, (a, b) = _editable(m, value, source, target)
    scaled = [multiply(real(factor), cell) for cell in matrix.rows[a]]
    matrix.rows[b] = list(map(add, scaled, matrix.rows[b]))
    return matrix


FUNCTIONS: dict[str, Function[Value]] = {
    "det(": Function(lambda m, value: algebra.determinant(m, as_matrix(value))),
    "identity(": Function(_identity),
    "ref(": Function(lambda m, value: algebra.echelon(m, as_matrix(value), reduced=False)),
    "rref(": Function(lambda m, value: algebra.echelon(m, as_matrix(value), reduced=True)),
    "rowSwap(": Function(_swap_rows),
    "row+(": Function(lambda m, value, source, target: _add_row(m, 1, value, source, target)),
    "*row(": Function(_scale_row),
    "*row+(": Function(_add_row),
}
