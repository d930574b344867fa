"""Equality, order and identity."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

from retrobuild.compiler import tree
from retrobuild.compiler.check.core import unification
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    Iterator,
    Known,
    Operand,
    Value,
    all_plain,
    is_none,
)
from retrobuild.compiler.check.definitions.classes import ORDER_METHODS, TEXT_METHODS
from retrobuild.compiler.check.operations import (
    constants,
    conversions,
    iteration,
    members,
    reductions,
    sequences,
    strings,
)
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.ir.make import COMPARE
from retrobuild.compiler.library import prelude
from retrobuild.compiler.library import text as text_library
from retrobuild.compiler.tree import make, types, walk
from retrobuild.compiler.tree.operators import Comparison
from retrobuild.compiler.tree.types import ListType, RecordType, TupleType, Type

# The left side's method, and failing that the right side's.
_ORDER_METHODS = {
    "<": ("__lt__", "__gt__"),
    "<=": ("__le__", "__ge__"),
    ">": ("__gt__", "__lt__"),
    ">=": ("__ge__", "__le__"),
}


def compare(b: Builder, symbol: Comparison, left: Operand, right: Operand) -> Value:
    if all_plain(left, right):
        return make.truth(constants.fold(COMPARE[symbol], left, right).constant)
    if symbol not in ("==", "!="):
        return order(b, symbol, side(b, left), side(b, right))
    answer = equal(b, side(b, left), side(b, right))
    return answer if symbol == "==" else make.negate(answer)


def side(b: Builder, operand: Operand) -> Value:
    """Comparing with a large constant is harmless, so it need not fit in an int."""
    if isinstance(operand, Known) and type(operand.constant) is int:
        return conversions.coerce(b, operand, types.I32)
    return conversions.as_value(b, operand)


def _mismatch(left: Value, right: Value) -> Refused:
    return Refused(
        f"cannot compare {types.describe(left.type)} with {types.describe(right.type)}",
        "convert one side, so that both have the same type",
    )


def identical(b: Builder, left: Operand, right: Operand) -> Value:
    if is_none(left) and is_none(right):
        return make.TRUE
    for one, other in ((left, right), (right, left)):
        if is_none(one):
            return make.negate(make.has_value(other)) if isinstance(other, Value) else make.FALSE
    return _allowing_none(_same_object, side(b, left), side(b, right))


def _allowing_none(test: Callable[[Value, Value], Value], left: Value, right: Value) -> Value:
    has_left, has_right = make.has_value(left), make.has_value(right)
    neither = make.both(make.negate(has_left), make.negate(has_right))
    if make.FALSE in (has_left, has_right):
        return neither
    both = make.all_of([has_left, has_right, test(make.content(left), make.content(right))])
    return both if make.TRUE in (has_left, has_right) else make.either(neither, both)


def _same_object(first: Value, second: Value) -> Value:
    has_identity = isinstance(first.type, types.EnumType | types.BoolType | RecordType)
    if not (has_identity or isinstance(first.type, ListType) and first.type.kind == "list"):
        raise Refused(f"`is` has no fixed meaning for {types.describe(first.type)}", "use ==")
    if not unification.same(first.type, second.type):
        raise _mismatch(first, second)
    return make.compare("==", first, second)


def equal(b: Builder, left: Value, right: Value) -> Value:
    """Never emits a statement, so it can stand inside a whole-list operation."""
    return _allowing_none(partial(_equal_values, b), left, right)


def _equal_values(b: Builder, left: Value, right: Value) -> Value:
    match left.type, right.type:
        case first, second if types.is_number(first) and types.is_number(second):
            return make.compare("==", left, right)
        case ((types.StrType() | types.EnumType()), _) if left.type == right.type:
            return make.compare("==", left, right)
        case TupleType(first), TupleType(second):
            if len(first) != len(second):
                return make.FALSE
            return make.all_of(map(partial(equal, b), make.unpack(left), make.unpack(right)))
        case RecordType(cls), RecordType() if left.type == right.type:
            if not _parameters(cls).eq:
                return make.compare("==", left, right)
            return equal(b, _compared_fields(b, left), _compared_fields(b, right))
        case TupleType(), ListType(kind="tuple"):
            return equal(b, right, left)
        case ListType(kind="tuple"), TupleType(items):
            row = make.pack([sequences.item(left, make.number(i)) for i in range(len(items))])
            same_length = make.compare("==", make.length(left), make.number(len(items)))
            return make.both(same_length, equal(b, row, right))
        case _ if _are_like_lists(left.type, right.type):
            size = make.length(left)
            places = iteration.counted("range", sequences.POSITION, make.ZERO, size, make.ONE)
            pairs = iteration.mapped(
                b, places, lambda i: equal(b, sequences.item(left, i), sequences.item(right, i))
            )
            same_length = make.compare("==", size, make.length(right))
            return make.both(same_length, make.operation("all", types.BOOL, pairs.source))
    raise _mismatch(left, right)


def _are_like_lists(one: Type, other: Type) -> bool:
    if not (isinstance(one, ListType) and isinstance(other, ListType)):
        return False
    if one.element is None or other.element is None:
        unification.same_elements(one, other)
    return one.kind == other.kind != "Sequence"


def _parameters(cls: Any) -> Any:
    return cls.__dataclass_params__


def _compared_fields(b: Builder, record: Value) -> Value:
    b.unit.upcasts.used(record, "__eq__")
    assert isinstance(record.type, RecordType)
    compared = [field.name for field in dataclasses.fields(record.type.cls) if field.compare]
    return make.pack([members.field(record, name) for name in compared])


def order(b: Builder, symbol: Comparison, left: Value, right: Value) -> Value:
    left, right = b.present(left), b.present(right)
    for owner, name, argument in zip((left, right), _ORDER_METHODS[symbol], (right, left)):
        if method := members.special_method(owner, name):
            return _truth_of_result(b, b.apply(method, [argument]))
    match left.type, right.type:
        case first, second if types.is_number(first) and types.is_number(second):
            return make.compare(symbol, left, right)
        case TupleType(), TupleType():
            return _order_items(b, symbol, make.unpack(b.hold(left)), make.unpack(b.hold(right)))
        case RecordType(cls), RecordType() if left.type == right.type and _parameters(cls).order:
            return order(b, symbol, _compared_fields(b, left), _compared_fields(b, right))
        case types.StrType(), types.StrType():
            if strings.is_character(left) and strings.is_character(right):
                return make.compare(symbol, strings.code(left), strings.code(right))
            difference = b.call(text_library.compare, left, right)
            return make.compare(symbol, conversions.as_int(b, difference), make.ZERO)
        case _ if _are_like_lists(left.type, right.type):
            return _order_lists(b, symbol, b.hold(left), b.hold(right))
    raise _mismatch(left, right)


def _truth_of_result(b: Builder, result: Operand) -> Value:
    """Python hands on whatever a comparison method returns."""
    answer, type = conversions.truth(b, result), conversions.type_of(b, result)
    if type == types.BOOL:
        return answer
    return b.unit.upcasts.differs(answer, bool, {*TEXT_METHODS}, types.describe(type), b.span)


def _order_lists(b: Builder, symbol: Comparison, left: Value, right: Value) -> Value:
    place = b.hold(conversions.as_int(b, b.call(prelude.first_difference, left, right)))
    answer = conversions.choose(
        b,
        make.compare(">=", place, make.ZERO),
        lambda: order(b, symbol, sequences.item(left, place), sequences.item(right, place)),
        lambda: make.compare(symbol, make.length(left), make.length(right)),
    )
    return conversions.truth(b, answer)


def _order_items(
    b: Builder, symbol: Comparison, left: Sequence[Value], right: Sequence[Value]
) -> Value:
    if not left or not right:
        return make.truth(COMPARE[symbol](len(left), len(right)))
    if len(left) == len(right) == 1 and not members.has_method(left[0].type, ORDER_METHODS):
        return order(b, symbol, left[0], right[0])
    answer = conversions.choose(
        b,
        equal(b, left[0], right[0]),
        lambda: _order_items(b, symbol, left[1:], right[1:]),
        lambda: order(b, symbol, left[0], right[0]),
    )
    return conversions.truth(b, answer)


def extreme(
    b: Builder,
    operator: Literal["min", "max"],
    source: Operand,
    key: Callable[[Value], Value] | None,
    default: Operand | None,
) -> Value:
    """The first of an iterable's least or greatest items."""
    items = iteration.as_iterator(b, source)
    type = unification.for_variable(items.type.item)
    if types.is_number(type) and key is None and default is None and _is_one_loop(items):
        return reductions.reduced(b, "least" if operator == "min" else "greatest", type, items)
    if default:
        type = unification.common_type(type, conversions.type_of(b, default))
    best, is_first = tree.Variable("best", type), tree.Variable("is_first", types.BOOL)
    b.assign(is_first, make.TRUE)
    if default:
        b.assign(best, conversions.coerce(b, default, type))

    def consider(item: Value) -> None:
        item = b.hold(item)
        rank = b.hold(key(item)) if key else item
        best_rank = tree.Variable("best_rank", unification.for_variable(rank.type)) if key else best
        symbol: Comparison = "<" if operator == "min" else ">"
        is_better = partial(order, b, symbol, rank, make.read(best_rank))
        with b.when(b.lazily(make.read(is_first), "or", is_better)):
            b.assign(is_first, make.FALSE)
            b.assign(best, conversions.coerce(b, item, type))
            if key:
                b.assign(best_rank, rank)

    iteration.each(b, items, consider)
    if not default and b.unit.options.check_indices:
        b.require(make.negate(make.read(is_first)), "BAD INDEX")
    return make.read(best)


def _is_one_loop(items: Iterator) -> bool:
    """With no filter and no effects, so that a machine can do it at a stroke."""
    is_filtered = any(isinstance(node, tree.If) for node in walk.nodes([items.source]))
    return not (is_filtered or walk.has_effects(items.source))
