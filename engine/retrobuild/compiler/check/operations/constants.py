"""Turns objects that exist at build time into run-time values and module-level storage."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any, cast

from retrobuild.compiler import ir, tree
from retrobuild.compiler.check.core import inference, unification
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    VIEWS,
    Known,
    Operand,
    Value,
    all_plain,
    is_immutable,
    is_plain,
)
from retrobuild.compiler.check.definitions import annotations, classes, purity
from retrobuild.compiler.check.refusals import Refused, about, mismatch, no_floats, no_mutable
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import ListType, Type

# Inside a table, a longer row of like items is stored as a list, so that it can be indexed.
_LONGEST_FLAT_ROW = 3


def fold(function: Callable[..., Any], *given: Operand, **keywords: Operand) -> Known:
    """Let CPython compute with constants."""
    known = [each for each in (*given, *keywords.values()) if isinstance(each, Known)]
    constants = [each.constant for each in known]
    try:
        result = function(*constants[: len(given)], **dict(zip(keywords, constants[len(given) :])))
    except Exception as error:
        raise Refused(
            f"this always fails: {error}", f"Python raises {type(error).__name__}"
        ) from None
    if isinstance(result, float):
        raise no_floats()
    is_wide = type(result) is int and any(types.is_wide(each.type) for each in known)
    is_pure = all_plain(*known) and any(each.is_pure for each in known) and is_immutable(result)
    return Known(result, types.I32 if is_wide else None, is_pure)


def operand_for(b: Builder, constant: object, declared: Type | None, name: str = "") -> Operand:
    """What can change at run time gets storage at once; the rest stays known."""
    if isinstance(constant, bool):
        return Known(constant)  # Even if it is declared as an int, it prints as a bool.
    if isinstance(constant, list) or hasattr(type(constant), "__dataclass_fields__"):
        declared = types.without_none(declared)
        return lift(b, constant, declared or type_of(b, constant), name)
    classes.check_constant(type(constant))
    needs_vetting = not is_plain(constant) and is_immutable(constant)
    return Known(
        constant,
        declared if constant is None else types.without_none(declared),
        needs_vetting and purity.is_pure(b.modules, constant),
    )


def type_of(b: Builder, constant: Any, *, in_table: bool = False) -> Type:
    if stored := b.unit.objects.get(id(constant)):
        return stored[1].type
    match constant:
        case None:
            return types.NONE
        case bytes():
            return types.list_of(types.U8, "bytes")
        case list():
            return _list_type(b, constant, constant)
        case tuple() if type(constant) is tuple:
            items = tuple(type_of(b, item, in_table=True) for item in constant)
            is_row = in_table and len(items) > _LONGEST_FLAT_ROW
            if not items or (is_row and len({type(item) for item in constant}) == 1):
                return types.list_of(_common_type(b, constant), "tuple")
            return unification.limited(types.TupleType(items))
        case _ if type(constant) in VIEWS:
            return types.list_of(_common_type(b, tuple(constant)), "Sequence")
        case float() | complex():
            raise no_floats()
        case dict() if in_table:
            raise Refused(
                "a dict cannot be picked out of a list or a tuple while the game runs",
                "use a NamedTuple for each, or make the outer table a dict too",
            )
        case dict() | set() | frozenset():
            raise no_mutable(type(constant).__name__)
        case range():
            raise Refused("a range cannot be stored", "loop over it, or wrap it in list(...)")
        case _ if callable(constant):
            raise Refused(
                "functions and classes are not supported as values", "did you mean to call it?"
            )
    return b.unit.annotations.resolve(type(constant), {})


def _list_type(b: Builder, owner: list[object], items: Sequence[object]) -> ListType:
    """The game may go on to store wider items than those that the list starts with."""
    contents = b.unit.inference.variable(("items of", id(owner)))
    if element := _common_type(b, items):
        unification.admit(contents, element)
    return ListType(contents)


def table(b: Builder, items: Sequence[object], element: Type | None = None) -> Value:
    """A constant list of these items."""
    return lift(b, tuple(items), types.list_of(element or _common_type(b, items), "tuple"))


def lift(b: Builder, constant: Any, type: Type, name: str = "") -> Value:
    match type:
        case types.IntType() if isinstance(constant, int):
            if not type.bounds.low <= constant <= type.bounds.high:
                raise _out_of_range(constant, type)
            return _kept_as(b, tree.Constant(type, int.__int__(constant)), constant)
        case types.BoolType() if isinstance(constant, bool):
            return make.truth(constant)
        case types.StrType() if isinstance(constant, str):
            return _kept_as(b, _text(b, str.__str__(constant), type), constant)
        case types.OptionalType() | types.NoneType() if constant is None:
            return tree.Blank(type)
        case types.OptionalType():
            return make.some(lift(b, constant, type.inner, name), type)
        case types.EnumType() if isinstance(constant, type.cls):
            return tree.Constant(annotations.storable(type), type.numbers[constant])
        case types.TupleType(items, cls) if isinstance(constant, cls or tuple):
            row = [*tuple.__iter__(cast(tuple[object, ...], constant))]
            classes.check_fields(constant.__class__, getattr(cls, "_fields", ()))
            if len(row) == len(items):
                value = make.pack([lift(b, *pair) for pair in zip(row, items)], cls)
                return _kept_as(b, value, constant, _hiding_attributes(constant, ()))
        case types.RecordType() if isinstance(constant, type.cls):
            classes.check_fields(constant.__class__, type.fields)
            value = _object(b, constant, type, name or type.cls.__name__)
            return _kept_as(b, value, constant, _hiding_attributes(constant, type.fields))
        case ListType(kind="Sequence") if constant.__class__ in VIEWS:
            return _object(b, tuple(constant), type, name or "table")
        case ListType(kind=kind) if isinstance(constant, types.CLASSES_OF_KIND[kind]):
            return _kept_as(b, _object(b, constant, type, name or "table"), constant)
    raise mismatch(type, type_of(b, constant))


def _kept_as(b: Builder, value: Value, constant: object, own: Iterable[str] = ()) -> Value:
    return b.unit.upcasts.add(value, type(constant), b.span, own)


def _hiding_attributes(record: object, fields: Container[str]) -> list[str]:
    """Those of one object that hide its class's. Any others cannot be reached."""
    members = classes.own_members(type(record))
    return [it for it in getattr(record, "__dict__", ()) if it in members and it not in fields]


