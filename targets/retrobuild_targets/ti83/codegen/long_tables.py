"""Keeps a constant table that is too long for a list in a string, a few characters to an item."""

import string
from functools import reduce
from typing import Any

from retrobuild.compiler import ir
from retrobuild.compiler.diagnostics import refusal
from retrobuild.compiler.ir import make, walk

_LONGEST_LIST = 999
_DIGITS = string.digits + string.ascii_uppercase + "!'()*+,-./<=>?[]^{}"
"""Each is a token of one byte on every model."""


def pack_long_tables(program: ir.Program) -> ir.Program:
    """For a program whose lists of strings have been packed."""
    nodes = (node for function in program.functions.values() for node in walk.nodes(function.body))
    places = dict.fromkeys(node.place for node in nodes if isinstance(node, ir.Item))
    tables: dict[ir.ListPlace, _Table] = {
        place: _Table(place)
        for place in places
        if isinstance(place, ir.ListVariable) and len(place.initial or ()) > _LONGEST_LIST
    }
    if not tables:
        return program

    def read(node: Any) -> Any:
        match node:
            case ir.Item(place, index, ir.Int() as bounds) if place in tables:
                return tables[place].item(index, bounds)
            case ir.Length(place) if place in tables:
                return ir.Constant(tables[place].count)
        return node

    def rewritten(function: ir.Function) -> ir.Function:
        body = walk.rewrite_body(function.body, lambda it: (walk.rewrite(it, read),))
        return function.with_body(body)

    return walk.map_functions(program, rewritten)


class _Table:
    def __init__(self, place: ir.ListVariable) -> None:
        if place.element == ir.REAL:
            raise refusal(
                place.span,
                f"the calculator holds at most {_LONGEST_LIST} floats in a table",
                "split the table, or keep it as whole numbers",
            )
        values = [int(value) for value in place.initial or ()]
        self.count, self._least = len(values), min(values)
        span = max(values) - self._least
        self._digits = ir.TextConstant(_DIGITS[: span + 1], place.span)
        self._weights = [1]
        while self._weights[0] * len(_DIGITS) <= span:
            self._weights.insert(0, self._weights[0] * len(_DIGITS))
        text = "".join(
            _DIGITS[(value - self._least) // weight % len(_DIGITS)]
            for value in values
            for weight in self._weights
        )
        self._text = ir.TextConstant(text, place.span)

    def item(self, index: ir.Expression, bounds: ir.Int) -> ir.Expression:
        digits = ir.Int(0, len(_DIGITS) - 1)
        first = make.binary("*", index, ir.Constant(len(self._weights)), ir.I32)
        terms = []
        for place, weight in enumerate(self._weights):
            at = make.binary("+", first, ir.Constant(place), ir.I32)
            digit = ir.Find(
                self._digits, ir.Substring(self._text, at, make.ONE, ir.Text(1, 1)), digits
            )
            terms.append(
                make.binary("*", digit, ir.Constant(weight), ir.Int(0, digits.high * weight))
            )
        total = reduce(lambda one, other: ir.Binary("+", one, other, ir.I32), terms)
        return ir.Binary("+", total, ir.Constant(self._least), bounds)
