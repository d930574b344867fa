"""Comprehensions and generator expressions."""

import ast
from collections.abc import Callable, Sequence
from functools import partial

from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Iterator, Operand, Value
from retrobuild.compiler.check.definitions import sources
from retrobuild.compiler.check.operations import conversions, iteration
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.check.syntax import assignments, narrowing, scopes
from retrobuild.compiler.tree import make
from retrobuild.compiler.tree.types import Type


def generator(b: Builder, node: sources.Comprehension, element: Type | None = None) -> Iterator:
    """As in Python, the first iterable is evaluated at once, and the rest when the loops run."""
    first = iterator(b, node.generators[0].iter)

    def run(produce: Callable[[Value], None]) -> None:
        def loop(clauses: Sequence[ast.comprehension], source: Operand) -> None:
            iteration.each(b, source, partial(take, clauses))

        def take(clauses: Sequence[ast.comprehension], item: Value) -> None:
            assignments.assign(b, clauses[0].target, item)
            sift(clauses[0].ifs, clauses[1:])

        def sift(tests: Sequence[ast.expr], clauses: Sequence[ast.comprehension]) -> None:
            if tests:
                with b.when(b.condition(tests[0])):
                    sift(tests[1:], clauses)
            elif clauses:
                loop(clauses, b.evaluate(clauses[0].iter))
            elif isinstance(node, ast.DictComp):
                if node.value is None:
                    raise Refused("** in a comprehension is not supported", "use update in a loop")
                pair = b.in_order(partial(b.evaluate, each) for each in (node.key, node.value))
                produce(make.pack([conversions.as_value(b, each) for each in pair]))
            elif isinstance(node.elt, ast.Starred):
                iteration.each(b, b.evaluate(node.elt.value), produce)
            else:
                with b.at(node.elt):
                    item = conversions.fitted(b, b.evaluate(node.elt, element), element)
                produce(item)

        loop(node.generators, first)

    narrowing.enter_loop(b, node)
    scope = scopes.of_comprehension(b, node)
    scopes.begin(b, scope)
    with b.inside(scope):
        return iteration.generator(b, run)


def iterator(b: Builder, node: ast.expr) -> Iterator:
    with b.at(node):
        return iteration.as_iterator(b, b.evaluate(node))
