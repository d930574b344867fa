"""Turns annotations and class definitions into the language's types."""

import ast
import collections.abc
import dataclasses
import enum
import inspect
import sys
import typing
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from types import ModuleType, NoneType, UnionType
from typing import Any

from retrobuild.api.sizes import Capacity, Width
from retrobuild.compiler import declarations, ir
from retrobuild.compiler.check.definitions import classes, sources
from retrobuild.compiler.check.refusals import (
    Refused,
    about,
    no_files,
    no_floats,
    no_mutable,
    no_type_variables,
)
from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.source import span_of
from retrobuild.compiler.tree import types
from retrobuild.compiler.tree.types import Type

Namespace = dict[str, Any]

_READ_ONLY = (collections.abc.Sequence, collections.abc.Collection, collections.abc.Iterable)
_SIMPLE: dict[object, Type] = {
    int: types.INT,
    bool: types.BOOL,
    str: types.STR,
    None: types.NONE,
    NoneType: types.NONE,
}


class Annotations:
    def __init__(self, game_modules: Iterable[ModuleType], trees: Mapping[str, ast.Module]) -> None:
        self._trees = trees
        self._declarations: dict[int, Mapping[str, object]] = {}
        self._modules = {module.__name__: module for module in game_modules}
        self._classes: dict[type, Type] = {}
        self._definitions: dict[type, ast.ClassDef | None] = {}
        self._unfinished: set[type] = set()

    def of_module(self, module: Namespace) -> Mapping[str, object]:
        """The annotations of its names, each ready for `evaluate`."""
        if id(module) not in self._declarations:
            name, found = module["__name__"], {}
            if tree := self._trees.get(module.get("__file__", "")):
                found = declarations.of(tree, module)
            elif name in sys.modules:
                found = inspect.get_annotations(sys.modules[name])
            self._declarations[id(module)] = found
        return self._declarations[id(module)]

    def evaluate(self, annotation: object, module: Namespace) -> Any:
        """The object that an annotation names, whether it is syntax, a string or that object."""
        if isinstance(annotation, typing.ForwardRef):
            annotation = annotation.__forward_arg__
        if _is_alias(annotation):
            return self._meaning(annotation, module)
        if isinstance(annotation, ast.expr):
            annotation = ast.unparse(annotation)
        if not isinstance(annotation, str):
            return annotation
        try:
            named = eval(annotation, module)
        except Exception as error:
            raise Refused(f"cannot read the annotation {annotation}: {error}") from None
        return self.evaluate(named, module) if named != annotation else None

    def _meaning(self, alias: Any, module: Namespace) -> Any:
        """What a `type` statement stands for."""
        try:
            meaning = alias.__value__
            is_circular = _mentions(meaning, alias, {alias})
        except Exception as error:
            raise Refused(f"cannot read the type {alias.__name__}: {error}") from None
        if is_circular:
            raise _contains_itself(alias.__name__)
        return self.evaluate(meaning, module)

    def declared(self, annotation: object, module: Namespace) -> Type | None:
        """A variable's type, or None where a bare `Final` leaves it to the value."""
        hint = self.evaluate(annotation, module)
        return None if hint in (typing.Final, typing.ClassVar) else self.resolve(hint, module)

    def of_values(self, annotation: object, module: Namespace) -> Type | None:
        """The declared type of a constant dict's values."""
        hint = self.evaluate(annotation, module)
        if typing.get_origin(hint) is typing.Final:
            hint = typing.get_args(hint)[0]
        arguments = typing.get_args(hint)
        if len(arguments) != 2 or typing.get_origin(arguments[1]) is dict:
            return None
        return self.resolve(arguments[1], module)

    def resolve(self, annotation: object, module: Namespace) -> Type:
        hint = self.evaluate(annotation, module)
        origin, arguments = typing.get_origin(hint), typing.get_args(hint)
        if origin is typing.Annotated:
            return _with_marks(self.resolve(arguments[0], module), arguments[1:])
        if origin in (typing.Final, typing.ClassVar):
            return self.resolve(arguments[0], module)
        if origin is typing.Literal and type(arguments[0]) in _SIMPLE:
            return _SIMPLE[type(arguments[0])]
        if origin is list and arguments:
            return types.list_of(self._item(arguments[0], module))
        if origin in _READ_ONLY and arguments:
            return types.list_of(self._item(arguments[0], module), "Sequence")
        if origin is tuple and arguments[1:] == (...,):
            return types.list_of(self._item(arguments[0], module), "tuple")
        if origin is tuple and arguments:
            return types.TupleType(tuple(self._item(item, module) for item in arguments))
        if origin in (typing.Union, UnionType) and len(arguments) == 2 and NoneType in arguments:
            return types.or_none(self.resolve(arguments[arguments[0] is NoneType], module))
        if hint is bytes:
            return types.list_of(types.U8, "bytes")
        if hint is typing.NoReturn:
            return types.NONE
        if isinstance(hint, typing.NewType):
            return self.resolve(hint.__supertype__, module)
        if origin is None and (hint is None or isinstance(hint, type)):
            return _SIMPLE.get(hint) or self.of_class(typing.cast(type, hint))
        raise _unsupported(origin or hint)

    def is_open(self, annotation: object, module: Namespace) -> bool:
        """Whether an inline function's annotation accepts more than one type."""
        hint = self.evaluate(annotation, module)
        if isinstance(hint, typing.TypeVar) or hint in (object, Any):
            return True
        if typing.get_origin(hint) is collections.abc.Callable:
            return True
        inner = typing.get_args(hint)[:1] if typing.get_origin(hint) is not typing.Literal else ()
        return any(self.is_open(argument, module) for argument in inner)

    def of_class(self, cls: type) -> Type:
        if cls in self._unfinished:
            raise _contains_itself(cls.__name__)
        if cls not in self._classes:
            self._unfinished.add(cls)
            try:
                self._classes[cls] = self._read_class(cls)
            finally:
                self._unfinished.remove(cls)
        return self._classes[cls]

    def module_of(self, cls: type) -> Namespace:
        return vars(self._modules.get(cls.__module__) or sys.modules[cls.__module__])

    def _item(self, annotation: object, module: Namespace) -> Type:
        item = self.resolve(annotation, module)
        if item == types.NONE:
            raise Refused("None alone is not a type for an item", "write `int | None` or the like")
        return storable(item)

    def _read_class(self, cls: type) -> Type:
        is_named_tuple = issubclass(cls, tuple) and hasattr(cls, "_fields")
        if not (is_named_tuple or issubclass(cls, enum.Enum) or dataclasses.is_dataclass(cls)):
            raise _unsupported(cls)
        if typing.Generic in typing.cast(tuple[object, ...], cls.__bases__):
            raise no_type_variables(self.place(cls, ""))
        if cls.__bases__ not in [(object,), (tuple,), (enum.Enum,), (enum.IntEnum,)]:
            raise Refused(
                f"inheritance is not supported, and {cls.__name__} inherits from "
                f"{cls.__bases__[0].__name__}",
                "use a plain dataclass, NamedTuple, Enum or IntEnum; a field can hold another",
            )
        try:
            fields = self._fields(cls)
        except classes.Unmodelled as refused:
            refused.span = self.place(cls, refused.member)
            raise
        if issubclass(cls, enum.Enum):
            return types.EnumType(cls)
        if not fields:
            raise Refused(f"{cls.__name__} has no annotated fields", "give it at least one")
        if is_named_tuple:
            return types.TupleType(tuple(fields.values()), cls)
        return types.RecordType(cls, fields)

    def _fields(self, cls: type) -> dict[str, Type]:
        hints = {} if issubclass(cls, enum.Enum) else self.of_members(cls)
        if dataclasses.is_dataclass(cls):
            # A field's type is what the annotation meant when the class was made, if it had a
            # meaning by then.
            hints = {
                it.name: hints[it.name] if isinstance(it.type, typing.ForwardRef) else it.type
                for it in dataclasses.fields(cls)
            }
        classes.check(cls, hints)
        fields = {}
        for name, hint in hints.items():
            with about(f"{cls.__name__}.{name}", self.place(cls, name)):
                fields[name] = self._item(hint, self.module_of(cls))
        return fields

    def of_members(self, cls: type) -> Mapping[str, object]:
        """The annotations in a class's own body."""
        try:
            return inspect.get_annotations(cls)
        except Exception as error:  # From Python 3.14 on they run only now, and all together.
            if not (node := self._definition(cls)):
                raise Refused(f"cannot read the annotations of {cls.__name__}: {error}") from None
        lines = [line for line in node.body if isinstance(line, ast.AnnAssign)]
        return {ast.unparse(line.target): line.annotation for line in lines}

    def place(self, cls: type, member: str) -> Span | None:
        """Where one of the game's classes defines this member, or else where it is itself."""
        node = self._definition(cls)
        file = self.module_of(cls).get("__file__", "")
        return span_of(sources.member(node, member), file) if node else None

    def _definition(self, cls: type) -> ast.ClassDef | None:
        if cls not in self._definitions:
            tree = self._trees.get(self.module_of(cls).get("__file__", ""))
            self._definitions[cls] = sources.class_named(tree, cls.__name__) if tree else None
        return self._definitions[cls]


