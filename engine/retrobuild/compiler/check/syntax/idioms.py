"""Calls of built-ins that need the syntax of their arguments, which are then often never made."""

import ast
from collections.abc import Sequence
from functools import partial

from retrobuild.compiler.check.builtins import formatting, printing, templates
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    NOTHING,
    Iterator,
    Known,
    Method,
    Operand,
    Super,
    Value,
    is_text,
    truth_value,
)
from retrobuild.compiler.check.operations import (
    conversions,
    iteration,
    names,
    reductions,
)
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.check.syntax import comprehensions, f_strings
from retrobuild.compiler.library import itertools, prelude
from retrobuild.compiler.tree import make
from retrobuild.compiler.tree.types import RecordType, Type


def call(b: Builder, callee: Operand, node: ast.Call, expected: Type | None) -> Operand | None:
    if isinstance(callee, Method) and callee.name == "format" and is_text(callee.receiver):
        return _format(b, callee.receiver, node)
    if not isinstance(callee, Known):
        return None
    if (function := callee.constant) is print:
        return _print(b, node)
    if function is SystemExit and b.scope.syntax and not _is_raised(node, b.scope.syntax):
        raise Refused("a SystemExit must be raised where it is made", "call sys.exit")
    match node.args, node.keywords:
        case [ast.Starred(rows)], [] if function is zip:
            return _columns(b, b.evaluate(rows))
        case [ast.Starred(rows)], [] if function is itertools.chain:
            if mixed := iteration.mixed_items(b, given := b.evaluate(rows)):
                return b.apply(callee, mixed)
            return b.call(itertools.from_iterable, given)
        case [tested], [] if function is bool and not isinstance(tested, ast.Starred):
            return truth_value(b.condition(tested))
        case [ast.ListComp(element, clauses) as listed], [] if function is sum:
            generator = ast.copy_location(ast.GeneratorExp(element, clauses), listed)
            items = b.evaluate(generator)
            return b.apply(callee, [items], {}, expected)
        case [ast.ListComp(ast.Name()) as listed], [] if function is len:
            stream = comprehensions.generator(b, listed)
            ones = iteration.mapped(b, stream, lambda _: make.ONE)
            return b.apply(Known(sum), [ones])
        case [], [] if function is super:
            return _super(b)
        case [cls, own], [] if function is super:
            named, record = b.evaluate(cls), conversions.as_value(b, b.required(own))
            if isinstance(named, Known) and isinstance(record.type, RecordType):
                return Super(record, named.constant)
    return None


def _is_raised(call: ast.Call, function: ast.AST) -> bool:
    return any(call in ast.walk(it) for it in ast.walk(function) if isinstance(it, ast.Raise))


def _print(b: Builder, node: ast.Call) -> Operand:
    def argument(given: ast.expr) -> Operand:
        if not isinstance(given, ast.Starred):
            is_shown = any(given is each for each in node.args)
            show = partial(formatting.show, b)
            return f_strings.to_show(b, given, show)[0] if is_shown else b.evaluate(given)
        items = b.required(given.value)  # Python unpacks it before it evaluates the next.
        return printing.unpacked(b, items) if len(node.args) > 1 else items

    nodes = [*node.args, *(keyword.value for keyword in node.keywords)]
    operands = b.in_order(partial(argument, each) for each in nodes)
    is_one_star = [type(each) for each in node.args] == [ast.Starred]
    if is_one_star and printing.runs_code(b, operands[0]):
        *operands, row = b.after(operands, partial(printing.unpacked, b, operands[0]))
        operands[0] = row
    given = dict(zip((keyword.arg for keyword in node.keywords), operands[len(node.args) :]))
    items: list[tuple[bool, Operand]] = []
    for is_starred, operand in _with_stars(node, operands):
        mixed = iteration.mixed_items(b, operand) if is_starred else ()
        items += [(False, item) for item in mixed] or [(is_starred, operand)]
    printing.show(b, items, given)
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


def _super(b: Builder) -> Super:
    method = next(
        (it for it in b.scope.chain() if it.outer and "__class__" in it.outer.cells), None
    )
    if not (method and method.outer and isinstance(method.syntax, ast.FunctionDef)):
        raise Refused("super() works only in a method")
    own = conversions.as_value(b, names.read(b, method.syntax.args.args[0].arg))
    if not isinstance(own.type, RecordType):
        raise Refused("super() works only in a method that takes self", "name the base class")
    return Super(own, method.outer.cells["__class__"].cell_contents)
