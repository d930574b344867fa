"""Checks statements. One that is refused is reported and skipped, so a run finds several."""

import ast
from collections.abc import Sequence

from retrobuild.compiler import tree
from retrobuild.compiler.check.builtins import system
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Known, Value
from retrobuild.compiler.check.definitions import sources
from retrobuild.compiler.check.operations import iteration, names
from retrobuild.compiler.check.refusals import AlreadyRefused, Refused, no_closures, no_files
from retrobuild.compiler.check.syntax import assignments, comprehensions, functions, patterns
from retrobuild.compiler.load import modules
from retrobuild.compiler.tree import make, types, walk


def run(b: Builder, nodes: Sequence[ast.stmt]) -> None:
    """Statements that can never run are not checked, as after a `return` for one machine."""
    for node in nodes:
        before = len(b.statements)
        try:
            with b.at(node):
                _statement(b, node)
        except (Refused, AlreadyRefused) as error:
            _skip(b, node, error)
        if walk.ends_abruptly(b.statements[before:]):
            return


def _skip(b: Builder, node: ast.AST, error: Refused | AlreadyRefused) -> None:
    """Report the refusal and carry on. In an inlined body, it is the call that is refused."""
    if b.frame.exit:
        raise error
    assigned = sources.assigned_names([node])
    b.report(error, sources.mentioned_names(node).difference(assigned))
    b.scope.refused_names.update(assigned)


def _statement(b: Builder, node: ast.stmt) -> None:
    match node:
        case ast.Expr(ast.Constant()) | ast.Pass() | ast.Global():
            pass
        case ast.Expr():
            b.evaluate(node.value)
        case ast.Assign():
            assignments.plain(b, node.targets, node.value)
        case ast.AnnAssign():
            assignments.annotated(b, node)
        case ast.AugAssign():
            assignments.augmented(b, node)
        case ast.Delete():
            for target in node.targets:
                assignments.delete(b, target)
        case ast.If():
            _if(b, node)
        case ast.While():
            _while(b, node)
        case ast.For():
            _for(b, node)
        case ast.Match():
            patterns.match(b, node)
        case ast.Break() | ast.Continue():
            b.leave(b.frame.loops[-1][isinstance(node, ast.Continue)])
        case ast.Return():
            functions.return_from(b, node.value)
        case ast.Assert():
            b.require(b.condition(node.test), _assert_reason(b, node))
        case ast.Import() | ast.ImportFrom():
            _import(b, node)
        case ast.Try(finalbody=[] | [ast.Pass()]) if _handles_only_stops(b, node):
            run(b, [*node.body, *node.orelse])
        case ast.Raise(ast.Name() as name) if _names(b, name, SystemExit):
            system.exit(b, None)
        case ast.Raise(ast.Call(name, [] | [_] as status, [])) if _names(b, name, SystemExit):
            system.exit(b, None, *(b.evaluate(each) for each in status))
        case _:
            raise _unsupported(b, node)


def _import(b: Builder, node: ast.Import | ast.ImportFrom) -> None:
    """One that has to wait for the machine can only name what needs no loading."""
    for alias in node.names:
        source = (
            alias.name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")
        )
        if not b.unit.game.is_library(source) or "." in alias.name or alias.name == "*":
            raise Refused("this import is not supported here", "move it to the top of the file")
        module = modules.library(source)
        try:
            imported = (
                module if isinstance(node, ast.Import) else modules.member(module, alias.name)
            )
        except ImportError as error:
            raise Refused(str(error)) from None
        names.bind_import(b, alias.asname or alias.name, imported)


def _handles_only_stops(b: Builder, node: ast.Try) -> bool:
    """Ctrl-C, ON and the end of the input stop a program at once, so their handlers never run.

    Nor does one that is there to report a crash of `main`, since a fault has its own message.
    """
    stops: list[type] = [KeyboardInterrupt, EOFError]
    script, (first, *rest) = b.unit.game.script, node.body
    is_last = bool(script) and node is script[-1].statement
    if is_last and not rest and "main" in sources.mentioned_names(first):
        stops.append(Exception)
    caught = [it.type.elts if isinstance(it.type, ast.Tuple) else [it.type] for it in node.handlers]
    return all(each and _names(b, each, *stops) for group in caught for each in group)


