"""Consumes iterators: into a list, a sum, a truth or one item."""

from functools import partial
from typing import Literal

from retrobuild.compiler import tree
from retrobuild.compiler.check.core import unification
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Iterator, Operand, Value
from retrobuild.compiler.check.operations import conversions, dispatch, iteration, sequences
from retrobuild.compiler.tree import make, types, walk
from retrobuild.compiler.tree.operators import Reduction
from retrobuild.compiler.tree.types import ListType, Type


def collect(b: Builder, source: Operand, type: ListType | None = None) -> Value:
    """With no type, the list is one that the game never changes."""
    wanted = type or types.list_of(None)
    items = iteration.mapped(b, source, lambda item: conversions.as_new_item(b, item, wanted))
    return sequences.made(b, make.operation("collect", wanted, items.source))


def extend(b: Builder, items: Value, more: Operand, /) -> None:
    items, source = b.hold(items), iteration.as_iterator(b, more)
    if source.type.is_counted:  # A list may extend itself, so its length is taken first.
        count = b.hold(make.length(source.source))
        source = iteration.counted("take", source.type.item, source.source, count)
    iteration.each(b, source, partial(append, b, items))


def append(b: Builder, items: Value, item: Operand, /) -> None:
    b.change("append", items, conversions.as_new_item(b, item, sequences.list_type(items)))


def total(b: Builder, source: Operand) -> Value:
    numbers = iteration.mapped(b, source, lambda item: conversions.as_int(b, item))
    return _taken(b, b.fitting("sum", types.INT, numbers.source), "sum")


def test(b: Builder, operator: Literal["any", "all"], source: Operand) -> Value:
    truths = iteration.mapped(b, source, lambda item: dispatch.truth(b, item))
    return reduced(b, operator, types.BOOL, truths)


def reduced(b: Builder, operator: Reduction, type: Type, items: Iterator) -> Value:
    return _taken(b, b.operation(operator, type, items.source), operator)


def _taken(b: Builder, result: Value, name: str) -> Value:
    return b.perform(result, name) if walk.has_effects(result) else result


def first(b: Builder, items: Iterator, default: Operand | None) -> Value:
    """`next(items, default)`"""
    default = default and b.keep(default)
    type = item_or(b, items, default)
    result, found = tree.Variable("first", type), tree.Label("found")

    def take(item: Value) -> None:
        b.assign(result, conversions.coerce(b, item, type))
        b.leave(found)

    with b.block(found):
        iteration.each(b, items, take)
        if default:
            b.assign(result, conversions.coerce(b, default, type))
        else:
            b.fault("NOT FOUND", StopIteration)
    return b.arrived(make.read(result))


def item_or(b: Builder, items: Iterator, default: Operand | None) -> Type:
    found = [items.type.item] * (items.type.item != types.NEVER)
    found += [conversions.type_of(b, default)] if default else []
    return unification.common_type_of(found or [types.NONE])
