"""Reads and writes `owner.name`, whether the owner is an object, a class or a module."""

import enum
from enum import Enum
from types import DynamicClassAttribute, FunctionType, MethodDescriptorType, ModuleType
from typing import Any

from retrobuild.api.directives import Hook
from retrobuild.compiler import tree
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import InnerDict, Known, Method, Operand, Partial
from retrobuild.compiler.check.definitions import classes, purity
from retrobuild.compiler.check.operations import constants, conversions, enums, members, names
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.tree import types
from retrobuild.compiler.tree.types import EnumType, RecordType

_PROPERTIES = (property, enum.property, DynamicClassAttribute)


def read(b: Builder, owner: Operand, name: str) -> Operand:
    if isinstance(owner, InnerDict):
        return Method(owner, name)
    if isinstance(owner, Known):
        constant = owner.constant
        if isinstance(constant, ModuleType):
            return names.read_global(b, vars(constant), name)
        if isinstance(constant, type):
            return _class_attribute(b, constant, name)
        if known := _of_constant(b, owner, name):
            return known
    value = conversions.as_value(b, owner)
    if value.type == types.NONE:
        raise Refused(f"this is always None here, and None has no {name}", "give it a value first")
    b.unit.upcasts.used(value, name)
    if name in members.field_names(value.type):
        return members.field(value, name)
    if isinstance(value.type, EnumType) and any(enums.holds(it, name) for it in value.type.cls):
        return enums.attribute(b, value, value.type, name)
    cls = members.class_of(value.type)
    if cls is None or _is_tuple_method(cls, name):
        return Method(value, name)
    member: Any = vars(cls).get(name)
    if type(member) in _PROPERTIES and isinstance(member.fget, FunctionType):
        return b.call(member.fget, value)
    if isinstance(member, FunctionType):
        return Partial(member, (value,))
    return _class_attribute(b, cls, name)


def _of_constant(b: Builder, owner: Known, name: str) -> Operand | None:
    """None if the constant must be treated like any other value."""
    constant = owner.constant
    is_authors = name in classes.own_members(type(constant))
    if isinstance(constant, Enum) and enums.holds(constant, name):
        return constants.operand_for(b, enums.held(constant, name), None, name)
    if isinstance(constant, Enum) and name in ("name", "value"):
        is_pure = purity.is_pure(b.modules, constant, [name])
        return constants.fold(getattr, owner, Known(name)) if is_pure else None
    if isinstance(constant, tuple) and name in getattr(constant, "_fields", ()):
        classes.check_fields(type(constant), [name])
        declared = members.field_types(conversions.type_of(b, owner)).get(name)
        return constants.operand_for(b, getattr(constant, name), declared)
    if isinstance(constant, str) and is_authors:
        if not classes.is_special(name) and hasattr(str, name):
            return None
        purity.require(b.modules, constant, name)
    has_methods = isinstance(constant, dict | set | frozenset | Hook | str)
    return Method(owner, name) if has_methods or type(constant) is tuple else None


def _is_tuple_method(cls: type, name: str) -> bool:
    inherited = name in ("count", "index") and name not in vars(cls)
    return issubclass(cls, tuple) and (inherited or name == "_replace")


def _class_attribute(b: Builder, cls: type, name: str) -> Operand:
    if hasattr(type(classes.own_members(type(cls)).get(name)), "__set__"):
        raise classes.customised_metaclass(cls, name)
    if issubclass(cls, Enum) and name in cls.__members__:
        return constants.operand_for(b, cls.__members__[name], None)
    if name not in vars(cls):
        known = [*vars(cls), *b.unit.annotations.of_members(cls)]
        raise Refused(f"{cls.__name__} has no attribute {name}", names.suggest(name, known))
    member = vars(cls)[name]
    if type(member) is staticmethod:
        return Known(member.__func__)
    if type(member) is classmethod:
        return Partial(member.__func__, (Known(cls),))
    if classes.is_descriptor(member) and not isinstance(
        member, FunctionType | MethodDescriptorType
    ):
        raise Refused(
            f"{cls.__name__}.{name} uses {type(member).__name__}, which is not supported here",
            "use a field, or read a plain @property through an object",
        )
    annotation, declared = b.unit.annotations.of_members(cls).get(name), None
    if annotation and not isinstance(member, dict | set | frozenset):
        declared = b.unit.annotations.declared(annotation, b.unit.annotations.module_of(cls))
    return constants.operand_for(b, member, declared, name)


def write(b: Builder, owner: Operand, name: str, operand: Operand) -> None:
    if isinstance(owner, Known) and isinstance(owner.constant, ModuleType | type):
        raise Refused(
            f"{name} belongs to a module or a class, and cannot be assigned here",
            "use a `global` in its own module, or a field of an object",
        )
    record = conversions.as_value(b, owner)
    cls: Any = members.class_of(record.type)
    if not isinstance(record.type, RecordType) or cls.__dataclass_params__.frozen:
        raise Refused(f"a {types.describe(record.type)} cannot be changed", "make a new one")
    member = vars(cls).get(name)
    b.unit.upcasts.used(record, name)
    if type(member) is property and isinstance(member.fset, FunctionType):
        b.call(member.fset, record, operand)
        return
    if name not in record.type.fields:
        hint = names.suggest(name, list(record.type.fields))
        raise Refused(f"{cls.__name__} has no field {name}", hint)
    value = conversions.coerce(b, operand, record.type.fields[name])
    b.emit(tree.SetField(record, name, value, span=b.span))
