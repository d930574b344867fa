"""Which constants can be the keys of a dict, or the items of a set."""

import dataclasses
from collections.abc import Collection
from typing import Any

from retrobuild.compiler import tree
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import InnerDict, Known, Operand
from retrobuild.compiler.check.definitions import classes, purity
from retrobuild.compiler.check.operations import conversions
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.diagnostics import Problem
from retrobuild.compiler.tree import make

_STEADY_KEYS = "use @dataclass(frozen=True)"


def check_keys(b: Builder, table: Collection[Any], sought: Operand | None = None) -> None:
    """We find a key by comparing, which is right only if equal keys always hash alike."""
    for key in table:
        if type(key) not in (int, float, str):
            _check_key(b, key)
            if key not in table:
                raise Refused("one of these keys has been changed", _STEADY_KEYS)
    if isinstance(sought, Known):
        _check_key(b, sought.constant)


def _check_key(b: Builder, key: Any) -> None:
    customised = classes.special_methods(type(key)).keys() & {"__eq__", "__hash__"}
    purity.require(b.modules, key, *sorted(customised))
    for item in tuple.__iter__(key) if isinstance(key, tuple) else ():
        _check_key(b, item)
    options = getattr(type(key), "__dataclass_params__", None)
    if options or "__eq__" not in customised:
        classes.check_hash(type(key))
    if not (options and options.eq):
        return
    name, fields = type(key).__name__, dataclasses.fields(key)
    _check_key(b, tuple(getattr(key, field.name) for field in fields if field.compare))
    if not options.frozen:
        stored = make.unconverted(conversions.as_value(b, Known(key)))
        assert isinstance(stored, tree.Existing)
        problem = Problem(b.span, f"a {name} that is a key here may be changed", _STEADY_KEYS)
        b.unit.hindsight.refuse_if(lambda facts: facts.may_change(stored.object), problem)


def flattened(b: Builder, inner: InnerDict, key: Operand) -> tuple[Known, Operand]:
    """One plain dict and one key, to stand for the inner dict and a key of its own."""
    rows = inner.table.items()
    for _, row in rows:
        check_keys(b, row, key)
    if isinstance(key, Known):
        having = {outer: row[key.constant] for outer, row in rows if key.constant in row}
        return Known(having), inner.key
    pairs = {(outer, own): value for outer, row in rows for own, value in row.items()}
    return Known(pairs), make.pack([inner.key, conversions.as_value(b, key)])
