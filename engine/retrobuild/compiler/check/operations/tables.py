"""Looks run-time keys up in constant dicts."""

from collections.abc import Mapping
from typing import Any

from retrobuild.compiler import ir, tree
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    InnerDict,
    Known,
    Operand,
    Value,
    is_none,
    is_optional,
)
from retrobuild.compiler.check.operations import (
    comparisons,
    constants,
    conversions,
    iteration,
    keys,
    membership,
    reductions,
    sequences,
)
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import ListType, Type

# Keys that fill at least this share of their range index the table directly.
_DENSE_ENOUGH = 0.5


def look_up(
    b: Builder, table: Mapping[Any, object], key: Operand, declared: Type | None = None
) -> Operand:
    """`table[key]`. A missing key is an error that the host reports, like a bad index."""
    if hasattr(table, "__missing__"):
        raise Refused(
            f"a {type(table).__name__} makes up values for missing keys, which is not supported",
            "wrap it in dict(...), and use .get(key, default)",
        )
    keys.check_keys(b, table, key)
    if isinstance(key, Known) and key.constant not in table or not table:
        raise Refused("this key is not in the dict")
    if isinstance(key, Known):
        return constants.operand_for(b, table[key.constant], declared)
    sought = b.hold(conversions.as_value(b, key if None in table else b.present(key)))
    if b.unit.options.check_indices:
        b.require(membership.contains(b, Known(dict(table)), sought), "BAD KEY")
    candidates = [conversions.as_value(b, Known(each)) for each in table]
    comparisons.equal(b, sought, candidates[0])
    entries = list(table.values())
    if all(type(each) is dict for each in entries):
        return InnerDict(table, sought)
    numbers = [number for each in candidates if (number := make.number_in(each)) is not None]
    if not is_optional(sought) and len(numbers) == len(candidates):
        places = range(min(numbers), max(numbers) + 1)
        if len(numbers) >= _DENSE_ENOUGH * len(places):
            by_number = dict(zip(numbers, entries))
            dense = constants.table(b, [by_number.get(n, entries[0]) for n in places], declared)
            place = make.arithmetic("-", sought, make.number(places.start), sequences.POSITION)
            return sequences.item(dense, place)

    def place_if_found(pair: Value) -> Value:
        place, candidate = make.unpack(pair)
        return make.arithmetic("*", place, comparisons.equal(b, candidate, sought))

    numbered = iteration.numbered(b, constants.table(b, list(table)), make.ZERO)
    found = reductions.total(b, iteration.mapped(b, numbered, place_if_found))
    index = tree.Variable("place", types.IntType("int", ir.Int(0, len(entries) - 1)), is_fixed=True)
    b.assign(index, found)
    return sequences.item(constants.table(b, entries, declared), make.read(index))


def view(b: Builder, inner: InnerDict, name: str) -> Operand:
    """Its `keys`, `values` or `items`."""
    views = {outer: tuple(getattr(row, name)()) for outer, row in inner.table.items()}
    every = constants.table(b, [each for row in views.values() for each in row])
    row = conversions.as_value(b, look_up(b, views, inner.key, every.type))
    return make.convert(row, ListType(sequences.list_type(row).contents, "Sequence"))


def get(b: Builder, table: Known | InnerDict, key: Operand, default: Operand) -> Operand:
    if isinstance(table, InnerDict):
        return get(b, *keys.flattened(b, table, key), default)
    key, default = b.keep(key), b.keep(default)
    return conversions.choose(
        b,
        membership.contains(b, table, key),
        lambda: look_up(b, dict(table.constant), key, table.type),
        lambda: default,
        None if is_none(default) else table.type,
    )
