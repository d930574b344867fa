"""Packs each list of strings into one string, since the calculator has no such lists.

`packed_texts` has the three ways. Where the items are all as long as each other, as in a grid of
characters, a loop over a run of them becomes one operation on the string.
"""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from retrobuild.compiler import ir
from retrobuild.compiler.analysis import effects, intervals
from retrobuild.compiler.ir import make, walk
from retrobuild.compiler.ir.code import Code
from retrobuild.compiler.ir.rewriting import substitute
from retrobuild_targets.ti83.codegen.packed_texts import Even, Packed, Ragged, Table

_LONGEST_LITERAL = 64
"""Of one item repeated."""


def pack_text_lists(program: ir.Program) -> ir.Program:
    uses: dict[ir.ListVariable, list[Any]] = defaultdict(list)
    for function in program.functions.values():
        for node in walk.nodes(function.body):
            place = getattr(node, "place", None)
            if isinstance(place, ir.ListVariable) and isinstance(place.element, ir.Text):
                uses[place].append(node)
    if not uses:
        return program
    packer = _Packer({place: _packing(place, nodes) for place, nodes in uses.items()})
    packed = walk.map_functions(program, lambda it: it.with_body(packer.body(it.body)))
    entry = packed.functions[packed.entry]
    start = Code(entry.span)
    for each in packer.lists.values():
        if isinstance(each, Even):
            each.begin(start)
    entry = entry.with_body((*start.body, *entry.body))
    return replace(packed, functions={**packed.functions, entry.name: entry})


def _packing(place: ir.ListVariable, uses: list[Any]) -> Table | Even | Ragged:
    if place.initial and not any(isinstance(it, ir.ListChange) for it in uses):
        return Table(place)
    assert isinstance(place.element, ir.Text)
    # A pool's unused slots hold empty strings. Those are at most moved about, and may be padded.
    stored = [it.value for it in uses if isinstance(it, ir.SetItem | ir.Append)]
    moved = [it for it in stored if isinstance(it, ir.Item) and it.place is place]
    seen: list[ir.Expression] = [
        it for it in uses if isinstance(it, ir.Item) and not any(it is each for each in moved)
    ]
    seen += [it for it in stored if not isinstance(it, ir.TextConstant) and it not in moved]
    full = ir.Text(place.element.longest, place.element.longest)
    is_even = full.longest and all(it.type == full for it in seen)
    return Even(place) if is_even else Ragged(place)


class _Packer:
    def __init__(self, lists: dict[ir.ListPlace, Table | Even | Ragged]) -> None:
        self.lists = lists

    def body(self, body: ir.Body) -> ir.Body:
        return tuple(new for old in body for new in self._statement(old))

    def _statement(self, old: ir.Statement) -> ir.Body:
        code = Code(old.span)
        if isinstance(old, ir.For) and old.step == 1 and self._as_one_operation(code, old):
            return tuple(walk.rewrite_body(tuple(code.body), lambda it: (self._read(it),)))
        new = self._read(walk.map_bodies(old, self.body))
        if isinstance(new, ir.ListChange) and isinstance(
            texts := self.lists.get(new.place), Packed
        ):
            texts.change(code, new)
            return tuple(code.body)
        return (new,)

    def _read(self, node: Any) -> Any:
        match node:
            case ir.Item(place, index, ir.Text() as lengths):
                return self.lists[place].item(self._read(index), lengths)
            case ir.Length(place) if place in self.lists:
                return self.lists[place].count(node)
            case ir.Reduce("any", ir.Series(element=ir.Compare("==", item, sought)) as series):
                is_letter = item.type == sought.type == ir.Text(1, 1)
                is_sure = make.bounds(series.start).high < make.bounds(series.stop).low
                is_steady = series.variable not in effects.reads(sought)
                if is_letter and is_sure and is_steady and (run := self._run(series, item)):
                    found = ir.Find(run, sought, ir.Int(-1, make.lengths(run).longest - 1))
                    return self._read(make.compare(">=", found, make.ZERO))
        return walk.map_operands(node, self._read)

    def _as_one_operation(self, code: Code, loop: ir.For) -> bool:
        """Emits what a loop does, if it only joins a run of items, or stores or appends one."""
        match loop.body:
            case [ir.Assign(whole, ir.Join([ir.Read(same), item]) as join)] if same is whole:
                changed: effects.Storage = whole
            case [
                ir.SetItem(ir.ListVariable() as changed, _, item)
                | ir.Append(ir.ListVariable() as changed, item)
            ]:
                if not isinstance(texts := self.lists.get(changed), Even):
                    return False
                item = texts.padded(item)
            case _:
                return False
        if changed in effects.reads(item) or not (run := self._run(loop, item)):
            return False
        (step,) = loop.body
        if isinstance(step, ir.SetItem) and not (first := _first(loop, step.index, changed)):
            return False
        is_sure = make.bounds(loop.start).high < make.bounds(loop.stop).low
        with code.when(make.TRUE if is_sure else make.compare("<", loop.start, loop.stop)):
            if isinstance(step, ir.Assign):
                code.emit(ir.Assign, whole, replace(join, parts=(join.parts[0], run)))
            elif isinstance(texts, Even):
                texts.store_run(code, first if isinstance(step, ir.SetItem) else None, run)
        return True

    def _run(self, loop: ir.For | ir.Series, item: ir.Expression) -> ir.Expression | None:
        """All the values that the item takes, joined. There is at least one."""
        width = make.lengths(item).longest
        if make.lengths(item).shortest != width or not width:
            return None
        fewest, most = intervals.trips(intervals.of(loop.start.type), intervals.of(loop.stop.type))
        sizes = max(fewest, 1) * width, min(max(most, 1) * width, ir.LENGTH.high)
        count = make.binary("-", loop.stop, loop.start, ir.Int(max(fewest, 1), max(most, 1)))
        size, type = make.binary("*", count, ir.Constant(width), ir.Int(*sizes)), ir.Text(*sizes)
        match item:
            case ir.TextConstant(text) if sizes[1] <= _LONGEST_LITERAL:
                whole = replace(item, value=text * max(most, 1))
                return whole if fewest == most else ir.Substring(whole, make.ZERO, size, type)
            case ir.Item(place, index) if first := _first(loop, index):
                if self.lists[place].width == width:
                    return self.lists[place].run(first, size, type)
            case ir.Substring(ir.Read() | ir.TextConstant() as text, index) if width == 1:
                return (first := _first(loop, index)) and ir.Substring(text, first, size, type)
        return None


def _first(
    loop: ir.For | ir.Series, index: ir.Expression, *changed: object
) -> ir.Expression | None:
    """The index in the first pass, if each pass adds 1 to it."""

    def steps(node: ir.Expression) -> bool:
        match node:
            case ir.Binary("+" | "-", left, right) if loop.variable not in effects.reads(right):
                return steps(left)
            case ir.Binary("+", left, right) if loop.variable not in effects.reads(left):
                return steps(right)
        return node == make.read(loop.variable)

    is_steady = effects.reads(index).isdisjoint(changed)
    return substitute(index, {loop.variable: loop.start}) if is_steady and steps(index) else None
