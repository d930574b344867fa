"""Built-ins that ask what a value is. Mostly its type says so, and the answer is a constant."""

import typing
from collections.abc import Callable
from functools import partial
from types import FunctionType, GeneratorType
from typing import Any, cast

from retrobuild.compiler.check import inference
from retrobuild.compiler.check.core import callables
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Iterator, Known, Operand, Value
from retrobuild.compiler.check.definitions import families
from retrobuild.compiler.check.operations import (
    attributes,
    containers,
    conversions,
    dispatch,
    exceptions,
    floats,
    members,
)
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import (
    BoolType,
    CallableType,
    ContainerType,
    ExceptionType,
    IntType,
    ListType,
    NoneType,
    OptionalType,
    RecordType,
    StrType,
    TupleType,
    Type,
)


def _class_of(type: Type) -> type:
    """For a type whose values all have one class."""
    match type:
        case ListType(kind="Sequence"):
            raise Refused("this may be a list or a tuple, and the program has forgotten which")
        case ListType(kind=kind):
            return types.CLASSES_OF_KIND[kind][0]
        case CallableType(is_generator=is_generator):
            return GeneratorType if is_generator else FunctionType
    return _SIMPLE.get(type.__class__) or members.class_of(type) or tuple


def _as_python(cls: type) -> type:
    return dict if containers.is_record(cls) else vars(cls).get("stands_for", cls)


def _by_class(b: Builder, operand: Operand, answer: Callable[[type], object]) -> Operand:
    """A constant that depends on the operand's class."""
    if isinstance(operand, Known):
        return Known(answer(type(operand.constant)))
    if isinstance(operand, Iterator):
        return Known(
            answer(range if make.operator_of(operand.source) == "range" else GeneratorType)
        )
    value = conversions.as_value(b, operand)
    match value.type:
        case OptionalType():
            if_present = partial(_by_class, b, make.content(value), answer)
            if_none = Known(answer(type(None)))
            return conversions.choose(b, make.has_value(value), if_present, lambda: if_none)
        case types.NumberType():
            if_int, if_float = (partial(Known, answer(cls)) for cls in (int, float))
            is_int = floats.is_int(b, value) if answer(int) != answer(float) else make.TRUE
            return conversions.choose(b, is_int, if_int, if_float)
        case RecordType() | ContainerType():
            return dispatch.by_class(b, value, answer, lambda _, cls: Known(answer(cls)))
        case ExceptionType():
            return exceptions.by_class(b, b.hold(value), lambda cls: Known(answer(cls)))
    return Known(answer(_class_of(value.type)))


def _isinstance(b: Builder, expected: Type | None, value: Operand, kinds: Operand, /) -> Operand:
    wanted = _classes_named(b, kinds)
    if isinstance(value, Value):
        inner = make.content(value)
        own = members.class_of(inner.type) or _SIMPLE.get(inner.type.__class__, tuple)
        if any(issubclass(cls, own) for cls in wanted) and not issubclass(own, wanted):
            b.unit.upcasts.used(inner, "__class__")
    return _by_class(b, value, lambda cls: issubclass(_as_python(cls), wanted))


def _classes_named(b: Builder, kinds: Operand) -> tuple[type, ...]:
    if isinstance(kinds, Known):
        named = typing.get_args(kinds.constant) or kinds.constant
        found = named if isinstance(named, tuple) else (named,)
        if all(isinstance(each, type) for each in found):
            return found
    if isinstance(kinds, Value) and isinstance(kinds.type, TupleType):
        return tuple(cls for each in make.unpack(kinds) for cls in _classes_named(b, each))
    is_class = isinstance(kinds, Value) and isinstance(kinds.type, CallableType)
    if is_class and len(cases := callables.cases(b, cast(Value, kinds))) == 1:
        return _classes_named(b, cases[0][1])
    raise Refused("isinstance needs classes that are known when the game is built", "name them")


def _type(b: Builder, expected: Type | None, value: Operand, /) -> Operand:
    if isinstance(value, Value):
        b.unit.upcasts.used(make.content(value), "__class__")
    return _by_class(b, value, _as_python)


def _hasattr(b: Builder, expected: Type | None, value: Operand, name: Operand, /) -> Operand:
    wanted = _name(name)
    type = types.without_none(value.type) if isinstance(value, Value) else None
    is_object = isinstance(type, RecordType) and not containers.is_record(type.cls)
    if is_object and inference.peek(families.of(cast(RecordType, type)).variable(wanted)):
        message = f"hasattr cannot tell whether {wanted} has been set"
        raise Refused(message, "use isinstance, or start the field as None")
    return _by_class(b, value, lambda cls: hasattr(_as_python(cls), wanted))


def _getattr(b: Builder, expected: Type | None, value: Operand, name: Operand, /) -> Operand:
    return attributes.read(b, value, _name(name))


def _name(name: Operand) -> str:
    if not (isinstance(name, Known) and isinstance(name.constant, str)):
        raise Refused("the attribute's name must be a constant", "use a dict")
    return name.constant


def _callable(b: Builder, expected: Type | None, value: Operand, /) -> Operand:
    return _by_class(b, value, lambda cls: "__call__" in dir(cls))


_SIMPLE: dict[type, type] = {
    IntType: int,
    types.FloatType: float,
    BoolType: bool,
    StrType: str,
    NoneType: type(None),
}
COMPILERS: dict[Any, Callable[..., Operand]] = {
    callable: _callable,
    getattr: _getattr,
    hasattr: _hasattr,
    isinstance: _isinstance,
    type: _type,
}
