"""Functions as values. A program has a closed set of them, so each is a number.

What one carries, such as a method's object or a closure's variables, goes beside the number.
"""

import ast
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, NamedTuple, cast

from retrobuild.compiler import tree
from retrobuild.compiler.check.core import unification
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    Closure,
    Known,
    Method,
    Operand,
    Partial,
    Scope,
    Value,
)
from retrobuild.compiler.check.definitions import sources
from retrobuild.compiler.check.inference import Inference
from retrobuild.compiler.check.refusals import mismatch
from retrobuild.compiler.tree import make
from retrobuild.compiler.tree.types import Alternative, CallableType, TupleType, Type

TypeOf = Callable[[Operand], Type]


@dataclass
class _Entry:
    number: int
    rebuild: Callable[[Sequence[Operand]], Operand]
    lineage: frozenset[Hashable]
    made_in: int = 0
    """The last pass that made a value of it."""
    called_in: int = 0
    passed_over_in: int = 0


class _Parts(NamedTuple):
    key: Hashable
    name: str
    carried: Sequence[Operand]
    rebuild: Callable[[Sequence[Operand]], Operand]


def is_callable(operand: Operand) -> bool:
    if isinstance(operand, Known):
        return callable(operand.constant) and not isinstance(operand.constant, Enum)
    return isinstance(operand, Closure | Method | Partial)


def environments(closure: Closure) -> list[Value]:
    """The objects that hold the variables which it closes over, from the inside out."""
    chain, names = closure.scope.chain(), sources.free_names(closure.node)
    is_open = any(names & {*scope.captured, *scope.functions} for scope in chain)
    return [scope.environment for scope in chain if scope.environment and is_open]


def surroundings(scope: Scope, given: Sequence[Value]) -> Scope:
    """A closure's scopes as they look from elsewhere, with these as their environments."""
    own = given[0] if scope.environment and given else None
    outer = scope.outer and surroundings(scope.outer, given[bool(own) :])
    modules = {name: it for name, it in scope.bound.items() if name in scope.imported}
    return replace(scope, outer=outer, bound=modules, environment=own)


def _parts(b: Builder, operand: Operand, type_of: TypeOf) -> _Parts:
    match operand:
        case Closure(node, scope, defaults):
            if isinstance(node, ast.Lambda):
                b.unit.inference.learn(("stored", node))
            count = len(held := environments(operand))

            def closure(given: Sequence[Any]) -> Operand:
                return Closure(node, surroundings(scope, given[:count]), tuple(given[count:]))

            name = getattr(node, "name", "lambda")
            return _Parts((node, scope.context), name, [*held, *defaults], closure)
        case Method(receiver, name):
            key = name, type(type_of(receiver)).__name__
            return _Parts(key, name, [receiver], lambda given: Method(given[0], name))
        case Partial(function, arguments, names):
            inner = _parts(b, function, type_of)
            count = len(inner.carried)
            return _Parts(
                (inner.key, names, *(type(type_of(each)).__name__ for each in arguments)),
                inner.name,
                [*inner.carried, *arguments],
                lambda given: Partial(inner.rebuild(given[:count]), tuple(given[count:]), names),
            )
    constant = cast(Known, operand).constant
    return _Parts(constant, getattr(constant, "__name__", "?"), [], lambda given: operand)


def _entries(inference: Inference) -> dict[Hashable, _Entry]:
    return inference.remember("callables", {})


def type_of(b: Builder, operand: Operand, type_of_part: TypeOf) -> CallableType:
    parts, entries = _parts(b, operand, type_of_part), _entries(b.unit.inference)
    lineage = operand.scope.lineage() if isinstance(operand, Closure) else frozenset()
    entry = entries.setdefault(parts.key, _Entry(len(entries), parts.rebuild, lineage))
    entry.rebuild, entry.made_in = parts.rebuild, b.unit.inference.passes
    b.unit.inference.is_stale |= entry.passed_over_in == entry.made_in
    carried = TupleType(tuple(unification.for_variable(type_of_part(it)) for it in parts.carried))
    return CallableType((Alternative(entry.number, parts.name, carried),))


def lineage(b: Builder, types: Iterable[Type]) -> frozenset[Hashable]:
    """The calls that led to the closures in these types."""
    parts = (it for type in types for it in unification.parts(type) if isinstance(it, CallableType))
    numbers = {each.number for part in parts for each in part.alternatives}
    entries = _entries(b.unit.inference).values() if numbers else ()
    return frozenset().union(*(each.lineage for each in entries if each.number in numbers))


def value_of(
    b: Builder, operand: Operand, type_of_part: TypeOf, convert: Callable[[Operand, Type], Value]
) -> Value:
    type = type_of(b, operand, type_of_part)
    (only,), carried = type.alternatives, _parts(b, operand, type_of_part).carried
    parts = map(convert, carried, cast(TupleType, only.captured).items)
    return tree.Pack(type, (make.number(only.number), tree.Pack(only.captured, tuple(parts))))


def widen(value: Value, wanted: CallableType, convert: Callable[[Operand, Type], Value]) -> Value:
    """The same function, as one of more alternatives."""
    found = cast(CallableType, value.type)
    tag, *carried = make.unpack(value)
    own = {each.number: part for each, part in zip(found.alternatives, carried)}
    if found.is_generator != wanted.is_generator or own.keys() - {
        it.number for it in wanted.alternatives
    }:
        raise mismatch(wanted, found)
    parts = (
        convert(own[each.number], each.captured)
        if each.number in own
        else tree.Blank(each.captured)
        for each in wanted.alternatives
    )
    return tree.Pack(wanted, (tag, *parts))


def cases(b: Builder, value: Value) -> list[tuple[Value, Operand]]:
    """What a value that is held may be, each after the test for it.

    An earlier pass may have met a closure in a copy of a function that is no longer called. That
    one is still in the type, but is left out here.
    """
    by_number, inference = list(_entries(b.unit.inference).values()), b.unit.inference
    tag, *carried = make.unpack(value)
    found = []
    for alternative, parts in zip(cast(CallableType, value.type).alternatives, carried):
        entry = by_number[alternative.number]
        if entry.made_in < inference.passes - 1:
            entry.passed_over_in = inference.passes
            continue
        entry.called_in = inference.passes
        test = make.compare("==", tag, make.number(alternative.number))
        found.append((test, entry.rebuild(make.unpack(parts))))
    return found


def were_all_made(inference: Inference) -> bool:
    """Whether this pass made every function value that it was ready to call."""
    return all(
        it.made_in >= it.called_in or it.called_in < inference.passes
        for it in _entries(inference).values()
    )