def _text(b: Builder, text: str, type: types.StrType) -> Value:
    capacity = type.capacity or ir.LENGTH.high
    if len(text) > capacity:
        raise Refused(f"this string has {len(text)} characters, but room for {capacity}")
    if b.modules.is_own(b.span.file) and (b.frame.exit or not b.in_library):
        b.unit.characters.update(text)
    return tree.Constant(type, text, b.span)


def _out_of_range(number: int, type: types.IntType) -> Refused:
    shown = f"{number}" if number.bit_length() < 100 else "this number"
    could_widen = type == types.INT and ir.I32.low <= number <= ir.I32.high
    return Refused(
        f"{shown} is out of range for {type.name} ({type.bounds.low} to {type.bounds.high})",
        "annotate the variable as u16 or i32, from retrobuild"
        if could_widen
        else "use one that fits",
    )


def _common_type(b: Builder, items: Sequence[Any]) -> Type | None:
    """The type for a table of these. `lift` refuses any item that does not fit it."""
    classes = {type(item) for item in items}
    if len(classes) > 1 and any(item is None for item in items):
        others = _common_type(b, [item for item in items if item is not None])
        return others and types.or_none(others)
    if classes == {list}:
        stored = [b.unit.objects[id(item)][1] for item in items if id(item) in b.unit.objects]
        inner = [each for item in items for each in item]
        return stored[0].type if stored else _list_type(b, items[0], inner)
    if classes == {tuple}:
        ragged = len({len(item) for item in items}) > 1
        if ragged or isinstance(type_of(b, items[0], in_table=True), ListType):
            inner = [each for item in items for each in item]
            return types.list_of(_common_type(b, inner), "tuple")
        columns = [_common_type(b, column) for column in zip(*items)]
        return types.TupleType(tuple(column for column in columns if column))
    return types.INT if int in classes else type_of(b, items[0], in_table=True) if items else None


def _object(b: Builder, constant: Any, type: ListType | types.RecordType, name: str) -> Value:
    """Mutable objects are stored once each, so that they alias; equal tables are shared."""
    key: object = id(constant)
    if isinstance(type, ListType) and not isinstance(constant, list):
        type = ListType(type.contents, "bytes" if isinstance(constant, bytes) else "tuple")
        contents = _fingerprint(constant) if is_plain(constant) else id(constant)
        key = contents, types.describe(type), type.element is None and type.contents
    elif isinstance(type, ListType) and type.kind != "list":
        type = ListType(type.contents)
    if key in b.unit.objects:
        value = b.unit.objects[key][1]
        if not unification.same(value.type, type):
            raise mismatch(type, value.type)
        return value
    stored = tree.Static(name, b.modules.definitions.get(id(constant), b.span), type)
    if isinstance(type, ListType):
        stored.contents = _items(b, constant, type, name)
    else:
        stored.contents = [_field(b, constant, *field) for field in type.fields.items()]
    value = tree.Existing(type, stored)
    b.unit.objects[key] = constant, value
    return value


def _fingerprint(constant: object) -> object:
    """Tells apart constants that are equal but of different classes, such as 1 and True."""
    if isinstance(constant, tuple):
        return tuple(map(_fingerprint, constant))
    return type(constant), constant


def _items(b: Builder, items: Sequence[Any], type: ListType, name: str) -> Sequence[Value] | bytes:
    room = type.capacity or ir.LENGTH.high
    if len(items) > room:
        raise Refused(f"{name} has {len(items)} items, but room for {room}")
    if isinstance(items, bytes) and type.element == types.U8:
        return items
    return [lift(b, item, inference.needed(type.contents), name) for item in items]


def _field(b: Builder, record: object, name: str, type: Type) -> Value:
    field = f"{record.__class__.__name__}.{name}"
    if not hasattr(record, name):
        raise Refused(f"{field} has no value", "give it a default")
    with about(field):
        return lift(b, getattr(record, name), type, name)
