"""Tuples, lists, dicts and sets that are written out, and their comprehensions."""

import ast
from collections.abc import Sequence
from functools import partial
from typing import cast

from retrobuild.compiler.check.core import unification
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    Known,
    Method,
    Operand,
    Value,
    all_plain,
    is_immutable,
)
from retrobuild.compiler.check.operations import (
    constants,
    containers,
    conversions,
    iteration,
    keys,
    records,
    reductions,
    sequences,
)
from retrobuild.compiler.check.syntax import comprehensions
from retrobuild.compiler.library import dicts, sets
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import ContainerType, ListType, TupleType, Type


def element_of(expected: Type | None) -> Type | None:
    expected = types.without_none(expected)
    return expected.element if isinstance(expected, ListType) else None


def tuple_(b: Builder, nodes: Sequence[ast.expr], expected: Type | None) -> Operand:
    if any(isinstance(node, ast.Starred) for node in nodes):
        return list_(b, nodes, sequences.new_type(b, expected, "tuple"))
    expected = types.without_none(expected)
    hints: Sequence[Type | None] = [element_of(expected)] * len(nodes)
    if isinstance(expected, TupleType) and len(expected.items) == len(nodes):
        hints = expected.items

    def item(node: ast.expr, hint: Type | None) -> Operand:
        operand = b.evaluate(node, hint)
        with b.at(node):
            is_number = isinstance(operand, Value) and isinstance(operand.type, types.IntType)
            return conversions.fitted(b, operand, hint) if is_number else operand

    items = b.in_order(partial(item, *pair) for pair in zip(nodes, hints))
    if all_plain(*items):
        return constants.fold(lambda *constants: constants, *items)
    row = make.pack(
        [
            each if isinstance(each, Value) else conversions.fitted(b, each, hint)
            for each, hint in zip(items, hints)
        ]
    )
    unification.limited(row.type)
    return row


def list_(b: Builder, nodes: Sequence[ast.expr], type: ListType) -> Value:
    element = type.element

    def item(node: ast.expr) -> Operand:
        with b.at(node):
            operand = b.evaluate(node, element)
            return conversions.as_item(b, operand, type) if element else operand

    if not any(isinstance(node, ast.Starred) for node in nodes):
        return conversions.new_list(b, b.in_order(partial(item, node) for node in nodes), type)
    result = conversions.new_list(b, [], type)
    for node in nodes:
        if isinstance(node, ast.Starred):
            iteration.each(b, b.evaluate(node.value), partial(reductions.append, b, result))
        else:
            reductions.append(b, result, b.evaluate(node, type.element))
    return result


def table(b: Builder, node: ast.Dict | ast.Set, expected: Type | None) -> Operand:
    """It stays a constant, unless it is empty or turns out to be changed or passed about."""
    type = containers.new_type(b, dicts.Dict if isinstance(node, ast.Dict) else sets.Set, expected)
    entry = type.entries.element
    if isinstance(node, ast.Dict):
        hint = entry.items[1] if isinstance(entry, TupleType) else None
        parts = [it for pair in zip(node.keys, node.values) for it in zip(pair, (None, hint))]
    else:
        parts = [(item, entry) for item in node.elts]
    if any(part is None or isinstance(part, ast.Starred) for part, _ in parts):
        return _merged(b, node, type)
    operands = b.in_order(partial(b.evaluate, part, hint) for part, hint in parts if part)
    width = 2 if isinstance(node, ast.Dict) else 1
    rows = [operands[start : start + width] for start in range(0, len(operands), width)]
    is_constant = all(isinstance(it, Known) and _never_changes(it.constant) for it in operands)
    if operands and is_constant and not b.unit.inference.knows(("stored", node)):
        return _constant_table(b, node, cast(list[list[Known]], rows))
    if not all_plain(*(row[0] for row in rows)):
        return _filled(b, type, rows)
    known = [cast(Known, row[0]).constant for row in rows]
    kinds = [conversions.type_of(b, row[-1]) for row in rows]
    if width == 2 and (cls := containers.record_class(b, known, kinds, type.entries.contents)):
        return records.of_fields(b, cls, {key: row[1] for key, row in zip(known, rows)})
    if len(set(known)) < len(known):
        return _filled(b, type, rows)
    entries = [
        make.pack([conversions.as_value(b, it) for it in row]) if width == 2 else row[0]
        for row in rows
    ]
    return make.convert(conversions.new_list(b, entries, type.entries), type)


def _never_changes(constant: object) -> bool:
    return is_immutable(constant) or isinstance(constant, dict | frozenset)


def _constant_table(b: Builder, node: ast.Dict | ast.Set, rows: list[list[Known]]) -> Known:
    keys.check_keys(b, [row[0].constant for row in rows])
    if isinstance(node, ast.Set):
        known = constants.fold(lambda *items: set(items), *(item for (item,) in rows))
    else:
        known = Known({key.constant: value.constant for key, value in rows})
    b.unit.displays[id(known.constant)] = known.constant, node
    return known


def _filled(b: Builder, type: ContainerType, rows: Sequence[Sequence[Operand]]) -> Value:
    rows = [[b.keep(each) for each in row] for row in rows]
    result = containers.empty(b, type)
    for row in rows:
        _add(b, result, row)
    return result


def _add(b: Builder, table: Value, row: Sequence[Operand]) -> None:
    b.apply(Method(table, "add" if len(row) == 1 else "__setitem__"), row)


def _merged(b: Builder, node: ast.Dict | ast.Set, type: ContainerType) -> Value:
    result = containers.empty(b, type)
    rows = zip(node.keys, node.values) if isinstance(node, ast.Dict) else zip(node.elts)
    for place, (*key, item) in enumerate(rows):
        if isinstance(item, ast.Starred) or key == [None]:
            more = b.evaluate(cast(ast.expr, item.value if isinstance(item, ast.Starred) else item))
            if place == 0 and key and containers.is_record_value(more):
                result = conversions.as_value(b, b.apply(Method(more, "copy")))
            else:
                b.apply(Method(result, "update"), [more])
        else:
            _add(b, result, b.in_order(partial(b.evaluate, it) for it in (*key, item) if it))
    return result


def comprehended(b: Builder, node: ast.DictComp | ast.SetComp, expected: Type | None) -> Value:
    is_dict = isinstance(node, ast.DictComp)
    result = containers.empty(
        b, containers.new_type(b, dicts.Dict if is_dict else sets.Set, expected)
    )
    entries = comprehensions.generator(b, node)
    iteration.each(
        b, entries, lambda it: _add(b, result, make.unpack(b.hold(it)) if is_dict else [it])
    )
    return result
