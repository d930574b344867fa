"""The fields and methods that a type has from its class."""

from collections.abc import Iterable, Sequence
from types import FunctionType

from retrobuild.compiler import tree
from retrobuild.compiler.check.core.operands import Operand, Partial, Value
from retrobuild.compiler.check.definitions import classes
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import EnumType, ListType, RecordType, TupleType, Type


def class_of(type: Type) -> type | None:
    return type.cls if isinstance(type, RecordType | TupleType | EnumType) else None


def method_of(type: Type, name: str) -> FunctionType | None:
    """A method that the class's author wrote."""
    cls = class_of(type)
    member = vars(cls).get(name) if cls else None
    return member if classes.is_written(member) else None


def classes_in(type: Type | None) -> Iterable[type]:
    """The type's own class, and those of everything that it holds."""
    match type := types.without_none(type):
        case ListType():
            inner: Iterable[Type | None] = [type.element]
        case TupleType():
            inner = type.items
        case RecordType():
            inner = type.fields.values()
        case _:
            inner = ()
    if type and (cls := class_of(type)):
        yield cls
    for each in inner:
        yield from classes_in(each)


def has_method(type: Type, names: Sequence[str]) -> bool:
    """Whether the author wrote one of these, for the type or for anything that it holds."""
    return any(classes.is_written(vars(cls).get(it)) for cls in classes_in(type) for it in names)


def special_method(operand: Operand, name: str) -> Partial | None:
    """The method, ready to be called, if the operand is an object whose class has it."""
    if isinstance(operand, Value) and (method := method_of(operand.type, name)):
        return Partial(method, (operand,))
    return None


def field_names(type: Type) -> Sequence[str]:
    if isinstance(type, RecordType):
        return list(type.fields)
    return getattr(class_of(type), "_fields", ())


def field_types(type: Type) -> dict[str, Type]:
    if isinstance(type, RecordType):
        return dict(type.fields)
    return dict(zip(field_names(type), type.items)) if isinstance(type, TupleType) else {}


def field(record: Value, name: str) -> Value:
    if isinstance(record.type, TupleType):
        return make.unpack(record)[field_names(record.type).index(name)]
    return tree.Field(field_types(record.type)[name], record, name)
