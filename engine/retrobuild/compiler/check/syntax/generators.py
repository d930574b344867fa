"""Rewrites a generator as an ordinary function, which returns a closure that takes one step.

    def count(n):                  def count(n):
        while n:                       def step():
            yield n                        while resume or n:
            n -= 1                             if resume: resume = 0
                                               else: resume = 1; return (n,)
                                               n -= 1
                                       return step

To resume, a step passes by every statement but those on the way to the `yield` that it left at.
Most generators need none of this: with one `yield` and one loop over them, they are inlined.
"""

import ast
import copy
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeVar, cast

from retrobuild.compiler.check.definitions import sources
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.library import internals
from retrobuild.compiler.source import children

Node = TypeVar("Node", bound=ast.AST)
_RESUME = "resume at"
_PAUSED = "is paused"
"""False while a step runs, so that the generator is finished if that returns or raises."""


def can_be_inlined(node: sources.Definition) -> bool:
    yields = [each for each in sources.exits_of(node) if not isinstance(each, ast.Return)]
    has_try = any(isinstance(each, ast.Try) for each in sources.own_nodes(sources.body_of(node)))
    return len(yields) == 1 and not has_try


@lru_cache(maxsize=256)
def of_expression(node: ast.GeneratorExp) -> ast.FunctionDef:
    """A generator function that takes the first iterable."""
    body: ast.stmt = ast.Expr(ast.Yield(node.elt))
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            body = ast.If(test, [body], [])
        source = _name("source of") if clause is node.generators[0] else clause.iter
        body = ast.For(clause.target, source, [body], [])
    return _located(_function("generator", ["source of"], [body]), node)


@lru_cache(maxsize=256)
def resumable(node: sources.Definition) -> ast.FunctionDef:
    steps = _Rewriter().block(sources.body_of(node))
    own = {*sources.assigned_names(steps), *(each.arg for each in sources.parameters_of(node))}
    names = sorted(own | {_RESUME, _PAUSED})
    begin = ast.If(_name(_PAUSED), [_assign(_PAUSED, ast.Constant(False))], [ast.Return(None)])
    step = [ast.Nonlocal(names), begin, *steps, ast.Return(None)]
    declarations = [ast.AnnAssign(_target(name), ast.Constant("..."), None, 1) for name in names]
    start = [*_pause_at(0), _function("step of", [], step)]
    result = ast.Return(_call(internals.as_generator, _name("step of")))
    function = _function(getattr(node, "name", "lambda"), [], [*declarations, *start, result])
    function.args = node.args
    return _located(function, node)


