"""`try`, `raise` and `assert`."""

import ast
import collections
from collections.abc import Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

from retrobuild.compiler import tree
from retrobuild.compiler.check.core.builder import Builder, Catch, Handler
from retrobuild.compiler.check.core.operands import Known, Operand
from retrobuild.compiler.check.definitions import sources
from retrobuild.compiler.check.operations import conversions, exceptions, names
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.tree import make, types, walk
from retrobuild.compiler.tree.types import CallableType, ExceptionType


def try_(b: Builder, node: ast.Try) -> None:
    if not node.finalbody:
        _with_handlers(b, node)
        return
    outside = b.handlers[:], b.frame.finals[:], b.frame.loops[:]

    def run_finally() -> None:
        inside = b.handlers, b.frame.finals, b.frame.loops
        b.handlers, b.frame.finals, b.frame.loops = (list(each) for each in outside)  # type: ignore[assignment]
        try:
            b.run(node.finalbody)
        finally:
            b.handlers, b.frame.finals, b.frame.loops = inside

    handler = Handler([Catch(BaseException, takes_faults=False)])
    b.frame.finals.append(run_finally)
    try:
        with _guarded(b, handler) as body:
            _with_handlers(b, node)
    finally:
        b.frame.finals.pop()
    with b.block(handler.label):
        b.emit(*body)
    if walk.ends_abruptly(b.statements):
        return
    if not handler.arrivals:
        b.run(node.finalbody)
        return
    pending = b.hold(exceptions.current(b, handler.arrivals))
    b.assign(b.unit.raised.number, make.ZERO)
    b.run(node.finalbody)
    with b.when(make.compare("!=", b.arrived(make.unpack(pending)[0]), make.ZERO)):
        exceptions.raise_(b, pending)


@contextmanager
def _guarded(b: Builder, handler: Handler) -> collections.abc.Iterator[list[tree.Statement]]:
    b.handlers.append(handler)
    try:
        with b.path() as body:
            yield body
    finally:
        b.handlers.pop()


def _with_handlers(b: Builder, node: ast.Try) -> None:
    clauses = [(clause, _caught_by(b, clause)) for clause in node.handlers]
    takes_faults = not _only_reports_a_crash(b, node)
    handler = Handler(
        [
            Catch(cls, _reads(clause), takes_faults or cls not in (Exception, BaseException))
            for clause, caught in clauses
            for cls in caught
        ]
    )
    with _guarded(b, handler) as body:
        b.run(node.body)
    with b.path(body):
        b.run(() if walk.ends_abruptly(body) else node.orelse)
    if not handler.arrivals:
        b.emit(*body)
        return
    with b.block(handled := tree.Label("handled")):
        with b.block(handler.label):
            b.emit(*body)
            if not walk.ends_abruptly(body):
                b.leave(handled)
        _choose_clause(b, clauses, list(handler.arrivals))


def _choose_clause(
    b: Builder, clauses: Sequence[tuple[ast.ExceptHandler, tuple[type, ...]]], arrivals: list[type]
) -> None:
    if not clauses:
        exceptions.pass_on(b, arrivals)
        return
    (clause, caught), *later = clauses
    taken = [cls for cls in arrivals if issubclass(cls, caught)]
    others = [cls for cls in arrivals if cls not in taken]
    with b.path() as then, b.at(clause):
        if taken:
            _handle(b, clause, taken)
    with b.path() as otherwise:
        if others:
            _choose_clause(b, later, others)
    is_taken = exceptions.is_among(b, make.read(b.unit.raised.number), taken)
    b.branch(is_taken if others else make.TRUE, then, otherwise)


def _handle(b: Builder, clause: ast.ExceptHandler, taken: Sequence[type]) -> None:
    exception = exceptions.current(b, taken)
    exception = b.hold(exception) if _reads(clause) else exception
    b.assign(b.unit.raised.number, make.ZERO)
    if clause.name:
        names.bind(b, names.meant(b, clause, clause.name), exception)
    b.handling.append(exception)
    try:
        b.run(clause.body)
    finally:
        b.handling.pop()


def _reads(clause: ast.ExceptHandler) -> bool:
    nodes = sources.own_nodes(clause.body)
    return bool(clause.name) or any(isinstance(it, ast.Raise) and not it.exc for it in nodes)


def _caught_by(b: Builder, clause: ast.ExceptHandler) -> tuple[type, ...]:
    if clause.type is None:
        return (BaseException,)
    nodes = clause.type.elts if isinstance(clause.type, ast.Tuple) else [clause.type]
    found: list[type] = []
    for node in nodes:
        with b.at(node):
            named: Any = getattr(b.evaluate(node), "constant", None)
            found += named if isinstance(named, tuple) else [named]
            if not all(map(exceptions.is_class, found)):
                raise Refused("except needs a class of exceptions", "name one, such as ValueError")
    return tuple(found)


def _only_reports_a_crash(b: Builder, node: ast.Try) -> bool:
    """Around a final call of `main`, `except Exception` would put a test on every index.

    A fault has its own message, so that stops the program as if there were no handler.
    """
    script, (first, *rest) = b.unit.game.script, node.body
    is_last = bool(script) and node is script[-1].statement
    return is_last and not rest and "main" in sources.mentioned_names(first)


def raise_(b: Builder, node: ast.Raise) -> None:
    if node.exc is None:
        if not b.handling:
            raise Refused("a bare raise must stand in an except", "name the exception")
        exceptions.raise_(b, b.handling[-1])
        return
    raised = b.evaluate(node.exc)
    if isinstance(raised, Known) and exceptions.is_class(raised.constant):
        raised = b.apply(raised)
    value = conversions.as_value(b, b.present(raised))
    if isinstance(value.type, CallableType):
        value = conversions.as_value(b, b.apply(value))
    if isinstance(node.cause, ast.Call):  # Nothing can read it, but it may have effects.
        value = b.hold(value)
        b.evaluate(node.cause, types.NEVER)
    if not isinstance(value.type, ExceptionType):
        raise Refused(f"{types.describe(value.type)} cannot be raised", "raise an exception")
    exceptions.raise_(b, value)


def assert_(b: Builder, node: ast.Assert) -> None:
    """The library's own say why they stop, and may add what Python raises, and its message."""
    with b.when(make.negate(b.condition(node.test))):
        match node.msg:
            case _ if b.modules.is_own(b.scope.file):
                reason = str(node.msg.value) if isinstance(node.msg, ast.Constant) else ""
                b.fault(reason or "ASSERT FAILED", AssertionError, partial(_text, b, node.msg))
            case ast.Tuple([ast.Constant(str(reason)), cls, *message]):
                raised = cast(Known, b.evaluate(cls)).constant
                b.fault(reason, raised, partial(_text, b, *message))
            case _:
                b.fail(getattr(node.msg, "value", "ASSERT FAILED"))


def _text(b: Builder, node: ast.expr | None = None) -> Operand:
    return b.apply(Known(str), [b.evaluate(node)]) if node else Known("")
