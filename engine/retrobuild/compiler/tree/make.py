"""Short ways to build common expressions. A condition that is settled is `TRUE` or `FALSE`."""

from collections.abc import Iterable, Sequence
from functools import reduce

from retrobuild.compiler import ir, tree
from retrobuild.compiler.ir.make import COMPARE, OPPOSITE
from retrobuild.compiler.tree import Expression, types
from retrobuild.compiler.tree.operators import COMPARISONS, Arithmetic, Comparison, Operator
from retrobuild.compiler.tree.types import Type

TRUE: Expression = tree.Constant(types.BOOL, 1)
FALSE: Expression = tree.Constant(types.BOOL, 0)
ZERO: Expression = tree.Constant(types.INT, 0)
ONE: Expression = tree.Constant(types.INT, 1)
NONE: Expression = tree.Blank(types.NONE)


def operation(operator: Operator, type: Type, *operands: Expression) -> Expression:
    return tree.Operation(type, operator, operands)


def operator_of(expression: Expression) -> Operator | None:
    expression = unconverted(expression)
    return expression.operator if isinstance(expression, tree.Operation) else None


def read(variable: tree.Variable) -> Expression:
    return tree.Read(variable.type, variable)


def convert(value: Expression, type: Type) -> Expression:
    return value if value.type is type else tree.Convert(type, value)


def unconverted(value: Expression) -> Expression:
    while isinstance(value, tree.Convert):
        value = value.value
    return value


def choose(condition: Expression, then: Expression, otherwise: Expression) -> Expression:
    if condition in (TRUE, FALSE):
        return then if condition is TRUE else otherwise
    return tree.Choose(then.type, condition, then, otherwise)


# Numbers


def number(value: int) -> Expression:
    return tree.Constant(types.INT, value)


def number_in(expression: Expression) -> int | None:
    """Its value, if it is a constant."""
    constant = unconverted(expression)
    is_number = isinstance(constant, tree.Constant) and isinstance(constant.value, int)
    return int(constant.value) if isinstance(constant, tree.Constant) and is_number else None


def bounds(expression: Expression) -> ir.Int:
    """What a glance shows of a number. The real range analysis works on the IR."""
    inner = unconverted(expression)
    if (value := number_in(inner)) is not None:
        return ir.Int(value, value)
    match inner.type:
        case types.EnumType(numbers=numbers):
            return ir.Int(min(numbers.values(), default=0), max(numbers.values(), default=0))
        case types.IntType(bounds=declared) if operator_of(inner) in ("len", "abs"):
            return ir.Int(0, declared.high)
        case types.IntType():
            return inner.type.bounds
    return ir.BOOL


def arithmetic(
    symbol: Arithmetic, left: Expression, right: Expression, type: Type = types.INT
) -> Expression:
    return operation(symbol, type, left, right)


# Conditions


def truth(value: object) -> Expression:
    return TRUE if value else FALSE


def compare(symbol: Comparison, left: Expression, right: Expression) -> Expression:
    first, second = number_in(left), number_in(right)
    if first is not None and second is not None:
        return truth(COMPARE[symbol](first, second))
    return operation(symbol, types.BOOL, left, right)


def negate(condition: Expression) -> Expression:
    match condition:
        case tree.Constant(value=value):
            return truth(not value)
        case tree.Operation(operator=symbol, operands=operands) if symbol in COMPARISONS:
            return operation(OPPOSITE[symbol], types.BOOL, *operands)  # type: ignore[index]
    return operation("not", types.BOOL, condition)


def both(left: Expression, right: Expression) -> Expression:
    if left in (TRUE, FALSE):
        return right if left is TRUE else FALSE
    return left if right is TRUE else operation("and", types.BOOL, left, right)


def either(left: Expression, right: Expression) -> Expression:
    if left in (TRUE, FALSE):
        return TRUE if left is TRUE else right
    return left if right is FALSE else operation("or", types.BOOL, left, right)


def all_of(conditions: Iterable[Expression]) -> Expression:
    return reduce(both, conditions, TRUE)


def any_of(conditions: Iterable[Expression]) -> Expression:
    return reduce(either, conditions, FALSE)


# Values that may be None


def some(value: Expression, type: types.OptionalType) -> Expression:
    return operation("some", type, value)


def has_value(value: Expression) -> Expression:
    if not isinstance(value.type, types.OptionalType):
        return truth(value.type != types.NONE)
    if isinstance(unconverted(value), tree.Blank):
        return FALSE
    return TRUE if operator_of(value) == "some" else operation("has_value", types.BOOL, value)


def content(value: Expression) -> Expression:
    """What it is if it is not None."""
    if not isinstance(value.type, types.OptionalType):
        return value
    if isinstance(value, tree.Operation) and value.operator == "some":
        return value.operands[0]
    return operation("content", value.type.inner, value)


# Sequences


def pack(items: Sequence[Expression], cls: type | None = None) -> Expression:
    return tree.Pack(types.TupleType(tuple(item.type for item in items), cls), tuple(items))


def unpack(whole: Expression) -> list[Expression]:
    assert isinstance(whole.type, types.Product)
    if isinstance(packed := unconverted(whole), tree.Pack):
        return list(map(convert, packed.items, whole.type.items))
    return [tree.Part(type, whole, place) for place, type in enumerate(whole.type.items)]


def length(sequence: Expression) -> Expression:
    match unconverted(sequence):
        case tree.Constant(value=str(text)):
            return number(len(text))
    return operation("len", types.INT, sequence)
