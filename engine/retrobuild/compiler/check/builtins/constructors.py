"""`dict(...)`, `set(...)` and their like: an empty one, which the library then fills."""

import collections
from collections.abc import Callable
from typing import Any

from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import NOTHING, Known, Method, Operand, Value, is_none
from retrobuild.compiler.check.operations import containers, conversions, records
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.library import deques, dicts, sets
from retrobuild.compiler.tree.types import CallableType, ContainerType, TupleType, Type


def _filled(
    b: Builder, type: ContainerType, source: Operand | None, method: str = "update"
) -> Value:
    source = source and b.keep(source)
    result = containers.empty(b, type)
    if source and not is_none(source):
        b.apply(Method(result, method), [source])
    return result


def _dict(cls: type) -> Callable[..., Operand]:
    def compiler(
        b: Builder, expected: Type | None, source: Operand | None = None, /, **named: Operand
    ) -> Operand:
        type, named = (
            containers.new_type(b, cls, expected),
            {k: b.keep(v) for k, v in named.items()},
        )
        if cls is dicts.Dict and not source:
            kinds = [conversions.type_of(b, each) for each in named.values()]
            if record := containers.record_class(b, list(named), kinds, type.entries.contents):
                return records.of_fields(b, record, named)
        if source and containers.is_record_value(source) and cls is dicts.Dict:
            result = b.apply(Method(source, "copy"))
        else:
            result = _filled(b, type, source)
        for key, value in named.items():
            if cls is dicts.Counter and source:
                b.apply(Method(result, "update"), [], {key: value})
            else:
                b.apply(Method(result, "__setitem__"), [Known(key), value])
        return result

    return compiler


def _default_dict(
    b: Builder, expected: Type | None, factory: Operand, source: Operand | None = None, /
) -> Operand:
    function = conversions.type_of(b, factory)
    if not isinstance(function, CallableType) or function.items[1:] != (TupleType(()),):
        raise Refused(
            "a defaultdict needs one function, which uses no local variable", "use setdefault"
        )
    return _filled(b, containers.new_type(b, dicts.DefaultDict, expected, function), source)


def _set(cls: type) -> Callable[..., Operand]:
    def compiler(b: Builder, expected: Type | None, source: Operand | None = None, /) -> Operand:
        return _filled(b, containers.new_type(b, cls, expected), source, "_add_all")

    return compiler


def _deque(
    b: Builder, expected: Type | None, iterable: Operand | None = None, maxlen: Operand = NOTHING
) -> Operand:
    if not (isinstance(maxlen, Known) and isinstance(maxlen.constant, int | None)):
        raise Refused("a deque's maxlen must be a constant", "call popleft when it is too long")
    type = containers.new_type(b, deques.Deque, expected, maxlen.constant)
    return _filled(b, type, iterable, "extend")


COMPILERS: dict[Any, Callable[..., Operand]] = {
    dict: _dict(dicts.Dict),
    collections.OrderedDict: _dict(dicts.OrderedDict),
    collections.Counter: _dict(dicts.Counter),
    collections.defaultdict: _default_dict,
    collections.deque: _deque,
    set: _set(sets.Set),
    frozenset: _set(sets.FrozenSet),
}
