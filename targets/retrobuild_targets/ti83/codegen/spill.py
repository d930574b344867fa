"""Finds room for the variables that get no letter or string variable.

Numbers go in one list, and a loop or a call that needs a letter borrows the one spare counter.
Strings go end to end in one long string, with their lengths in another list.
"""

from dataclasses import replace

from retrobuild.compiler.diagnostics import Span
from retrobuild_targets.ti83.codegen import algebra, tree
from retrobuild_targets.ti83.codegen.algebra import ONE, ZERO, add, apply, dim, item, subtract
from retrobuild_targets.ti83.codegen.calls import RETURNING
from retrobuild_targets.ti83.codegen.tree import (
    Body,
    Expression,
    Number,
    Statement,
    Store,
    Variable,
)
from retrobuild_targets.ti83.codegen.writer import spell

_STORE_STRING = "store a spilled string"  # no Python function can have this name


def spill(
    program: tree.Program, spilled: list[Variable], variables: tree.Variables
) -> tree.Program:
    if strings := [each for each in spilled if each.kind == "string"]:
        program = _Strings(strings, variables).spill(program)
    if numbers := [each for each in spilled if each.kind == "number"]:
        program = _Numbers(numbers, variables).spill(program)
    return program


def _at_start(program: tree.Program, *setting_up: Statement) -> tree.Program:
    main = program[tree.MAIN]
    return program | {tree.MAIN: replace(main, body=setting_up + main.body)}


class _Numbers:
    def __init__(self, spilled: list[Variable], variables: tree.Variables) -> None:
        self._list = variables.new("of spilled numbers", "list", len(spilled))
        self._slots: dict[Expression, Expression] = {
            variable: item(self._list, Number(place)) for place, variable in enumerate(spilled, 1)
        }
        self._counter = variables.new("counter", pinned=True)

    def spill(self, program: tree.Program) -> tree.Program:
        program = {name: self._routine(routine) for name, routine in program.items()}
        count, span = Number(len(self._slots)), program[tree.MAIN].span
        return _at_start(program, Store(dim(self._list), count, fresh=True, span=span))

    def _routine(self, routine: tree.Routine) -> tree.Routine:
        body = tree.rewrite(routine.body, self._statement)
        if routine.link not in self._slots:
            return replace(routine, body=body)
        body += (Store(self._counter, RETURNING, span=routine.span),)
        return replace(routine, body=body, link=self._counter)

    def _find(self, part: Expression) -> Expression | None:
        return self._slots.get(part) if isinstance(part, Variable) else None

    def _statement(self, statement: Statement) -> Body:
        match tree.map_inputs(statement, lambda value: algebra.substitute(value, self._find)):
            case Store(Variable() as target) as store if target in self._slots:
                return (replace(store, target=self._slots[target]),)
            case tree.For(counter, body=body, span=span) as loop if counter in self._slots:
                slot, spare = self._slots[counter], self._counter
                body = (Store(slot, spare, span=span), *body, Store(spare, slot, span=span))
                return (replace(loop, counter=spare, body=body),)
            case other:
                return (other,)


class _Strings:
    """A blank at each end, counted among the lengths, keeps either side from being empty."""

    def __init__(self, spilled: list[Variable], variables: tree.Variables) -> None:
        self._places: dict[Expression, int] = {each: n for n, each in enumerate(spilled, 2)}
        self._lengths = variables.new("of spilled lengths", "list", len(spilled) + 2)
        self._text = variables.new("spilled strings", "string", pinned=True)
        self._scratch = variables.new("scratch", "string", pinned=True)
        self._place = variables.new("place", pinned=True)
        self._link = variables.new(_STORE_STRING, pinned=True)

    def spill(self, program: tree.Program) -> tree.Program:
        span = program[tree.MAIN].span
        program = tree.rewrite_program(program, self._statement)
        program[_STORE_STRING] = tree.Routine(_STORE_STRING, self._store(span), span, self._link)
        lengths = Store(self._lengths, apply("{", ONE, *[ZERO] * len(self._places), ONE), span=span)
        blanks = Store(self._text, tree.String((*spell("  "),)), span=span)
        return _at_start(program, lengths, blanks)

    def _before(self, place: Expression) -> Expression:
        return apply("sum(", self._lengths, ONE, add(place, -1))

    def _store(self, span: Span) -> Body:
        text, scratch, count = self._text, self._scratch, apply("length(", self._scratch)
        later = apply("sum(", self._lengths, add(self._place, 1))
        after = apply("sub(", text, add(subtract(apply("length(", text), later), 1), later)
        before = apply("sub(", text, ONE, self._before(self._place))
        some, none = (
            Store(scratch, tail, span=span) for tail in (apply("+", scratch, after), after)
        )
        return (
            Store(item(self._lengths, self._place), count, span=span),
            tree.If(count, (some,), (none,), span=span),
            Store(text, apply("+", before, scratch), span=span),
        )

    def _length(self, string: Expression) -> Expression:
        return item(self._lengths, Number(self._places[string]))

    def _find(self, part: Expression) -> Expression | None:
        match part:
            case tree.Operation("length(", (Variable() as string,)) if string in self._places:
                return self._length(string)
            case Variable() if part in self._places:
                start = add(self._before(Number(self._places[part])), 1)
                return apply("sub(", self._text, start, self._length(part))
        return None

    def _input(self, value: Expression) -> Expression:
        return self._scratch if value in self._places else algebra.substitute(value, self._find)

    def _statement(self, statement: Statement) -> Body:
        span, scratch = statement.span, self._scratch
        loading: Body = ()
        # A string that stands alone may be empty. As an operand it is known not to be.
        for alone in (each for each in tree.inputs(statement) if each in self._places):
            load = Store(scratch, algebra.substitute(alone, self._find), span=span)
            blank = Store(scratch, algebra.EMPTY, span=span)
            loading = (blank, tree.If(self._length(alone), (load,), span=span))
        match tree.map_inputs(statement, self._input):
            case Store(Variable() as target, value) if target in self._places:
                holding = () if value is scratch else (Store(scratch, value, span=span),)
                where = Store(self._place, Number(self._places[target]), span=span)
                return (*loading, *holding, where, tree.Call(_STORE_STRING, span=span))
            case other:
                return (*loading, other)
