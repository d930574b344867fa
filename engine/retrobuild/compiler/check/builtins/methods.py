"""The methods of lists, tuples and constant dicts. `text_methods` has those of strings."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from retrobuild.api.directives import Hook
from retrobuild.compiler.check.builtins import hooks, sorting, text_methods
from retrobuild.compiler.check.core.arguments import bind, is_in_library, signature_of
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    NOTHING,
    InnerDict,
    Known,
    Method,
    Operand,
    Value,
    all_plain,
    is_text,
)
from retrobuild.compiler.check.operations import (
    attributes,
    constants,
    conversions,
    iteration,
    membership,
    records,
    reductions,
    sequences,
    tables,
)
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.library import float_operators, prelude
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import ListType, Type

Compiler = Callable[..., Any]
"""A function here that emits the code, or one in the prelude that is compiled."""
_FALSE, _LAST = Known(False), Known(-1)


def hints(items: ListType, name: str) -> Mapping[int | str, Type]:
    if items.element is None:
        return {}
    if name == "extend":
        return {0: ListType(items.contents)}
    return {int(name == "insert"): items.element} if name != "pop" else {}


def call(
    b: Builder, method: Method, operands: Sequence[Operand], keywords: Mapping[str, Operand]
) -> Operand:
    receiver, name = method.receiver, method.name
    if isinstance(receiver, Known) and isinstance(receiver.constant, Hook):
        return hooks.assign(b, receiver.constant, *operands)
    if name == "_replace":
        if operands:
            raise Refused("_replace takes only keyword arguments", "name the field: _replace(x=1)")
        return records.replaced(b, receiver, keywords)
    if isinstance(receiver, InnerDict):
        available = _DICT_METHODS
    elif isinstance(receiver, Known) and isinstance(receiver.constant, dict | set | frozenset):
        available = _DICT_METHODS if isinstance(receiver.constant, dict) else {}
    elif all_plain(receiver, *operands, *keywords.values()) and isinstance(receiver, Known):
        result = constants.fold(
            lambda it, *a, **k: getattr(it, name)(*a, **k), receiver, *operands, **keywords
        )
        if isinstance(result.constant, list):
            return conversions.new_list(
                b, list(map(Known, result.constant)), types.list_of(types.STR)
            )
        return result
    elif is_text(receiver):
        available = text_methods.METHODS
    elif types.is_numeric(kind := conversions.type_of(b, receiver)):
        available = (
            {"is_integer": float_operators.is_integer} if types.is_real(kind) else _NUMBER_METHODS
        )
        if name not in available:
            raise Refused(f"{types.describe(kind)} has no method {name} here", "use operators")
    else:
        receiver = iteration.as_sequence(b, receiver)
        is_list = sequences.list_type(receiver).kind == "list"
        available = _LIST_METHODS if is_list else _SEQUENCE_METHODS
    if name not in available and isinstance(receiver, Known | InnerDict) and not is_text(receiver):
        return b.apply(
            attributes.read(b, conversions.as_value(b, receiver), name), operands, keywords
        )
    if name not in available:
        hint = f"there are {', '.join(sorted(it for it in available if it[0] != '_'))}"
        raise Refused(f"the method {name} is not supported here", hint)
    compiler = available[name]
    if is_in_library(compiler):
        return b.call(compiler, receiver, *operands, keywords=keywords)
    bind(name, signature_of(compiler), operands, keywords)
    return compiler(b, receiver, *operands, **keywords) or NOTHING


# Lists


def _sort(b: Builder, items: Value, *, key: Operand = NOTHING, reverse: Operand = _FALSE) -> None:
    sorting.sort_in_place(b, items, key, reverse)


def _insert(b: Builder, items: Value, index: Operand, item: Operand, /) -> None:
    item = conversions.as_new_item(b, item, sequences.list_type(items))
    b.call(prelude.insert, items, index, item)


def _pop(b: Builder, items: Value, index: Operand = _LAST, /) -> Operand:
    items = b.hold(items)
    offset, message = conversions.as_int(b, index), "pop from empty list" * (index is _LAST)
    place = b.hold(sequences.position(b, offset, make.length(items), "pop", message))
    item = b.hold(sequences.item(items, place))
    b.change("delete", items, place)
    return item


def _count(b: Builder, items: Value, item: Operand, /) -> Operand:
    return reductions.total(b, membership.matches(b, items, item))


# Dicts


def _get(
    b: Builder, table: Known | InnerDict, key: Operand, default: Operand = NOTHING, /
) -> Operand:
    return tables.get(b, table, key, default)


def _view(name: str) -> Compiler:
    def compiler(b: Builder, table: Known | InnerDict) -> Operand:
        if isinstance(table, InnerDict):
            return tables.view(b, table, name)
        declared = (
            types.list_of(table.type, "Sequence") if table.type and name == "values" else None
        )
        return constants.operand_for(b, getattr(table.constant, name)(), declared)

    return compiler


_NUMBER_METHODS: dict[str, Compiler] = {
    "bit_count": prelude.bit_count,
    "bit_length": prelude.bit_length,
}
_SEQUENCE_METHODS: dict[str, Compiler] = {"count": _count, "index": prelude.index}
_LIST_METHODS: dict[str, Compiler] = {
    **_SEQUENCE_METHODS,
    "append": reductions.append,
    "clear": lambda b, items: b.change("clear", items),
    "copy": lambda b, items: sequences.derived(b, "copy", items),
    "extend": reductions.extend,
    "insert": _insert,
    "pop": _pop,
    "remove": prelude.remove,
    "reverse": lambda b, items: b.change("reverse", items),
    "sort": _sort,
}
_DICT_METHODS: dict[str, Compiler] = {
    "get": _get,
    **{name: _view(name) for name in ("items", "keys", "values")},
}
