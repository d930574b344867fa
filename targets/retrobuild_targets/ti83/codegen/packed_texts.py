"""A list of strings as one string, with the items end to end.

Where their lengths differ, a list of numbers holds the lengths, or for a table that is only read,
where each item starts.
"""

from dataclasses import replace
from itertools import accumulate

from retrobuild.compiler import ir
from retrobuild.compiler.analysis import intervals
from retrobuild.compiler.ir import make
from retrobuild.compiler.ir.code import Code
from retrobuild.compiler.ir.rewriting import promised

_LONGEST_BLANK_LITERAL = 128


def _slot(index: ir.Expression, width: int) -> ir.Expression:
    return make.binary("*", index, ir.Constant(width), ir.LENGTH)


class Table:
    def __init__(self, place: ir.ListVariable) -> None:
        texts = [str(text) for text in place.initial or ()]
        self._lengths = ir.Text(min(map(len, texts)), max(map(len, texts)))
        self.width = self._lengths.longest if len(set(map(len, texts))) == 1 else None
        self._text = ir.TextConstant("".join(texts), place.span)
        starts = (0, *accumulate(map(len, texts)))
        self._starts = ir.ListVariable(
            place.name, ir.Int(0, starts[-1]), len(starts), True, starts, place.span
        )

    def count(self, _: ir.Length) -> ir.Expression:
        return ir.Constant(self._starts.capacity - 1)

    def run(self, first: ir.Expression, size: ir.Expression, type: ir.Text) -> ir.Expression:
        return ir.Substring(self._text, _slot(first, self._lengths.longest), size, type)

    def item(self, index: ir.Expression, _: ir.Text) -> ir.Expression:
        lengths = self._lengths
        if self.width is not None:
            return self.run(index, ir.Constant(self.width), lengths)
        start = ir.Item(self._starts, index, self._starts.element)
        end = ir.Item(self._starts, make.add(index, make.ONE), self._starts.element)
        length = ir.Binary("-", end, start, ir.Int(lengths.shortest, lengths.longest))
        return ir.Substring(self._text, start, length, lengths)


class Packed:
    """The blanks at each end keep what lies either side of an item from being empty."""

    width: int | None = None

    def __init__(self, place: ir.ListVariable, start: str) -> None:
        self._longest = intervals.of(place.element)[1]
        room = min(place.capacity * self._longest + 2, ir.LENGTH.high)
        self._text = make.read(ir.Variable(place.name, ir.Text(2, room), f" {start} "))
        self._inside = ir.Int(1, room)

    def change(self, code: Code, statement: ir.ListChange) -> None:
        raise NotImplementedError

    def run(self, first: ir.Expression, size: ir.Expression, type: ir.Text) -> ir.Expression:
        return ir.Substring(self._text, self._start(first), size, type)

    def _start(self, index: ir.Expression) -> ir.Expression:
        raise NotImplementedError

    def _splice(
        self, code: Code, index: ir.Expression, size: ir.Expression, *new: ir.Expression
    ) -> None:
        """Replace so many characters, from the start of this item."""
        start = code.let("start", self._start(index), self._inside)
        end = code.let("end", make.add(start, size), self._inside)
        remaining = ir.Binary("-", _length_of(self._text), end, self._inside)
        rest = ir.Substring(self._text, end, remaining, ir.Text(1, self._inside.high))
        self._keep(code, start, *new, rest)

    def _extend(self, code: Code, text: ir.Expression) -> None:
        self._keep(code, make.subtract(_length_of(self._text), make.ONE), text, _blank(code))

    def _keep(self, code: Code, count: ir.Expression, *rest: ir.Expression) -> None:
        """Keep so many characters, which is one at least, and put these after them."""
        some = ir.Text(1, self._inside.high)
        before = ir.Substring(self._text, make.ZERO, promised(count, self._inside), some)
        code.set(self._text, ir.Join((before, *rest), some))


