"""Calls of built-ins that need the syntax of their arguments, which are then often never made."""

import ast
from collections.abc import Sequence
from functools import partial

from retrobuild.compiler.check.builtins import printing, templates
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    NOTHING,
    Iterator,
    Known,
    Method,
    Operand,
    Value,
    is_text,
    truth_value,
)
from retrobuild.compiler.check.definitions import classes
from retrobuild.compiler.check.operations import conversions, iteration, members, reductions
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.check.syntax import comprehensions
from retrobuild.compiler.library import prelude, time
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import Type


def call(b: Builder, callee: Operand, node: ast.Call, expected: Type | None) -> Operand | None:
    if isinstance(callee, Method) and callee.name == "format" and is_text(callee.receiver):
        return _format(b, callee.receiver, node)
    if not isinstance(callee, Known):
        return None
    if (function := callee.constant) is print:
        return _print(b, node)
    match node.args, node.keywords:
        case [ast.Starred(rows)], [] if function is zip:
            return _columns(b, b.evaluate(rows))
        case [tested], [] if function is bool and not isinstance(tested, ast.Starred):
            return truth_value(b.condition(tested))
        case [ast.Constant(float(seconds))], [] if function is time.sleep:
            return b.apply(callee, [Known(seconds)])
        case [ast.ListComp(element, clauses) as listed], [] if function is sum:
            generator = ast.copy_location(ast.GeneratorExp(element, clauses), listed)
            items = b.evaluate(generator, expected if types.is_wide(expected) else None)
            return b.apply(callee, [items], {}, expected)
        case [ast.ListComp(ast.Name()) as listed], [] if function is len:
            stream = comprehensions.generator(b, listed)
            ones = iteration.mapped(b, stream, lambda _: make.ONE)
            return b.apply(Known(sum), [ones])
        # These hide a set's order, unless a `key` makes items tie.
        case [ast.Call(ast.Name("set") as name, [source], [])], ([] | [ast.keyword("reverse")]):
            if (function is len or function is sorted) and _means_set(b, name):
                every = reductions.collect(b, b.evaluate(source))
                for cls in members.classes_in(every.type):
                    classes.check_hash(cls)
                distinct = b.call(prelude.distinct, every)
                given = {str(it.arg): b.evaluate(it.value) for it in node.keywords}
                return b.apply(callee, [distinct], given, expected)
    return None


def _print(b: Builder, node: ast.Call) -> Operand:
    def argument(given: ast.expr) -> Operand:
        if not isinstance(given, ast.Starred):
            return b.evaluate(given)
        items = b.evaluate(given.value)  # Python unpacks it before it evaluates the next.
        return printing.unpacked(b, items) if len(node.args) > 1 else items

    nodes = [*node.args, *(keyword.value for keyword in node.keywords)]
    operands = b.in_order(partial(argument, each) for each in nodes)
    if [type(each) for each in node.args] == [ast.Starred] and printing.runs_code(b, operands[0]):
        *operands, row = b.after(operands, partial(printing.unpacked, b, operands[0]))
        operands[0] = row
    given = dict(zip((keyword.arg for keyword in node.keywords), operands[len(node.args) :]))
    printing.show(b, _with_stars(node, operands), given)
    return NOTHING


def _format(b: Builder, template: Operand, node: ast.Call) -> Operand:
    if not all(keyword.arg for keyword in node.keywords):
        raise Refused("** in a call is not supported", "name each argument")
    nodes = [each.value if isinstance(each, ast.Starred) else each for each in node.args]
    nodes += [keyword.value for keyword in node.keywords]
    template = b.keep(template)
    operands = [b.keep(b.evaluate(each)) for each in nodes]
    named = dict(zip((str(keyword.arg) for keyword in node.keywords), operands[len(node.args) :]))
    return templates.format(b, template, _with_stars(node, operands), named)


def _with_stars(node: ast.Call, operands: Sequence[Operand]) -> list[tuple[bool, Operand]]:
    return [(isinstance(each, ast.Starred), item) for each, item in zip(node.args, operands)]


def _columns(b: Builder, table: Operand) -> Iterator:
    """`zip(*table)`. Python would notice a row changing its length meanwhile; this stops."""
    rows = reductions.collect(b, table)
    width = b.hold(conversions.as_int(b, b.call(prelude.shortest, rows)))

    def column(place: Value) -> Value:
        now = conversions.as_int(b, b.call(prelude.shortest, rows))
        b.require(make.compare("==", now, width), "BAD LENGTH")
        return conversions.as_value(b, b.call(prelude.column, rows, place))

    return iteration.mapped(b, iteration.over_range(b, Known(0), width, Known(1)), column)


def _means_set(b: Builder, name: ast.expr) -> bool:
    operand = b.evaluate(name)
    return isinstance(operand, Known) and operand.constant is set
