"""Matrix arithmetic. Elimination works on exact fractions, and rounds only its results."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from retrobuild_targets.ti83.emulator import costs
from retrobuild_targets.ti83.emulator.errors import CalculatorError
from retrobuild_targets.ti83.emulator.machine import VM
from retrobuild_targets.ti83.emulator.numbers import Real, add, multiply, to_real
from retrobuild_targets.ti83.emulator.values import Matrix

Exact = list[list[Fraction]]


def require_same_shape(a: Matrix, b: Matrix) -> None:
    if a.shape != b.shape:
        raise CalculatorError("DIM MISMATCH")


def _side(matrix: Matrix) -> int:
    height, width = matrix.shape
    if height != width:
        raise CalculatorError("INVALID DIM")
    return height


def identity(size: int) -> Matrix:
    return Matrix([[int(row == column) for column in range(size)] for row in range(size)])


def combine(m: VM, function: Callable[[Real, Real], Real], a: Matrix, b: Matrix) -> Matrix:
    require_same_shape(a, b)
    m.work(math.prod(a.shape), costs.ADD)
    return Matrix([list(map(function, *rows)) for rows in zip(a.rows, b.rows)])


def transpose(m: VM, matrix: Matrix) -> Matrix:
    m.work(math.prod(matrix.shape))
    return Matrix([list(column) for column in zip(*matrix.rows)])


def product(m: VM, a: Matrix, b: Matrix) -> Matrix:
    if a.shape[1] != b.shape[0]:
        raise CalculatorError("DIM MISMATCH")
    m.work(a.shape[0] * b.shape[1], a.shape[1] * (costs.MULTIPLY + costs.ADD))
    columns = list(zip(*b.rows))
    return Matrix([[reduce(add, map(multiply, row, c)) for c in columns] for row in a.rows])


def power(m: VM, matrix: Matrix, exponent: int) -> Matrix:
    result = identity(_side(matrix))
    for _ in range(exponent):
        result = product(m, result, matrix)
    return result


def eliminate(rows: Exact, reduced: bool) -> Fraction:
    """Bring rows to echelon form in place. Returns the determinant of their leading square."""
    determinant = Fraction(1)
    top = 0
    for column in range(len(rows[0])):
        if top == len(rows):
            break
        best = top + max(enumerate(rows[top:]), key=lambda item: abs(item[1][column]))[0]
        pivot = rows[best][column]
        determinant *= pivot if best == top else -pivot
        if not pivot:
            continue
        rows[best], rows[top] = rows[top], [cell / pivot for cell in rows[best]]
        for other in range(0 if reduced else top + 1, len(rows)):
            if other != top and (factor := rows[other][column]):
                rows[other] = [a - factor * b for a, b in zip(rows[other], rows[top])]
        top += 1
    return determinant


def _exact(m: VM, matrix: Matrix) -> Exact:
    m.work(math.prod(matrix.shape), matrix.shape[0] * costs.DIVIDE)
    return [[Fraction(cell) for cell in row] for row in matrix.rows]


def determinant(m: VM, matrix: Matrix) -> Real:
    _side(matrix)
    return to_real(eliminate(_exact(m, matrix), reduced=False))


def echelon(m: VM, matrix: Matrix, reduced: bool) -> Matrix:
    if matrix.shape[0] > matrix.shape[1]:
        raise CalculatorError("INVALID DIM")
    rows = _exact(m, matrix)
    eliminate(rows, reduced)
    return Matrix([[to_real(cell) for cell in row] for row in rows])


def inverse(m: VM, matrix: Matrix) -> Matrix:
    size = _side(matrix)
    rows = _exact(m, Matrix([a + b for a, b in zip(matrix.rows, identity(size).rows)]))
    if not eliminate(rows, reduced=True):
        raise CalculatorError("SINGULAR MAT")
    return Matrix([[to_real(cell) for cell in row[size:]] for row in rows])
