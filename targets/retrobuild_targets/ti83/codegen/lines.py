"""Turns the text that a program prints into lines, since `Disp` shows nothing less.

Line ends in constants are found here, and such a line is a plain `Disp`. Only a line that an
earlier `print` may have begun, one with a computed line end, or one that is to be wrapped goes
through the buffer of `lower/console.py`, whose intrinsics this pass adds.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from retrobuild.compiler import ir
from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.ir import make, walk
from retrobuild_targets.ti83.codegen.alphabets import Alphabets

_PRINTING = ("disp_text", "disp_number", "write_text")
_ROWS = ("read_line", "disp_float")  # which also end a line
_CATCHING_UP = ("get_key", "clear_home")
_UNREACHED = -1
_LONGEST_PASSAGE = 240  # wrapped by one call: a longer one saves bytes, but is slower to cut up

_Parts = list[ir.Expression]


class Lines(NamedTuple):
    program: ir.Program
    ending: list[ir.Intrinsic]
    """To follow the program's entry."""
    overflow: Span | None
    """A place that can print past the end of the row; one that is sure to, if there is any."""


def split_lines(program: ir.Program, alphabets: Alphabets, columns: int, wrap: bool) -> Lines:
    def gathered(function: ir.Function) -> ir.Function:
        return function.with_body(_gathered(function.body, wrap))

    program = walk.map_functions(program, gathered)
    widths = Widths(program, columns)
    splitter = _Splitter(alphabets, widths, columns, wrap and uses(program, *_PRINTING, *_ROWS))
    program = walk.map_functions(
        program, lambda each: each.with_body(walk.rewrite_body(each.body, splitter.statement))
    )
    overflows = [] if wrap else splitter.overflows
    ending = splitter.sign_off(max(widths.at_end, 0), program.functions[program.entry].span)
    return Lines(program, ending, min(overflows)[1] if overflows else None)


def uses(program: ir.Program, *names: str) -> bool:
    statements = (each for function in program.functions.values() for each in function.statements)
    return any(isinstance(each, ir.Intrinsic) and each.name in names for each in statements)


def _parts(statement: ir.Intrinsic) -> _Parts:
    """Of what a statement writes, with its line end."""
    (value,) = statement.arguments
    assert isinstance(value, ir.Expression)
    if statement.name == "disp_number":
        ends = [len(str(end)) for end in (make.bounds(value).low, make.bounds(value).high)]
        value = ir.Digits(value, ir.Text(1, max(ends)))
    parts: _Parts = list(value.parts) if isinstance(value, ir.Join) else [value]
    return [*parts, ir.TextConstant("\n", statement.span)] if "disp" in statement.name else parts


def _lines(parts: _Parts) -> list[_Parts]:
    """Cut at the line ends of constants. The last line is the unfinished one."""
    lines: list[_Parts] = [[]]
    for part in parts:
        if isinstance(part, ir.TextConstant):
            for count, text in enumerate(part.value.split("\n")):
                lines += [[]] if count else []
                lines[-1] += [replace(part, value=text)] if text else []
        else:
            lines[-1].append(part)
    return lines


def _longest(parts: _Parts) -> int:
    return sum(make.lengths(part).longest for part in parts)


def _joined(parts: _Parts, span: Span) -> ir.Expression:
    if len(parts) < 2:
        return parts[0] if parts else ir.TextConstant("", span)
    shortest = sum(make.lengths(part).shortest for part in parts)
    return ir.Join(tuple(parts), ir.Text(shortest, _longest(parts)))


def _gathered(body: ir.Body, wrap: bool) -> ir.Body:
    """With each statement that continues its neighbour's line, or passage, made one with it."""
    done: list[ir.Statement] = []
    for statement in body:
        match done[-1] if done else None, statement:
            case ir.Intrinsic(first) as last, ir.Intrinsic(second) if first in (
                _PRINTING if wrap else ("write_text",)
            ) and second in (*(_PRINTING if wrap else ("disp_text", "write_text")), "read_line"):
                text = _joined(_parts(last) + _parts(statement), last.span)
                name = second if second == "read_line" else "write_text"
                span = statement.span if second == "read_line" else last.span
                done[-1] = ir.Intrinsic(name, (text,), statement.results, span=span)
            case _:
                done.append(walk.map_bodies(statement, partial(_gathered, wrap=wrap)))
    return walk.same_or(body, done)


