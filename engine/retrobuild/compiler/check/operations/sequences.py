"""Positions in a list or a string, and the items that lie there."""

from retrobuild.compiler import ir
from retrobuild.compiler.check import inference
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Known, Operand, Value
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.library import prelude
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.operators import Operator
from retrobuild.compiler.tree.types import ListType, Type

POSITION = types.IntType("int", ir.LENGTH)


def list_type(items: Value) -> ListType:
    assert isinstance(items.type, ListType)
    return items.type


def item_type(items: Value) -> Type:
    return inference.needed(list_type(items).contents, "BAD INDEX")


def item(items: Value, position: Value) -> Value:
    return make.operation("item", item_type(items), items, position)


def position(b: Builder, index: Value, count: Value, kind: str, message: str = "") -> Value:
    """Where a Python index points."""
    place = index if make.bounds(index).low >= 0 else make.arithmetic("wrap", index, count)
    if b.checks(IndexError):
        place = b.share(place)
        inside = make.both(make.compare(">=", place, make.ZERO), make.compare("<", place, count))
        b.require(inside, "BAD INDEX", IndexError, message or f"{kind} index out of range")
    return place


def unpack(b: Builder, items: Value, count: int) -> list[Value]:
    items = b.hold(items)
    require_length(b, items, count)
    return [item(items, make.number(i)) for i in range(count)]


def require_length(b: Builder, items: Value, count: int, or_more: bool = False) -> None:
    """Of a list that is held, and is about to be unpacked."""
    size, wanted = make.length(items), make.number(count)

    def too_few() -> Operand:
        start = f"not enough values to unpack (expected {'at least ' * or_more}{count}, got "
        return b.call(prelude.bracketed_count, Known(start), size)

    if b.is_caught(ValueError):
        b.require(make.compare(">=", size, wanted), "BAD LENGTH", ValueError, too_few)
        is_few_enough = make.TRUE if or_more else make.compare("<=", size, wanted)
        message = f"too many values to unpack (expected {count})"
        b.require(is_few_enough, "BAD LENGTH", ValueError, message)
    elif b.is_checked:
        b.require(make.compare(">=" if or_more else "==", size, wanted), "BAD LENGTH", ValueError)


def made(b: Builder, making: Value) -> Value:
    """A new list, made now."""
    items = b.perform(making, list_type(making).kind)
    b.unshared.add(items)
    return items


def derived(b: Builder, operator: Operator, items: Value, *others: Value) -> Value:
    """A new list, made from another of the same type."""
    type = list_type(items)
    return made(b, make.operation(operator, ListType(type.contents, type.kind), items, *others))


def new_type(b: Builder, expected: Type | None, kind: types.ListKind = "list") -> ListType:
    """For a list that the source makes here, and may go on to fill."""
    hint = types.without_none(expected)
    if isinstance(hint, ListType) and hint.element:
        return ListType(hint.contents, kind)
    return ListType(b.type_variable(), kind)


def require_mutable(items: Value) -> None:
    if not isinstance(items.type, ListType) or items.type.kind != "list":
        raise Refused(f"a {types.describe(items.type)} cannot be changed", "use a list")
