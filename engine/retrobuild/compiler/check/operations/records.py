"""Making the objects of a dataclass, a NamedTuple or an enum."""

import ast
import dataclasses
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from types import FunctionType
from typing import Any

from retrobuild.compiler import tree
from retrobuild.compiler.check.core.arguments import bind
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Known, Lambda, Operand, Scope
from retrobuild.compiler.check.definitions import annotations
from retrobuild.compiler.check.operations import constants, conversions, enums, members
from retrobuild.compiler.check.refusals import Refused, about, no_mutable
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import EnumType, TupleType, Type


def construct(
    b: Builder, type: Type, operands: Sequence[Operand], keywords: Mapping[str, Operand]
) -> Operand:
    cls: Any = members.class_of(type)
    if isinstance(type, EnumType):
        if len(operands) != 1 or keywords:
            raise Refused(f"{cls.__name__} takes one value")
        return enums.member_with(b, type, operands[0])
    signature = annotations.signature(cls)
    given = bind(cls.__name__, signature, operands, keywords)
    fields = members.field_types(type)
    if isinstance(type, TupleType):
        items = [given.get(name) or Known(signature.parameters[name].default) for name in fields]
        return make.pack(conversions.coerce_each(b, items, type.items), cls)
    if not given.keys() <= fields.keys():
        raise Refused("InitVar is not supported", "use an ordinary field, or a function")
    missing = [each for each in dataclasses.fields(cls) if each.name not in given]
    if any(each.default_factory is not dataclasses.MISSING for each in missing):
        given = {name: b.keep(operand) for name, operand in given.items()}
    for each in missing:
        with _about_default(b, cls, each.name):
            given[each.name] = b.keep(_default(b, cls, each, fields[each.name]))
    contents = []
    for name, wanted in fields.items():
        is_default = any(each.name == name for each in missing)
        with b.watching(name), _about_default(b, cls, name) if is_default else nullcontext():
            contents.append(conversions.coerce(b, given[name], wanted))
    record = b.perform(tree.New(type, tuple(contents)), cls.__name__.lower())
    # The generated `__init__` decides, which `init=False` leaves out.
    is_called = "__init__" in vars(cls) and "__post_init__" in cls.__init__.__code__.co_names
    if is_called and (finish := members.method_of(type, "__post_init__")):
        init_vars = [it for it in signature.parameters.values() if it.name not in fields]
        b.call(finish, record, *(Known(it.default) for it in init_vars))
    return record


def _about_default(b: Builder, cls: type, name: str) -> AbstractContextManager[None]:
    return about(f"{cls.__name__}.{name}", b.unit.annotations.place(cls, name))


def _default(b: Builder, cls: type, field: dataclasses.Field[Any], type: Type) -> Operand:
    factory: Any = field.default_factory
    if field.default is not dataclasses.MISSING:
        # The field's own copy is only a record of what these were at first.
        default = field.default if "__slots__" in vars(cls) else vars(cls)[field.name]
        if parameter := annotations.signature(cls).parameters.get(field.name):
            default = parameter.default
        return constants.operand_for(b, default, type)
    if factory is dataclasses.MISSING:
        return tree.Blank(type)  # Until `__post_init__` sets it.
    if factory in (dict, set):
        raise no_mutable(factory.__name__)
    callee: Operand = Known(factory)
    if isinstance(factory, FunctionType):
        node = b.modules.sources.definition(factory)
        if isinstance(node, ast.Lambda):
            callee = Lambda(node, Scope(factory.__globals__, factory.__code__.co_filename, set()))
    return b.apply(callee, [], {}, type)


def replaced(b: Builder, original: Operand, changes: Mapping[str, Operand]) -> Operand:
    """`dataclasses.replace`, and a NamedTuple's `_replace`."""
    value = b.keep(conversions.as_value(b, original))
    cls = members.class_of(value.type)
    if cls is None or not members.field_names(value.type):
        raise Refused(f"{types.describe(value.type)} has no fields to replace")
    b.unit.upcasts.used(value, "__init__")
    kept = {name: members.field(value, name) for name in annotations.signature(cls).parameters}
    return construct(b, b.unit.annotations.of_class(cls), [], {**kept, **changes})
