"""Dicts, sets and deques: the library's classes for them, and when a dict is really a record."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from types import FunctionType
from typing import Any, cast

from retrobuild.compiler import tree
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Operand, Value
from retrobuild.compiler.check.inference import Inferred
from retrobuild.compiler.check.operations import sequences
from retrobuild.compiler.check.refusals import Remedy
from retrobuild.compiler.library import deques, dicts, sets
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import ContainerType, Type, TypeVariable

LIBRARY_CLASSES: dict[type, type] = {
    cls.stands_for: cls
    for cls in (
        *(dicts.Dict, dicts.OrderedDict, dicts.DefaultDict, dicts.Counter),
        *(sets.Set, sets.FrozenSet, deques.Deque),
    )
}


def entries(container: Value) -> Value:
    return make.convert(container, cast(ContainerType, container.type).entries)


def new_type(
    b: Builder, cls: type, expected: Type | None, setting: Hashable = None
) -> ContainerType:
    hint = types.without_none(expected)
    is_hint = isinstance(hint, ContainerType) and hint.cls is cls
    like = hint.entries if isinstance(hint, ContainerType) and is_hint else None
    return ContainerType(cls, sequences.new_type(b, like), setting)


def empty(b: Builder, type: ContainerType) -> Value:
    return make.convert(b.perform(tree.New(type.entries, ()), type.cls.__name__), type)


def record_class(
    b: Builder, keys: Sequence[object], kinds: Iterable[object], contents: TypeVariable
) -> type | None:
    """For a dict with these constant keys, if its values have no one type.

    That is often seen only at a later store, so the dict's own type is told what to try then.
    """
    if not keys or not all(type(key) is str for key in keys):
        return None
    remedy, found = Remedy("a dict is a record", frozenset(keys)), set(kinds)
    has_number = found & {int, types.INT, float, b.unit.float}
    is_plainly_mixed = has_number and found & {bool, types.BOOL, str, types.STR}
    if is_plainly_mixed or b.unit.inference.knows(remedy):
        return fixed_keys(keys)
    if isinstance(contents, Inferred):
        contents.remedy = contents.remedy or remedy
    return None


def fixed_keys(keys: Sequence[Any]) -> type:
    return _record_class(tuple(keys))


@cache
def _record_class(keys: tuple[str, ...]) -> type:
    """Each is a family of its own, so two kinds of record may use one key for different things."""
    members = {name: it for name, it in vars(dicts.Record).items() if isinstance(it, FunctionType)}
    for name in "__repr__", "__eq__":  # These go through the fields, so each class has its own.
        members[name] = FunctionType(members[name].__code__, vars(dicts))
    return type("dict", (), {**members, "__keys__": keys, "__module__": dicts.__name__})


def is_record(cls: type | None) -> bool:
    return hasattr(cls, "__keys__")


def is_record_value(operand: Operand | None) -> bool:
    return isinstance(operand, Value) and is_record(getattr(operand.type, "cls", None))


def keys_of(cls: type) -> tuple[str, ...]:
    return getattr(cls, "__keys__", ())
