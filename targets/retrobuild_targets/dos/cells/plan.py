"""Decides which variables make up cells, and which cells share a list."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from retrobuild.compiler import ir
from retrobuild.compiler.analysis import effects
from retrobuild.compiler.analysis.calls import groups
from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.ir import walk
from retrobuild_targets.dos.cells.lives import Life, joined, lives_in
from retrobuild_targets.dos.cells.signatures import COPIERS, arguments_of, results_of, takes_cells


def _variable(word: object) -> object:
    return word.variable if isinstance(word, ir.Read) else word


def runs(body: ir.Body) -> Iterator[list[Any]]:
    """Assignments that follow one another, and each other statement by itself."""
    return (list(run) for _, run in groupby(body, lambda it: isinstance(it, ir.Assign) or it))


@dataclass(eq=False)
class Cell:
    words: tuple[ir.Variable, ...]
    place: ir.ListVariable
    life: Life | None = None
    """None for globals."""


def cell_list(name: str, width: int, initial: Any, span: Span) -> ir.ListVariable:
    return ir.ListVariable(name, ir.U16, width, True, initial, span)


class Plan:
    def __init__(self, program: ir.Program) -> None:
        self.program = program
        self.cells: dict[object, Cell] = {}
        """By each of their variables."""
        self.results: dict[str, list[ir.Variable]] = {}
        """For a function that is not recursive, globals that could carry its results."""
        self._lives: dict[ir.Variable, Life] = {}
        """Of the locals that may be in a cell."""
        for names in groups(program):
            for name in names:
                self._survey(program.functions[name], names)
        self._find_cells()
        for function in program.functions.values():
            self._share_places(function)

    def _survey(self, function: ir.Function, group: tuple[str, ...]) -> None:
        """A recursive call would overwrite a cell, so what outlives one stays as it is."""
        statements = list(enumerate(function.statements))
        calls = [at for at, it in statements if isinstance(it, ir.Call) and it.function in group]
        if not calls:
            self.results[function.name] = [ir.Variable("result", it, 0) for it in function.results]
        counters = {it.variable for _, it in statements if isinstance(it, ir.For)}
        for variable, life in lives_in(function).items():
            crossed = bisect_right(calls, life.last) - bisect_left(calls, life.first)
            if not crossed and variable not in counters:
                self._lives[variable] = life

    def whole_cell(self, words: Sequence[object]) -> Cell | None:
        """The cell that these variables or expressions start with."""
        cell = self.cells.get(_variable(words[0])) if words else None
        if cell and tuple(map(_variable, words[: len(cell.words)])) == cell.words:
            return cell
        return None

    def _claim(self, words: Sequence[object], width: int, span: Span) -> bool:
        variables: Any = tuple(map(_variable, words[:width]))
        if not all(map(self._is_free, variables)) or len(set(variables)) < width:
            return False
        initial = tuple(it.initial for it in variables if it.is_global)
        if len(initial) not in (0, width):
            return False
        cell = Cell(variables, cell_list(variables[0].name, width, initial or None, span))
        if not initial:
            cell.life = joined([self._lives[it] for it in variables])
        self.cells |= dict.fromkeys(variables, cell)
        return True

    def _is_free(self, word: object) -> bool:
        if not isinstance(word, ir.Variable) or word in self.cells:
            return False
        is_word = isinstance(word.type, ir.Int) and word.type.within(ir.U16)
        return is_word and (word.is_global or word in self._lives)

    def _find_cells(self) -> None:
        """What routines give and take, and then whatever is copied to or from a cell."""
        calls = list(filter(takes_cells, effects.intrinsics(self.program)))
        for side in results_of, arguments_of:
            for call in calls:
                for words in side(call):
                    if len(words) > 1:
                        self._claim(words, len(words), call.span)
        copies = [it for each in self.program.functions.values() for it in self._copies(each)]
        while [it for it in copies if self._spread(*it)]:
            copies.reverse()

    def _copies(self, function: ir.Function) -> Iterator[tuple[Any, Any, Span]]:
        for body in walk.all_bodies(function.body):
            for run in runs(body):
                match run[0]:
                    case ir.Assign(span=span):
                        yield [it.variable for it in run], [it.value for it in run], span
                    case ir.Call(name, arguments, results, span=span):
                        yield self.program.functions[name].parameters, arguments, span
                        yield results, self.results.get(name, ()), span
                    case ir.Return(values, span=span):
                        yield self.results.get(function.name, ()), values, span

    def _spread(self, targets: Sequence[object], sources: Sequence[object], span: Span) -> bool:
        has_claimed = False
        for one, other in (targets, sources), (sources, targets):
            for at in range(len(one)):
                if cell := self.whole_cell(one[at : at + max(COPIERS)]):
                    width = len(cell.words)
                    has_claimed |= self._claim(other[at : at + width], width, span)
        return has_claimed

    def _share_places(self, function: ir.Function) -> None:
        """Cells that are never live together have one list."""
        written = (it for statement in function.statements for it in effects.assigned(statement))
        cells = (self.cells.get(it) for it in (*function.parameters, *written))
        lives = {cell: cell.life for cell in cells if cell and cell.life}
        busy_until: dict[ir.ListVariable, int] = {}
        for cell, life in sorted(lives.items(), key=lambda it: it[1]):
            free = (it for it, last in busy_until.items() if last < life.first)
            cell.place = next((it for it in free if it.capacity == len(cell.words)), cell.place)
            busy_until[cell.place] = life.last