class Even(Packed):
    """Every item has one length, so the string is all there is."""

    width: int

    def __init__(self, place: ir.ListVariable) -> None:
        self.width = intervals.of(place.element)[1]
        texts = place.initial or [""] * place.capacity * place.fixed
        start = "".join(str(text).ljust(self.width) for text in texts)
        written = start[: max(len(start.rstrip(" ")), _LONGEST_BLANK_LITERAL)]
        self._blanks = len(start) - len(written)
        super().__init__(place, written)

    def begin(self, code: Code) -> None:
        """Making a long stretch of blanks takes less room than spelling it out."""
        if self._blanks:
            self._extend(code, self._spaces(code, ir.Constant(self._blanks)))

    def count(self, length: ir.Length) -> ir.Expression:
        size = make.binary("-", _length_of(self._text), ir.Constant(2), ir.LENGTH)
        return promised(make.binary("//", size, ir.Constant(self.width), ir.LENGTH), length.type)

    def item(self, index: ir.Expression, _: ir.Text) -> ir.Expression:
        return self.run(index, ir.Constant(self.width), ir.Text(self.width, self.width))

    def padded(self, item: ir.Expression) -> ir.Expression:
        if isinstance(item, ir.TextConstant):
            return replace(item, value=item.value.ljust(self.width))
        return item

    def store_run(self, code: Code, first: ir.Expression | None, run: ir.Expression) -> None:
        if first:
            size = (
                run.count
                if isinstance(run, ir.Substring)
                else ir.Constant(make.lengths(run).longest)
            )
            self._splice(code, first, size, run)
        else:
            self._extend(code, run)

    def change(self, code: Code, statement: ir.ListChange) -> None:
        width = ir.Constant(self.width)
        match statement:
            case ir.SetItem(_, index, value):
                self._splice(code, index, width, self.padded(value))
            case ir.Append(_, value):
                self._extend(code, self.padded(value))
            case ir.Delete(_, index):
                self._splice(code, index, width)
            case ir.Insert(_, count, index):
                spaces = self._spaces(code, _slot(count, self.width))
                self._splice(code, index, make.ZERO, spaces) if index else self._extend(
                    code, spaces
                )
            case ir.Truncate(_, length):
                self._keep(code, self._start(length), _blank(code))
            case ir.Fill(_, ir.Listed(())):
                code.set(self._text, ir.TextConstant("  ", code.span))
            case _:
                raise AssertionError(f"not for a list of strings: {statement}")

    def _start(self, index: ir.Expression) -> ir.Expression:
        return make.binary("+", _slot(index, self.width), make.ONE, self._inside)

    def _spaces(self, code: Code, count: ir.Expression) -> ir.Expression:
        size, some = code.let("size", count), ir.Text(1, ir.LENGTH.high)
        spaces = code.let("spaces", ir.TextConstant(" " * 8, code.span), some)
        with code.within(ir.While, make.compare("<", _length_of(spaces), size)):
            code.set(spaces, ir.Join((spaces, spaces), some))
        bounds = make.bounds(size)
        return ir.Substring(spaces, make.ZERO, size, ir.Text(bounds.low, bounds.high))


class Ragged(Packed):
    def __init__(self, place: ir.ListVariable) -> None:
        texts = [str(text) for text in place.initial or [""] * place.capacity * place.fixed]
        super().__init__(place, "".join(texts))
        self._sizes = ir.Int(0, self._longest)
        self._lengths = replace(place, element=self._sizes, initial=(*map(len, texts),))

    def count(self, length: ir.Length) -> ir.Expression:
        return replace(length, place=self._lengths)

    def item(self, index: ir.Expression, lengths: ir.Text) -> ir.Expression:
        size = ir.Item(self._lengths, index, ir.Int(lengths.shortest, lengths.longest))
        return self.run(index, size, lengths)

    def change(self, code: Code, statement: ir.ListChange) -> None:
        lengths = self._lengths
        match statement:
            case ir.SetItem(_, index, value):
                index, value = code.let("index", index), code.let("item", value)
                self._splice(code, index, ir.Item(lengths, index, self._sizes), value)
                code.emit(ir.SetItem, lengths, index, _length_of(value))
            case ir.Append(_, value):
                self._extend(code, value := code.let("item", value))
                code.emit(ir.Append, lengths, _length_of(value))
            case ir.Delete(_, index):
                index = code.let("index", index)
                self._splice(code, index, ir.Item(lengths, index, self._sizes))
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
                total = self._total(ir.Length(lengths, ir.LENGTH))
                self._keep(code, make.add(total, make.ONE), _blank(code))
            case ir.Fill(_, ir.Listed(())):
                code.emit(ir.Fill, lengths, ir.Listed(()))
                code.set(self._text, ir.TextConstant("  ", code.span))
            case _:
                raise AssertionError(f"not for a list of strings: {statement}")

    def _start(self, index: ir.Expression) -> ir.Expression:
        # Its own length is added and taken off, so that the sum is never of nothing.
        total = self._total(ir.Binary("+", index, make.ONE, ir.Int(1, self._lengths.capacity)))
        own = ir.Item(self._lengths, index, self._sizes)
        return ir.Binary("-", make.add(total, make.ONE), own, self._inside)

    def _total(self, count: ir.Expression) -> ir.Expression:
        """The length of the first so many items."""
        at = ir.Variable("before", ir.Int(0, self._lengths.capacity - 1))
        each = ir.Item(self._lengths, make.read(at), self._sizes)
        return ir.Reduce("sum", ir.Series(at, make.ZERO, count, each), ir.Int(0, self._inside.high))


def _length_of(text: ir.Expression) -> ir.Expression:
    lengths = make.lengths(text)
    return ir.TextLength(text, ir.Int(lengths.shortest, lengths.longest))


def _blank(code: Code) -> ir.Expression:
    return ir.TextConstant(" ", code.span)