def storable(type: Type) -> Type:
    """An IntEnum's members can be constants of any size, but not values at run time."""
    inner = types.without_none(type)
    if isinstance(inner, types.EnumType) and inner.is_int and inner.values is None:
        raise Refused(f"the values of {inner.cls.__name__} must be from -32768 to 32767")
    return type


def signature(callee: Any) -> inspect.Signature:
    """From Python 3.14 on, asking for one runs its annotations, which need not all work."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(callee, annotation_format=Format.FORWARDREF)
    return inspect.signature(callee)


def _is_alias(hint: object) -> bool:
    return type(hint).__name__ == "TypeAliasType"  # Python 3.11 has no such class.


def _mentions(hint: Any, alias: object, seen: set[object]) -> bool:
    if _is_alias(hint) and hint not in seen:
        return _mentions(hint.__value__, alias, seen | {hint})
    return hint is alias or any(_mentions(each, alias, seen) for each in typing.get_args(hint))


def _contains_itself(name: str) -> Refused:
    return Refused(
        f"{name} contains itself, which needs a heap",
        "keep the objects in one list, and refer to them by position",
    )


def _with_marks(type: Type, marks: Iterable[object]) -> Type:
    for mark in marks:
        if isinstance(mark, Width):
            type = types.IntType(mark.name, ir.Int(mark.low, mark.high))
        elif isinstance(mark, Capacity):
            if not isinstance(type, types.ListType | types.StrType):
                raise Refused(f"only lists and strings have a capacity, not {types.describe(type)}")
            if not isinstance(mark.items, int) or not 0 < mark.items < ir.LENGTH.high:
                raise Refused(f"a capacity must be from 1 to 32766, not {mark.items!r}")
            type = dataclasses.replace(type, capacity=mark.items)
    return type


def _unsupported(hint: object) -> Refused:
    name = getattr(hint, "__name__", str(hint))
    if isinstance(hint, typing.TypeVar) or _is_alias(hint):
        return no_type_variables()
    if hint in (float, complex):
        return no_floats()
    if hint in (dict, set, frozenset, collections.abc.Mapping):
        return no_mutable(name)
    if hint in (list, tuple):
        return Refused(f"this {name} does not say what it holds", "write list[int] or the like")
    if hint in (typing.Union, UnionType):
        return Refused(
            "the only union supported is a type with None", "use a NamedTuple with a field for each"
        )
    if hint is collections.abc.Callable:
        return Refused("functions are not supported as values", "pass an Enum, and match on it")
    if hint in (collections.abc.Iterator, collections.abc.Generator):
        return Refused(f"{name} is not supported", "use a list or a Sequence")
    if isinstance(hint, type) and hint.__module__.startswith("<game"):
        return Refused(f"{name} is a plain class", "make it a @dataclass, NamedTuple or Enum")
    if isinstance(hint, type) and issubclass(hint, PurePath):
        return no_files("a path")
    if getattr(hint, "__module__", None) == "itertools":
        return Refused(f"{name} is from another library, which cannot be compiled", "use loops")
    return Refused(
        f"the type {name} is not supported",
        "use int, bool, str, a list, a tuple, a dataclass, a NamedTuple or an Enum",
    )
