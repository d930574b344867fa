"""Statements that change the length of a list."""

from retrobuild.compiler import ir
from retrobuild.compiler.ir import make
from retrobuild_targets.dos.codegen.lir import ZERO, Block, Value
from retrobuild_targets.dos.codegen.lower.places import ROOM, SEGMENT
from retrobuild_targets.dos.codegen.lower.scope import Scope


def append(scope: Scope, place: ir.ListVariable, value: ir.Expression) -> None:
    builder, places, end = scope.builder, scope.places, ir.Length(place, ir.LENGTH)
    if place.grows:
        length, full, done = places.count(place), Block(), Block()
        builder.branch("e", length, places.load(places.header(place, ROOM)), full, done)
        with builder.sometimes():
            builder.start(full)
            scope.run("reserve_items", _header(scope, place), builder.add(length, 1))
        builder.start(done)
    if isinstance(value.type, ir.Text):
        text = scope.texts.heap.owned(value)
        places.store(places.item(place, end), text)
    else:
        places.set_item(place, end, value)
    places.store(places.length(place), builder.add(places.count(place), 1))


def insert(
    scope: Scope, place: ir.ListVariable, count: ir.Expression, index: ir.Expression | None
) -> None:
    added, later = scope.numbers.word(count), ZERO if index is None else scope.numbers.word(index)
    if index is not None:
        later = scope.builder.compute("sub", scope.places.count(place), later)
    scope.run("insert_items", _header(scope, place), added, later)


def truncate(scope: Scope, place: ir.ListVariable, length: ir.Expression) -> None:
    kept = scope.numbers.word(length)
    if isinstance(place.element, ir.Text):
        scope.run("free_texts", _header(scope, place), kept)
    scope.places.store(scope.places.length(place), kept)


def drop_last(scope: Scope, place: ir.ListVariable) -> None:
    truncate(scope, place, make.subtract(ir.Length(place, ir.LENGTH), make.ONE))


def _header(scope: Scope, place: ir.ListVariable) -> Value:
    return scope.places.header(place, SEGMENT).offset
