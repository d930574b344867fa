"""Packs each list of strings into one string, since the calculator has no such lists.

The items lie end to end. Where their lengths differ, a list of numbers holds the lengths, or for a
table that is only read, where each item starts.
"""

from dataclasses import replace
from itertools import accumulate
from typing import Any

from retrobuild.compiler import ir
from retrobuild.compiler.ir import make, walk
from retrobuild.compiler.ir.code import Code
from retrobuild.compiler.ir.rewriting import promised

_LONGEST_BLANK_LITERAL = 128


def pack_text_lists(program: ir.Program) -> ir.Program:
    nodes = [node for function in program.functions.values() for node in walk.nodes(function.body)]
    written = {node.place for node in nodes if isinstance(node, ir.ListChange)}
    packed: dict[ir.ListPlace, _Packed | _Table] = {
        place: (_Table if place.initial and place not in written else _Packed)(place)
        for place in dict.fromkeys(getattr(node, "place", None) for node in nodes)
        if isinstance(place, ir.ListVariable) and isinstance(place.element, ir.Text)
    }
    if not packed:
        return program

    def read(node: Any) -> Any:
        match node:
            case ir.Item(place, index, ir.Text() as lengths):
                return packed[place].item(index, lengths)
            case ir.Length(place) if place in packed:
                return packed[place].count(node)
        return node

    def statement(old: ir.Statement) -> ir.Body:
        new: ir.Statement = walk.rewrite(old, read)
        if isinstance(new, ir.ListChange) and isinstance(texts := packed.get(new.place), _Packed):
            return texts.change(new)
        return (new,)

    return walk.map_functions(
        program,
        lambda function: replace(function, body=walk.rewrite_body(function.body, statement)),
    )


def _numbers(place: ir.ListVariable, values: list[int], highest: int) -> ir.ListVariable:
    return ir.ListVariable(
        place.name, ir.Int(0, highest), len(values), True, (*values,), place.span
    )


def _slot(index: ir.Expression, width: int) -> ir.Expression:
    return make.binary("*", index, ir.Constant(width))


class _Table:
    def __init__(self, place: ir.ListVariable) -> None:
        texts = [str(text) for text in place.initial or ()]
        self._lengths = sorted({len(text) for text in texts}) or [0]
        self._text = ir.TextConstant("".join(texts), place.span)
        self._starts = _numbers(place, [0, *accumulate(map(len, texts))], len(self._text.value))

    def count(self, _: ir.Length) -> ir.Expression:
        return ir.Constant(self._starts.capacity - 1)

    def item(self, index: ir.Expression, _: ir.Text) -> ir.Expression:
        shortest, longest = self._lengths[0], self._lengths[-1]
        start, count = _slot(index, longest), ir.Constant(longest)
        if shortest == longest:
            return ir.Substring(self._text, start, count, ir.Text(longest, longest))
        start = ir.Item(self._starts, index, self._starts.element)
        end = ir.Item(self._starts, make.add(index, make.ONE), self._starts.element)
        length = ir.Binary("-", end, start, ir.Int(shortest, longest))
        return ir.Substring(self._text, start, length, ir.Text(shortest, longest))


