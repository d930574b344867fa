"""An enum's members: what each holds, its text, and finding one by its value."""

from collections.abc import Collection
from enum import Enum

from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Known, Operand, Partial, Value
from retrobuild.compiler.check.definitions import annotations, classes, purity
from retrobuild.compiler.check.operations import conversions, membership, tables
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import EnumType

_STORED_AS = {"name": "_name_", "value": "_value_"}


def holds(member: Enum, name: str) -> bool:
    """Whether the attribute is the member's own data, and not something that its class makes."""
    getter = getattr(classes.own_members(type(member)).get(name), "fget", None)
    return _STORED_AS.get(name, name) in vars(member) and not classes.is_written(getter)


def held(member: Enum, name: str) -> object:
    return vars(member)[_STORED_AS.get(name, name)]


def attribute(b: Builder, member: Value, type: EnumType, name: str) -> Operand:
    if _STORED_AS.get(name, name) == "_value_" and _is_stored_by_value(type):
        return make.operation("int", types.INT, member)
    for each in type.cls:
        if not holds(each, name):
            raise Refused(f"{each._name_} has no {name} of its own", "give every member one")
    return tables.look_up(b, {each: held(each, name) for each in type.cls}, member, error=None)


def text(b: Builder, member: Value, type: EnumType, as_repr: bool) -> Operand:
    """For a class that has not written its own."""
    convert = repr if as_repr else str
    shows_value = as_repr or classes.text_method(type.cls) is not Enum.__str__
    if shows_value and not all(purity.is_pure(b.modules, it._value_) for it in type.cls):
        raise Refused(f"the values of {type.cls.__name__} can change", "show the name instead")
    return tables.look_up(b, {each: convert(each) for each in type.cls}, member, error=None)


def member_with(b: Builder, type: EnumType, value: Operand) -> Operand:
    """`Colour(value)`"""
    table = type.cls._value2member_map_  # It has any further values that a member was given.
    if len(set(map(id, table.values()))) < len(type.cls):
        raise Refused(f"{type.cls.__name__} cannot be searched by value", "use tuples, not lists")

    def found() -> Operand:
        is_direct = _is_stored_by_value(type) and len(table) == len(type.cls)
        if is_direct and not isinstance(value, Known) and not b.is_caught(ValueError):
            number = conversions.as_int(b, value)
            if b.checks(ValueError) and b.modules.is_own(b.scope.file):
                is_member = membership.contains(b, _known_values(table), number := b.share(number))
                b.require(is_member, "BAD VALUE", ValueError)
            return make.convert(number, annotations.storable(type))
        return tables.look_up(b, table, value, error=ValueError)

    if (missing := vars(type.cls).get("_missing_")) is None:
        return found()
    if not (isinstance(missing, classmethod) and classes.is_written(missing.__func__)):
        raise Refused(f"{type.cls.__name__}._missing_ is not an ordinary classmethod")
    value = b.keep(value)
    fallback = Partial(Known(missing.__func__), (Known(type.cls),))
    return conversions.choose(
        b,
        membership.contains(b, Known(table), value),
        found,
        lambda: conversions.coerce(b, b.present(b.apply(fallback, [value])), type),
    )


def _known_values(numbers: Collection[int]) -> Known:
    span = range(min(numbers), max(numbers) + 1)
    return Known(span if len(span) == len(numbers) else tuple(numbers))


def _is_stored_by_value(type: EnumType) -> bool:
    stored = type.numbers.items()
    return all(it._value_.__class__ is int and it._value_ == number for it, number in stored)
