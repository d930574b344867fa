"""f-strings."""

import ast
from functools import partial

from retrobuild.compiler.check.builtins import formatting
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Operand
from retrobuild.compiler.check.operations import conversions
from retrobuild.compiler.check.refusals import Refused


def f_string(b: Builder, node: ast.JoinedStr) -> Operand:
    return formatting.concatenate(b, b.in_order(partial(b.evaluate, p) for p in node.values))


def field(b: Builder, node: ast.FormattedValue) -> Operand:
    """One `{value:spec}`."""
    try:
        with b.capture() as steps:
            operand = b.evaluate(node.value)
    except Refused:
        if (text := _mixed_field(b, node, node.value)) is None:
            raise
        return text
    b.emit(*steps)
    return _finish_field(b, node, operand)


def _mixed_field(b: Builder, node: ast.FormattedValue, value: ast.expr) -> Operand | None:
    """In `{n or '.'}` and `{n if c else '.'}`, the two sides have only their text in common."""

    def side(part: ast.expr) -> Operand:
        return field(b, ast.FormattedValue(part, node.conversion, node.format_spec))

    match value:
        case ast.IfExp(test, then, otherwise):
            condition, first = b.condition(test), partial(side, then)
        case ast.BoolOp(ast.Or(), [then, otherwise]):
            kept = b.keep(b.evaluate(then))
            condition, first = conversions.truth(b, kept), partial(_finish_field, b, node, kept)
        case _:
            return None
    return conversions.choose(b, condition, first, partial(side, otherwise))


def _finish_field(b: Builder, node: ast.FormattedValue, operand: Operand) -> Operand:
    spec: list[Operand] = []
    for part in node.format_spec.values if isinstance(node.format_spec, ast.JoinedStr) else ():
        inner = part.value if isinstance(part, ast.FormattedValue) else part
        if isinstance(part, ast.FormattedValue) and (part.format_spec or part.conversion != -1):
            inner = part
        operand, *spec = b.after([operand, *spec], partial(b.evaluate, inner))
    return formatting.converted(
        b, operand, None if node.conversion == -1 else chr(node.conversion), spec
    )