class _Packed:
    """The blanks at each end keep what lies either side of an item from being empty."""

    def __init__(self, place: ir.ListVariable) -> None:
        assert isinstance(place.element, ir.Text)
        width = self._width = place.element.longest
        self._is_even = (
            place.element.shortest == width
            and not place.grows
            and (place.initial is not None or place.capacity * width <= _LONGEST_BLANK_LITERAL)
        )
        blank = " " * width if self._is_even else ""
        texts = [str(text) for text in place.initial or [blank] * place.capacity * place.fixed]
        room = ir.Text(2, min(place.capacity * width + 2, ir.LENGTH.high))
        self._text = make.read(ir.Variable(place.name, room, f" {''.join(texts)} "))
        self._lengths = replace(place, element=ir.Int(0, width), initial=(*map(len, texts),))

    def count(self, length: ir.Length) -> ir.Expression:
        return replace(length, place=self._lengths)

    def _start(self, index: ir.Expression) -> ir.Expression:
        inside = ir.Int(1, make.lengths(self._text).longest)
        if self._is_even:
            return ir.Binary("+", _slot(index, self._width), make.ONE, inside)
        before = ir.Variable("before", ir.Int(0, self._lengths.capacity - 1))
        stop = ir.Binary("+", index, make.ONE, ir.Int(1, self._lengths.capacity))
        length = ir.Item(self._lengths, make.read(before), self._lengths.element)
        # Its own length is added and taken off, so that the sum is never of nothing.
        total = ir.Reduce("sum", ir.Series(before, make.ZERO, stop, length), ir.Int(0, inside.high))
        own = self._length(index, ir.Int(0, self._width))
        return ir.Binary("-", make.add(total, make.ONE), own, inside)

    def _length(self, index: ir.Expression, bounds: ir.Int) -> ir.Expression:
        if self._is_even:
            return ir.Constant(self._width)
        return ir.Item(self._lengths, index, bounds)

    def item(self, index: ir.Expression, lengths: ir.Text) -> ir.Expression:
        count = self._length(index, ir.Int(lengths.shortest, lengths.longest))
        return ir.Substring(self._text, self._start(index), count, lengths)

    def change(self, statement: ir.ListChange) -> ir.Body:
        code, lengths = Code(statement.span), self._lengths
        match statement:
            case ir.SetItem(_, index, value):
                index, value = code.let("index", index), code.let("item", value)
                self._replace(code, index, value)
                if not self._is_even:
                    code.emit(ir.SetItem, lengths, index, _length_of(value))
            case ir.Append(_, value):
                value, size = code.let("item", value), _length_of(self._text)
                self._keep(code, make.subtract(size, make.ONE), value, _blank(code))
                code.emit(ir.Append, lengths, _length_of(value))
            case ir.Delete(_, index):
                index = code.let("index", index)
                self._replace(code, index)
                code.emit(ir.Delete, lengths, index)
            case ir.Insert(_, count, None):
                code.emit(ir.Insert, lengths, count)
            case ir.Insert(_, count, index) if index:
                count, index = code.let("count", count), code.let("index", index)
                code.emit(ir.Insert, lengths, count, index)
                with code.counting(index, make.add(index, count)) as gap:
                    code.emit(ir.SetItem, lengths, gap, make.ZERO)
            case ir.Truncate(_, length):
                code.emit(ir.Truncate, lengths, length)
                at, count = ir.Variable("at", ir.LENGTH), ir.Length(lengths, ir.LENGTH)
                each = ir.Item(lengths, make.read(at), lengths.element)
                total = ir.Reduce("sum", ir.Series(at, make.ZERO, count, each), ir.LENGTH)
                self._keep(code, make.add(total, make.ONE), _blank(code))
            case ir.Fill(_, ir.Listed(())):
                code.emit(ir.Fill, lengths, ir.Listed(()))
                code.set(self._text, ir.TextConstant("  ", code.span))
            case _:
                raise AssertionError(f"not for a list of strings: {statement}")
        return tuple(code.body)

    def _replace(self, code: Code, index: ir.Expression, *new: ir.Expression) -> None:
        longest = make.lengths(self._text).longest
        room = ir.Int(1, longest)
        start = code.let("start", self._start(index), room)
        end = code.let("end", make.add(start, self._length(index, ir.Int(0, self._width))), room)
        remaining = ir.Binary("-", ir.TextLength(self._text, room), end, room)
        self._keep(code, start, *new, ir.Substring(self._text, end, remaining, ir.Text(1, longest)))

    def _keep(self, code: Code, count: ir.Expression, *rest: ir.Expression) -> None:
        """Keep so many characters, which is one at least, and put these after them."""
        longest = make.lengths(self._text).longest
        count, some = promised(count, ir.Int(1, longest)), ir.Text(1, longest)
        before = ir.Substring(self._text, make.ZERO, count, some)
        code.set(self._text, ir.Join((before, *rest), some))


def _length_of(text: ir.Expression) -> ir.Expression:
    lengths = make.lengths(text)
    return ir.TextLength(text, ir.Int(lengths.shortest, lengths.longest))


def _blank(code: Code) -> ir.Expression:
    return ir.TextConstant(" ", code.span)