def _names(b: Builder, node: ast.expr, *classes: type) -> bool:
    if not (isinstance(node, ast.Name) and node.id in [cls.__name__ for cls in classes]):
        return False
    operand = names.read(b, node.id)
    return isinstance(operand, Known) and any(operand.constant is cls for cls in classes)


def _assert_reason(b: Builder, node: ast.Assert) -> str:
    """A game's own message may hold characters that a machine lacks; the host shows that."""
    if isinstance(node.msg, ast.Constant) and not b.modules.is_own(b.scope.file):
        return str(node.msg.value)
    return "ASSERT FAILED"


def _header(b: Builder, node: ast.expr) -> Value:
    """A refused condition should not hide the problems in the body below it."""
    try:
        return b.condition(node)
    except (Refused, AlreadyRefused) as error:
        _skip(b, node, error)
        return make.read(tree.Variable("refused", types.BOOL))


def _if(b: Builder, node: ast.If) -> None:
    condition = _header(b, node.test)
    with b.capture() as then:
        run(b, node.body if condition is not make.FALSE else ())
    with b.capture() as otherwise:
        run(b, node.orelse if condition is not make.TRUE else ())
    b.branch(condition, then, otherwise)


def _loop_body(b: Builder, nodes: Sequence[ast.stmt], exit: tree.Label) -> None:
    next_pass = tree.Label("continue")
    b.frame.loops.append((exit, next_pass))
    try:
        with b.block(next_pass):
            run(b, nodes)
    finally:
        b.frame.loops.pop()


def _while(b: Builder, node: ast.While) -> None:
    exit, finished = tree.Label("break"), tree.Label("finished")
    with b.capture() as body:
        condition = _header(b, node.test)
        is_endless = condition is make.TRUE
        if body:
            with b.when(make.negate(condition)):
                b.leave(finished if node.orelse else exit)
            runs, condition = condition is not make.FALSE, make.TRUE
        else:
            runs = condition is not make.FALSE
        _loop_body(b, node.body if runs else (), exit)
    with b.block(exit):
        with b.block(finished):
            b.emit(tree.While(condition, tuple(body), span=b.span))
        run(b, () if is_endless else node.orelse)


def _for(b: Builder, node: ast.For) -> None:
    exit = tree.Label("break")
    iterable = node.iter
    if isinstance(iterable, ast.List):  # Nothing else can reach this list, so a tuple will do.
        iterable = ast.copy_location(ast.Tuple(iterable.elts, ast.Load()), iterable)
    source = comprehensions.iterator(b, iterable)

    def body(item: Value) -> None:
        assignments.assign(b, node.target, item)
        _loop_body(b, node.body, exit)

    with b.block(exit):
        iteration.each(b, source, body)
        run(b, node.orelse)


def _unsupported(b: Builder, node: ast.stmt) -> Refused:
    match node:
        case ast.FunctionDef() | ast.ClassDef() if b.scope.is_top:
            return Refused(
                f"{node.name} would be defined while the game runs",
                "define it once, outside any loop or `if`",
            )
        case ast.Try() | ast.TryStar() | ast.Raise():
            return Refused(
                "exceptions are not supported",
                "test before you act, return a special value, or use assert",
            )
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return no_closures(node.name)
        case ast.With([ast.withitem(ast.Call(ast.Name("open")))]):
            return no_files("open")
        case ast.Nonlocal():
            return no_closures("this function")
        case _ if type(node).__name__ in ("ClassDef", "TypeAlias"):
            return Refused("this is not supported inside a function", "move it to module level")
    return Refused(
        f"`{ast.unparse(node).split()[0]}` is not supported", "write the steps out in order"
    )
