"""How types meet: whether two are one, and which type holds both."""

from collections.abc import Sequence

from retrobuild.compiler.check.core import inference
from retrobuild.compiler.check.core.inference import Inferred
from retrobuild.compiler.check.refusals import Refused, mismatch
from retrobuild.compiler.tree import types
from retrobuild.compiler.tree.types import (
    IntType,
    ListType,
    NoneType,
    OptionalType,
    StrType,
    TupleType,
    Type,
    TypeVariable,
)

_DEEPEST_TABLE = 5
_LARGEST_TABLE = 65_535
_LARGEST_TREE = 1000


def limited(type: Type) -> Type:
    """A tuple is stored flat, so one of tuples of tuples can be too large for any machine."""
    if isinstance(type, TupleType) and type.depth > 1:
        most = _LARGEST_TABLE if type.depth <= _DEEPEST_TABLE else _LARGEST_TREE
        if type.size > most:
            message = f"this tuple and those inside it hold more than {most:,} items"
            raise Refused(message, "keep them in a list")
    return type


def for_variable(type: Type) -> Type:
    """The type that an unannotated place takes from its first value."""
    match type:
        case IntType() if type == types.U8:
            return types.INT
        case StrType():
            return types.STR
        case TupleType(items, None):
            return TupleType(tuple(map(for_variable, items)))
        case OptionalType():
            return OptionalType(for_variable(type.inner))
    return type


def same(first: Type, second: Type) -> bool:
    """Whether the types are one, once the lists in them have been made to agree."""
    match first, second:
        case ListType(), ListType():
            return first.kind == second.kind and same_elements(first, second)
        case TupleType(), TupleType():
            alike = first.cls is second.cls and len(first.items) == len(second.items)
            return alike and all(map(same, first.items, second.items))
        case OptionalType(), OptionalType():
            return same(first.inner, second.inner)
    return first == second


def same_elements(first: ListType, second: ListType) -> bool:
    """One list may go by both types, so what is stored through either must suit the other."""
    one, other = first.contents, second.contents
    if one is other:
        return True
    if one.type is None and other.type is None:
        inference.miss(one)
        inference.miss(other)
        return True
    for unknown, known in (one, other), (other, one):
        if unknown.type is None and known.type:
            _settle(unknown, known.type)
    assert one.type and other.type
    if same(one.type, other.type):
        return True
    return same(admit(one, other.type), admit(other, one.type))


def admit(place: TypeVariable, found: Type) -> Type:
    """The place's type, once it has been widened as far as it may be to hold this too."""
    known = place.type
    if known and not isinstance(place, Inferred):
        return known
    wider = widened(known, found) if known else for_variable(found)
    if wider is not known:
        _settle(place, wider)
    return wider


def _settle(place: TypeVariable, type: Type) -> None:
    if _mentions(type, place):
        raise Refused("a list cannot hold itself")
    inference.settle(place, limited(type))


def _mentions(type: Type | None, place: TypeVariable) -> bool:
    type = types.without_none(type)
    if isinstance(type, TupleType):
        return any(_mentions(item, place) for item in type.items)
    return isinstance(type, ListType) and (type.contents is place or _mentions(type.element, place))


def widened(known: Type, found: Type) -> Type:
    """`known` itself if it can hold the value, and also if no type could hold both."""
    match known, found:
        case NoneType() | OptionalType(), NoneType():
            return known
        case NoneType(), _:
            return types.or_none(for_variable(found))
        case OptionalType(inner), _:
            wider = widened(inner, types.without_none(found) or found)
            return known if wider is inner else OptionalType(wider)
        case TupleType(), TupleType() if len(known.items) == len(found.items):
            items = tuple(map(widened, known.items, found.items))
            is_kept = all(new is old for new, old in zip(items, known.items))
            return known if is_kept and known.cls in (None, found.cls) else TupleType(items)
        case _ if types.is_number(known) and types.is_number(found):
            return known if isinstance(known, IntType) else common_type(known, found)
    return known


def common_type(first: Type, second: Type) -> Type:
    """The type that can hold either, as for the two sides of a conditional expression."""
    if same(first, second):
        return for_variable(first)
    if types.is_number(first) and types.is_number(second):
        return types.I32 if types.is_wide(first) or types.is_wide(second) else types.INT
    match first, second:
        case (NoneType(), other) | (other, NoneType()):
            return types.or_none(for_variable(other))
        case (OptionalType(inner), other) | (other, OptionalType(inner)):
            return types.or_none(common_type(inner, types.without_none(other) or other))
        case TupleType(), TupleType() if len(first.items) == len(second.items):
            return TupleType(tuple(map(common_type, first.items, second.items)))
        case TupleType(), TupleType():
            return types.list_of(common_type_of([*first.items, *second.items]), "tuple")
        case (ListType(kind="tuple") as row, TupleType()) | (TupleType(), ListType() as row):
            return row
    raise mismatch(first, second)


def common_type_of(candidates: Sequence[Type]) -> Type:
    common = for_variable(candidates[0])
    for candidate in candidates[1:]:
        common = common_type(common, candidate)
    return common
