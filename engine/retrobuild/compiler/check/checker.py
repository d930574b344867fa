"""Ties the knot: the builder's ways back up, to the modules that know each kind of syntax."""

import ast
from collections.abc import Callable, Mapping, Sequence

from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Operand, Value
from retrobuild.compiler.check.operations import exceptions
from retrobuild.compiler.check.syntax import calls, expressions, functions, statements
from retrobuild.compiler.tree.types import Type


class Checker(Builder):
    def evaluate(self, node: ast.expr, expected: Type | None = None) -> Operand:
        return expressions.evaluate(self, node, expected)

    def condition(self, node: ast.expr) -> Value:
        return expressions.condition(self, node)

    def run(self, nodes: Sequence[ast.stmt]) -> None:
        statements.run(self, nodes)

    def apply(
        self,
        callee: Operand,
        operands: Sequence[Operand] = (),
        keywords: Mapping[str, Operand] | None = None,
        expected: Type | None = None,
    ) -> Operand:
        return calls.apply(self, callee, operands, keywords or {}, expected)

    def call(
        self,
        function: Callable[..., object],
        *operands: Operand,
        keywords: Mapping[str, Operand] | None = None,
    ) -> Operand:
        return calls.call(self, function, operands, keywords)

    def fault(self, reason: str, cls: type, message: Callable[[], Operand] | str = "") -> None:
        exceptions.fault(self, reason, cls, message)

    def check_waiting(self) -> None:
        functions.check_waiting(self)
