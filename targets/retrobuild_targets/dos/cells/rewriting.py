"""Replaces the variables of each cell by the items of its list."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from retrobuild.compiler import ir
from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.ir import walk
from retrobuild_targets.dos.cells.plan import Cell, Plan, cell_list, runs
from retrobuild_targets.dos.cells.signatures import COPIERS, arguments_of, results_of, takes_cells

T = TypeVar("T")


class Rewriter:
    """A function that is not recursive takes and gives its floats in cells."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._gathering: dict[object, ir.ListVariable] = {}
        self._results: Sequence[ir.Variable] = ()
        self._reads: Counter[ir.Variable] = Counter()
        self._output: list[ir.Statement] = []
        self._last_made: tuple[ir.Statement, Cell] | None = None

    def function(self, function: ir.Function) -> ir.Function:
        nodes = walk.nodes(function.body)
        self._reads = Counter(it.variable for it in nodes if isinstance(it, ir.Read))
        self._results, self._output = self._plan.results.get(function.name, ()), []
        if function.name in self._plan.results:
            parameters = self._loose(function.parameters, function.parameters)
            function = replace(function, results=self._loose(self._results, function.results))
        else:
            parameters = self._stand_ins(function.parameters)
            self._receive(function.parameters, parameters, function.span)
        body = (*self._output, *self._body(function.body))
        return replace(function, parameters=parameters, body=body)

    def _body(self, body: ir.Body) -> ir.Body:
        outer, self._output = self._output, []
        for run in runs(body):
            match run[0]:
                case ir.Assign():
                    self._assign(run)
                case ir.Call() as call:
                    self._call(call)
                case ir.Intrinsic() as call:
                    self._intrinsic(call)
                case ir.Return(values, span=span) if self._results:
                    self._emit(ir.Return(self._pass(self._results, values, span), span=span))
                case other:
                    self._emit(walk.map_bodies(other, self._body))
        rewritten, self._output = tuple(self._output), outer
        return rewritten

    def _emit(self, statement: ir.Statement) -> None:
        self._output.append(walk.rewrite(statement, self._in_place))

    def _in_place(self, node: Any) -> Any:
        if (cell := self._plan.cells.get(getattr(node, "variable", None))) is None:
            return node
        index = ir.Constant(cell.words.index(node.variable))
        if isinstance(node, ir.Assign):
            return ir.SetItem(cell.place, index, node.value, span=node.span)
        return ir.Item(cell.place, index, node.type)

    # Copies

    def _assign(self, run: list[ir.Assign]) -> None:
        at = 0
        while at < len(run):
            target = self._plan.whole_cell([it.variable for it in run[at : at + max(COPIERS)]])
            together = run[at : at + (len(target.words) if target else 1)]
            if not (target and self._copy([it.value for it in together], target, run[at].span)):
                for assignment in together:
                    self._emit(assignment)
            at += len(together)

    def _copy(self, values: list[ir.Expression], target: Cell, span: Span) -> bool:
        """Whether it could be done all at once."""
        source = self._exact_cell(values)
        if not (source or all(isinstance(it, ir.Constant) for it in values)):
            return False
        is_only_use = source and source.life and all(self._reads[it] == 1 for it in source.words)
        if is_only_use and self._output and self._last_made == (self._output[-1], source):
            maker: Any = self._output.pop()
            self._emit(replace(maker, arguments=(*maker.arguments[:-1], target.place)))
        else:
            places = self._address(values, 0, span), target.place
            self._emit(ir.Intrinsic(COPIERS[len(values)], places, (), span=span))
        self._last_made = self._output[-1], target
        return True

    def _exact_cell(self, words: Sequence[object]) -> Cell | None:
        cell = self._plan.whole_cell(words)
        return cell if cell and len(cell.words) == len(words) else None

    def _address(self, words: Sequence[Any], position: int, span: Span) -> ir.ListVariable:
        """Loose words are gathered in a list that already holds those which are constant."""
        if cell := self._exact_cell(words):
            return cell.place
        known = tuple(it.value if isinstance(it, ir.Constant) else None for it in words)
        key = known, position if None in known else None
        if key not in self._gathering:
            initial = tuple(it or 0 for it in known)
            self._gathering[key] = cell_list("floats", len(words), initial, span)
        for index, word in enumerate(words):
            if known[index] is None:
                self._emit(ir.SetItem(self._gathering[key], ir.Constant(index), word, span=span))
        return self._gathering[key]

    # Calls

    def _loose(self, variables: Sequence[ir.Variable], items: Sequence[T]) -> tuple[T, ...]:
        """The items that go with variables which are in no cell."""
        return tuple(item for it, item in zip(variables, items) if it not in self._plan.cells)

    def _pass(
        self, variables: Sequence[ir.Variable], values: Sequence[ir.Expression], span: Span
    ) -> tuple[ir.Expression, ...]:
        """Assigns the variables that are in cells, and gives the values of the rest."""
        pairs = ((it, value) for it, value in zip(variables, values) if it in self._plan.cells)
        self._assign([ir.Assign(*pair, span=span) for pair in pairs])
        return self._loose(variables, values)

    def _stand_ins(self, variables: Sequence[ir.Variable]) -> tuple[ir.Variable, ...]:
        """Only a variable can take a word from a register."""
        return tuple(replace(it) if it in self._plan.cells else it for it in variables)

    def _receive(
        self, variables: Sequence[ir.Variable], sources: Sequence[ir.Variable], span: Span
    ) -> None:
        pairs = ((it, source) for it, source in zip(variables, sources) if it is not source)
        self._assign([ir.Assign(it, ir.Read(source, it.type), span=span) for it, source in pairs])

    def _call(self, call: ir.Call) -> None:
        arguments, results = call.arguments, self._stand_ins(call.results)
        sources = results
        if (carriers := self._plan.results.get(call.function)) is not None:
            callee = self._plan.program.functions[call.function]
            arguments = self._pass(callee.parameters, arguments, call.span)
            sources = tuple(a if a in self._plan.cells else b for a, b in zip(carriers, results))
            results = self._loose(carriers, results)
        self._emit(replace(call, arguments=arguments, results=results))
        self._receive(call.results, sources, call.span)

    def _intrinsic(self, call: ir.Intrinsic) -> None:
        span, arguments, loose = call.span, list(call.arguments), list(call.results)
        made: Sequence[ir.Variable] = ()
        if takes_cells(call):
            arguments = [
                words[0] if len(words) == 1 else self._address(words, position, span)
                for position, words in enumerate(arguments_of(call))
            ]
            made = next((words for words in results_of(call) if len(words) > 1), ())
            loose = [it for it in loose if it not in made]
        cell = self._exact_cell(made)
        place = cell.place if cell else cell_list("floats", len(made), None, span)
        results = self._stand_ins(loose)
        self._emit(replace(call, arguments=(*arguments, *[place] * bool(made)), results=results))
        if cell:
            self._last_made = self._output[-1], cell
        for index, word in enumerate(() if cell else made):
            self._emit(ir.Assign(word, ir.Item(place, ir.Constant(index), word.type), span=span))
        self._receive(loose, results, span)
