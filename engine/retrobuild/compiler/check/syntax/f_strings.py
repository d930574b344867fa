"""f-strings."""

import ast
from collections.abc import Callable
from functools import partial

from retrobuild.compiler.check.builtins import formatting
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Operand
from retrobuild.compiler.check.operations import conversions, dispatch
from retrobuild.compiler.check.refusals import Mismatch


def f_string(b: Builder, node: ast.JoinedStr) -> Operand:
    return formatting.concatenate(b, b.in_order(partial(b.evaluate, p) for p in node.values))


def field(b: Builder, node: ast.FormattedValue) -> Operand:
    """One `{value:spec}`."""
    finish = partial(_finish_field, b, node)
    operand, is_text = to_show(b, node.value, finish)
    return operand if is_text else finish(operand)


def to_show(b: Builder, node: ast.expr, show: Callable[[Operand], Operand]) -> tuple[Operand, bool]:
    """In `n or "."` and `n if c else "."`, the two sides have only their text in common.

    The second result says whether that was so, and each side has been shown already.
    """

    def side(part: ast.expr) -> Operand:
        operand, is_text = to_show(b, part, show)
        return operand if is_text else show(operand)

    if not isinstance(node, ast.IfExp | ast.BoolOp):
        return b.evaluate(node), False
    try:
        with b.capture() as steps:
            operand = b.evaluate(node)
    except Mismatch:
        if isinstance(node, ast.IfExp):
            condition, first, rest = b.condition(node.test), partial(side, node.body), node.orelse
        elif isinstance(node.op, ast.Or) and len(node.values) == 2:
            kept, rest = b.keep(b.evaluate(node.values[0])), node.values[1]
            condition, first = dispatch.truth(b, kept), partial(show, kept)
        else:
            raise
        return conversions.choose(b, condition, first, partial(side, rest)), True
    b.emit(*steps)
    return operand, False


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
