"""`sorted` and `list.sort`, and what a key or a `__lt__` can notice of them."""

from collections.abc import Callable
from dataclasses import replace

from retrobuild.compiler import tree
from retrobuild.compiler.check import inference
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Known, Operand, Value, truth_value
from retrobuild.compiler.check.definitions import classes
from retrobuild.compiler.check.operations import (
    conversions,
    dispatch,
    floats,
    iteration,
    members,
    reductions,
    sequences,
)
from retrobuild.compiler.diagnostics import Problem
from retrobuild.compiler.library import prelude
from retrobuild.compiler.tree import make, types, walk

Ranking = Callable[[Value], Value] | None


def key_function(b: Builder, key: Operand) -> Ranking:
    return None if isinstance(key, Known) and key.constant is None else applier(b, key)


def applier(b: Builder, function: Operand) -> Callable[[Value], Value]:
    function = b.keep(function)
    return lambda item: conversions.as_value(b, b.apply(function, [item]))


def sort_new(b: Builder, items: Value, key: Operand, reverse: Operand) -> None:
    """For a list that nothing else can reach yet."""
    descending = b.hold(dispatch.truth(b, reverse))
    _sort(b, b.hold(items), key_function(b, key), descending)


def sort_in_place(b: Builder, items: Value, key: Operand, reverse: Operand) -> None:
    """CPython empties a list while it sorts it, and fails if it is not still empty afterwards."""
    items, descending = b.hold(items), b.hold(dispatch.truth(b, reverse))
    ranking, is_seen = key_function(b, key), ("the sorted list is seen", b.span)
    if b.unit.inference.knows(is_seen):
        taken = sequences.derived(b, "copy", items)
        b.change("clear", items)
        _sort(b, taken, ranking, descending)
        b.require(make.compare("==", make.length(items), make.ZERO), "BAD LENGTH")
        b.change("replace", items, taken)
        return
    if asking := _sort(b, items, ranking, descending):
        b.unit.hindsight.learn_if(lambda facts: facts.touches(asking, items), is_seen)


def _sort(b: Builder, items: Value, ranking: Ranking, descending: Value) -> list[walk.Node]:
    """Returns the parts of the sort that run the game's own code."""
    asking: list[walk.Node] = []
    if ranking:

        def rank(item: Value) -> Value:
            with b.capture() as steps:
                result = ranking(item)
            b.emit(*steps)
            asking.extend([*steps, result])
            return result

        ranks = reductions.collect(b, iteration.mapped(b, items, rank))
    elif inference.peek(sequences.list_type(items).contents) is None:
        return asking
    elif not (types.is_number(item := sequences.item_type(items)) or floats.is_native(b, item)):
        ranks = sequences.derived(b, "copy", items)
    else:
        b.change("sort", items)
        with b.when(descending):
            b.change("reverse", items)
        return asking
    with b.capture() as steps:
        b.call(prelude.sort_by, items, ranks, truth_value(descending))
    b.emit(*steps)
    if members.has_method(ranks.type, classes.ORDER_METHODS):
        # Which pairs are compared, and how often, differs even between versions of CPython.
        message = "this sort calls a comparison method that changes or prints something"
        problem = Problem(b.span, message, "let the method only compare")
        b.unit.hindsight.refuse_if(lambda facts: facts.calls_have_effects(steps), problem)
        calls = (it for it in walk.nodes(steps) if isinstance(it, tree.Call))
        asking += [replace(call, arguments=()) for call in calls]
    return asking