class Widths:
    """How long an unfinished line may be before each statement, up to one more than a row."""

    def __init__(self, program: ir.Program, columns: int) -> None:
        self._most = columns + 1
        self._known: dict[object, int] = defaultdict(lambda: _UNREACHED)
        # A function is followed once for each width that it may start with.
        self._call = program.entry, 0
        self._calls = {self._call: None}
        self._is_growing = uses(program, "write_text")
        while self._is_growing:
            self._is_growing = False
            for name, width in list(self._calls):
                self._call = name, width
                self._note("return", self._after(program.functions[name].body, width))
        self.at_end = self._known[(program.entry, 0), "return"]

    def before(self, statement: ir.Statement) -> int:
        return max(self._known[id(statement)], 0)

    def _note(self, place: object, width: int) -> int:
        """Widen what is known about a place in the present call, and return it."""
        key = self._call, place
        if width > self._known[key]:
            self._known[key], self._is_growing = width, True
        return self._known[key]

    def _after(self, body: ir.Body, width: int) -> int:
        for statement in body:
            if width != _UNREACHED:
                width = self._step(statement, width)
        return width

    def _step(self, statement: ir.Statement, width: int) -> int:
        self._known[id(statement)] = max(self._known[id(statement)], width)
        match statement:
            case ir.Intrinsic(name):
                if name == "write_text":
                    *finished, last = _lines(_parts(statement))
                    return min((0 if finished else width) + _longest(last), self._most)
                return 0 if name in (*_PRINTING, *_CATCHING_UP, *_ROWS) else width
            case ir.Call(name):
                self._is_growing |= (name, width) not in self._calls
                self._calls[name, width] = None
                return self._known[(name, width), "return"]
            case ir.If(_, then, otherwise):
                return max(self._after(then, width), self._after(otherwise, width))
            case ir.While(_, body) | ir.For(body=body):
                width = self._note(id(statement), width)
                if self._after(body, width) > width:
                    width = self._note(id(statement), self._most)
                is_endless = isinstance(statement, ir.While) and statement.condition == make.TRUE
                return _UNREACHED if is_endless else width
            case ir.Block(label, body):
                return self._note(label, self._after(body, width))
            case ir.Leave(label):
                self._note(label, width)
            case ir.Return():
                self._note("return", width)
            case ir.Fail():
                pass
            case _:
                return width
        return _UNREACHED


class _Splitter:
    def __init__(self, alphabets: Alphabets, widths: Widths, columns: int, wrap: bool) -> None:
        self.overflows: list[tuple[bool, Span]] = []
        """Whether each may also fit, and where it is."""
        self._alphabets = alphabets
        self._widths = widths
        self._columns = columns
        self._wrap = wrap

    def statement(self, statement: ir.Statement) -> Iterator[ir.Statement]:
        width, span = self._widths.before(statement), statement.span
        match statement:
            case ir.Intrinsic("disp_number") if not self._wrap:
                self._measure(width, _parts(statement)[:-1], span)
                yield replace(statement, name="finish_with_number") if width else statement
            case ir.Intrinsic(name) if name in (*_PRINTING, "read_line"):
                yield from self._written(statement, width)
            case ir.Intrinsic(name) if name in _CATCHING_UP:
                yield from self._finish(width, "mark_read", span)
                yield statement
            case ir.Fail(None):
                yield from self.sign_off(width, span)
                yield statement
            case _:
                yield statement

    def sign_off(self, width: int, span: Span) -> list[ir.Intrinsic]:
        """At the program's end, where the calculator's `Done` scrolls one more row."""
        return self._finish(width, "make_room", span)

    def _finish(self, width: int, when_wrapping: str, span: Span) -> list[ir.Intrinsic]:
        names = ["finish_line"] * bool(width) + [when_wrapping] * self._wrap
        return [_intrinsic(name, span) for name in names]

    def _written(self, statement: ir.Intrinsic, width: int) -> Iterator[ir.Statement]:
        span = statement.span
        *finished, last = _lines(_parts(statement))
        passage: _Parts = []
        for line in finished:
            self._measure(width, line, span)
            if passage and not (self._wrap and _longest(passage + line) < _LONGEST_PASSAGE):
                yield _intrinsic("pour", span, passage)
                passage = []
            if self._wrap or width or self._may_break(line):
                passage += [*line, ir.TextConstant("\n", span)]
            else:
                yield _intrinsic("disp_text", span, line)
            width = 0
        if passage:
            yield _intrinsic("pour", span, passage)
        self._measure(width, last, span)
        is_asking = statement.name == "read_line"
        if is_asking and not (self._wrap or width or self._may_break(last)):
            yield replace(statement, arguments=(self._cut(_joined(last, span)),))
            return
        if last:
            yield _intrinsic("pour" if self._may_break(last) else "hold", span, last)
        if is_asking:
            yield replace(statement, name="read_after_held", arguments=())

    def _may_break(self, parts: _Parts) -> bool:
        return any("\n" in self._alphabets.of(part) for part in parts)

    def _measure(self, width: int, line: _Parts, span: Span) -> None:
        if line and width + _longest(line) > self._columns:
            shortest = sum(make.lengths(part).shortest for part in line)
            self.overflows.append((shortest <= self._columns or self._may_break(line), span))

    def _cut(self, prompt: ir.Expression) -> ir.Expression:
        """`Input` is documented to take no more than a row."""
        lengths, most = make.lengths(prompt), self._columns
        if lengths.longest <= most:
            return prompt
        first = prompt.parts[0] if isinstance(prompt, ir.Join) else prompt
        if isinstance(first, ir.TextConstant) and len(first.value) >= most:
            return replace(first, value=first.value[:most])
        kept = ir.Int(min(lengths.shortest, most), most)
        length = ir.TextLength(prompt, ir.Int(lengths.shortest, lengths.longest))
        count = make.binary("min", length, ir.Constant(most), kept)
        count = ir.Constant(most) if kept.low == most else count
        return ir.Substring(prompt, make.ZERO, count, ir.Text(kept.low, most))


def _intrinsic(name: str, span: Span, parts: Sequence[ir.Expression] | None = None) -> ir.Intrinsic:
    return ir.Intrinsic(name, () if parts is None else (_joined([*parts], span),), (), span=span)