class _Rewriter:
    def __init__(self) -> None:
        self._count = 0

    def block(self, body: Sequence[ast.stmt]) -> list[ast.stmt]:
        """A statement after the last `yield` is reached only once the step has resumed."""
        last = max((place for place, each in enumerate(body) if _yields(each)), default=-1)
        result: list[ast.stmt] = []
        for place, statement in enumerate(body):
            first = self._count + 1
            new = self._statement(statement)
            test: ast.expr = _is_running()
            if self._count >= first:
                test = ast.BoolOp(ast.Or(), [test, _is_between(first, self._count)])
            result += [
                _located(it, statement)
                for it in (new if place >= last else [ast.If(test, new, [])])
            ]
        return result

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        match node:
            case ast.Return(value):
                return [ast.Expr(value or ast.Constant(None)), ast.Return(None)]
            case ast.Expr(ast.Yield(value)):
                self._count += 1
                row = ast.Tuple([value or ast.Constant(None)], ast.Load())
                pause = [
                    _assign("item of", row),
                    *_pause_at(self._count),
                    ast.Return(_name("item of")),
                ]
                return [ast.If(_is_running(), pause, [_resume_at(0)])]
            case ast.Expr(ast.YieldFrom(source)):
                return self._statement(_located(sources.yielding_each(source), node))
            case ast.If(test, then, otherwise) if _yields(node):
                first, taken = self._count + 1, self.block(then)
                is_taken = ast.IfExp(_is_running(), test, _is_between(first, self._count))
                return [ast.If(is_taken, taken, self.block(otherwise))]
            case ast.While(test, body, otherwise) if _yields(node):
                return [self._loop(test, [], body, otherwise)]
            case ast.For(target, source, body, otherwise) if _yields(node):
                iterator, stepped = (
                    f"{word} of {node.lineno}:{node.col_offset}" for word in ("iterator", "step")
                )
                start = ast.If(_is_running(), [_assign(iterator, _call(iter, source))], [])
                test = ast.NamedExpr(_target(stepped), _call(internals.step, _name(iterator)))
                take = ast.Assign([target], _call(internals.item_in, _name(stepped)))
                return [
                    start,
                    self._loop(test, [ast.If(_is_running(), [take], [])], body, otherwise),
                ]
            case ast.Try(body, handlers, otherwise, []) if not any(
                map(_yields, [*handlers, *otherwise])
            ):
                rewritten = [copy.copy(each) for each in handlers]
                for each in rewritten:
                    each.body = self.block(each.body)
                return [ast.Try(self.block(body), rewritten, self.block(otherwise), [])]
        if _yields(node):
            raise Refused("yield cannot stand here", "make it a statement, in a loop or an `if`")
        return [self._with_returns(node)]

    def _with_returns(self, node: Any) -> Any:
        """A statement that has no `yield` may still end the generator."""
        if not any(isinstance(each, ast.Return) for each in sources.own_nodes([node])):
            return node
        node = copy.copy(node)
        for name in "body", "orelse", "finalbody":
            setattr(node, name, self.block(getattr(node, name, ())))
        for name in "handlers", "cases":
            setattr(node, name, list(map(self._with_returns, getattr(node, name, ()))))
        return node

    def _loop(
        self, test: ast.expr, start: list[ast.stmt], body: list[ast.stmt], otherwise: list[ast.stmt]
    ) -> ast.stmt:
        first, inside = self._count + 1, self.block(body)
        goes_on = ast.IfExp(_is_running(), test, _is_between(first, self._count))
        return ast.While(goes_on, [*start, *inside], self.block(otherwise))


def _yields(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in sources.own_nodes([node]))


# The names that these make have spaces in them, so none can be an author's.


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _target(name: str) -> ast.Name:
    return ast.Name(name, ast.Store())


def _assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([_target(name)], value)


def _resume_at(number: int) -> ast.stmt:
    return _assign(_RESUME, ast.Constant(number))


def _pause_at(number: int) -> list[ast.stmt]:
    return [_resume_at(number), _assign(_PAUSED, ast.Constant(True))]


def _is_running() -> ast.expr:
    return _is_between(0, 0)


def _is_between(low: int, high: int) -> ast.expr:
    if low == high:
        return ast.Compare(_name(_RESUME), [ast.Eq()], [ast.Constant(low)])
    return ast.Compare(ast.Constant(low), [ast.LtE()] * 2, [_name(_RESUME), ast.Constant(high)])


def _call(function: Any, argument: ast.expr) -> ast.expr:
    return ast.Call(ast.Constant(function), [argument], [])


def _function(name: str, parameters: Sequence[str], body: list[ast.stmt]) -> ast.FunctionDef:
    function = cast(ast.FunctionDef, ast.parse("def _(): pass").body[0])
    function.name, function.body = name, body
    function.args.args = [ast.arg(each) for each in parameters]
    del function.lineno
    return function


def _located(new: Node, original: ast.AST) -> Node:
    """What has no place of its own is at the original's."""
    pending: list[ast.AST] = [new]
    for node in pending:
        if "lineno" in node._attributes and hasattr(node, "lineno"):
            continue
        ast.copy_location(node, original)
        pending += children(node)
    return new
