"""Compiles a game's file so that it reports to the `Monitor` as it runs.

CPython's integers and lists grow without bound; a calculator's and a PC's do not. The compiler
lists each place where it assumed a range or a capacity, and here those places get a check. Steps
are counted too, and each line is marked as it runs. Everything is still evaluated once, and in the
same order.
"""

import ast
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar

from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.entry import leaves_main_uncalled
from retrobuild.compiler.source import parse_file, span_of, syntax_refusal
from retrobuild_targets.common.files import read_bytes
from retrobuild_targets.host.floats.instrument import with_hooks

Node = TypeVar("Node", bound=ast.AST)

MONITOR = "__monitor__"
"""The built-in name under which the game must be given the monitor."""
RAN = "__ran__"
"""The global name of a `bytearray`, in which a module marks its lines by their numbers."""

_GROWING_METHODS = frozenset({"append", "insert", "extend"})
# These stand where the grammar wants exactly that node, or have no value of their own.
_UNWRAPPABLE = (ast.Starred, ast.Slice, ast.FormattedValue)


@dataclass(frozen=True)
class Watched:
    """What the monitor wants to hear of from one file."""

    file: str
    sites: tuple[tuple[Span, int], ...]
    """The places that have limits, and the number by which each is checked."""
    script: frozenset[Span]
    """The top-level statements that were compiled."""
    hooks_floats: bool = False


@dataclass(frozen=True)
class Instrumented:
    code: CodeType
    lines: frozenset[int]
    leaves_main_uncalled: bool


def instrument(watched: Watched) -> Instrumented:
    return _instrument(watched, read_bytes(Path(watched.file)))


@lru_cache(maxsize=256)
def _instrument(watched: Watched, content: bytes) -> Instrumented:
    """This takes longer than most runs do, so it is kept for as long as `content` is the same."""
    tree, instrumenter = parse_file(watched.file), _Instrumenter(watched)
    uncalled = leaves_main_uncalled(tree)
    if watched.hooks_floats:
        tree = with_hooks(tree, lambda node: span_of(node, watched.file) in watched.script)
    tree = ast.fix_missing_locations(instrumenter.visit(tree))
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(tree, watched.file, "exec", dont_inherit=True, optimize=0)
    except SyntaxError as error:
        raise syntax_refusal(error, watched.file) from None
    return Instrumented(code, frozenset(instrumenter.lines), uncalled)


class _Instrumenter(ast.NodeTransformer):
    def __init__(self, watched: Watched) -> None:
        self.lines: set[int] = set()
        self._file = watched.file
        self._sites = dict(watched.sites)
        self._script = watched.script

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern):
            return node
        if isinstance(node, ast.JoinedStr):
            self._visit_fields(node)
        elif isinstance(node, ast.FunctionDef | ast.While | ast.For):
            steps = len(node.body)
            self.generic_visit(node)
            _count_steps(node, steps)
        else:
            self.generic_visit(node)
        if isinstance(node, ast.stmt):
            return self._mark(node) + self._switch_checks(node, self._visit_statement(node))
        if not isinstance(node, ast.expr) or (site := self._site(node)) is None:
            return node
        return _checked_expression(node, site)

    def _mark(self, node: ast.stmt) -> list[ast.stmt]:
        if _must_come_first(node) or isinstance(node, ast.Global | ast.Nonlocal):
            return []
        self.lines.add(node.lineno)
        mark = ast.Subscript(ast.Name(RAN, ast.Load()), ast.Constant(node.lineno), ast.Store())
        return [_at(node, ast.Assign([mark], ast.Constant(1)))]

    def _visit_statement(self, node: ast.stmt) -> list[ast.stmt]:
        """A name that gets its value with no expression of its own is checked once it has it."""
        afterwards = _let_stops_through(node)
        match node:
            case ast.Assign():
                afterwards = self._name_checks(node.targets)
            case ast.For():
                node.body[:0] = self._name_checks([node.target])
            case ast.FunctionDef():
                node.body[:0] = self._name_checks([node.args])
        site = self._site(node)
        return ([node] if site is None else _checked_statement(node, site)) + afterwards

    def _name_checks(self, targets: Iterable[ast.AST]) -> list[ast.stmt]:
        checks: list[ast.stmt] = []
        for node in (inner for target in targets for inner in ast.walk(target)):
            match node:
                case ast.arg(name) | ast.Name(name, ast.Store()):
                    if (site := self._site(node)) is not None:
                        check = _call(node, "check", site, ast.Name(name, ast.Load()))
                        checks.append(_at(node, ast.Expr(check)))
        return checks

    def _visit_fields(self, text: ast.JoinedStr) -> None:
        """An f-string's pieces share its span, and have to stay as they are."""
        for piece in text.values:
            if isinstance(piece, ast.FormattedValue):
                piece.value = self.visit(piece.value)
                if isinstance(piece.format_spec, ast.JoinedStr):
                    self._visit_fields(piece.format_spec)

    def _site(self, node: ast.expr | ast.stmt | ast.arg) -> int | None:
        return self._sites.get(span_of(node, self._file))

    def _switch_checks(self, node: ast.stmt, statements: list[ast.stmt]) -> list[ast.stmt]:
        """Turn the checks on for a statement of the script, which may stand under a guard."""
        if span_of(node, self._file) not in self._script:
            return statements
        on, off = (_at(node, ast.Expr(_call(node, "enter", each))) for each in (True, False))
        return [on, *statements, off]


def _must_come_first(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant(str())) | ast.ImportFrom("__future__"):
            return True
    return False


def _let_stops_through(node: ast.stmt) -> list[ast.stmt]:
    """Have `Monitor.pass_on` called wherever control may go after an exception."""

    def pass_on() -> ast.stmt:
        return _at(node, ast.Expr(_at(node, ast.Call(_method(node, "pass_on"), [], []))))

    if isinstance(node, ast.With | ast.TryStar):
        # These give their handlers the exception in another shape, or not at all.
        node.body = [_at(node, ast.Try(node.body, [], [], [pass_on()]))]
    if isinstance(node, ast.Try | ast.TryStar):
        for block in filter(None, [node.finalbody, *(each.body for each in node.handlers)]):
            block.insert(0, pass_on())
    return [pass_on()] if isinstance(node, ast.With) else []


def _count_steps(node: ast.FunctionDef | ast.While | ast.For, steps: int) -> None:
    start = 1 if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None else 0
    node.body.insert(start, _at(node, ast.Expr(_call(node, "step", steps))))


def _checked_expression(node: ast.expr, site: int) -> ast.expr:
    if isinstance(node, _UNWRAPPABLE) or isinstance(getattr(node, "ctx", 0), ast.Store | ast.Del):
        return node
    match node:
        case ast.Call(func=ast.Attribute(attr=method)) if method in _GROWING_METHODS:
            node.func = _call(node, "check_receiver", site, node.func)
            return node
    return _call(node, "check", site, node)


def _checked_statement(node: ast.stmt, site: int) -> list[ast.stmt]:
    match node:
        case ast.FunctionDef():
            arguments = ast.Call(ast.Name("locals", ast.Load()), [], [])
            node.body.insert(0, _at(node, ast.Expr(_call(node, "check", site, arguments))))
        case ast.For():
            node.iter = _call(node, "check_each", site, node.iter)
        case ast.AugAssign():
            return _checked_update(node, site)
        case ast.Assign(targets=[ast.Subscript(slice=ast.Slice()) as target]):
            target.value = ast.NamedExpr(_temporary("owner", ast.Store()), target.value)
            return [node, _at(node, ast.Expr(_call(node, "check", site, _temporary("owner"))))]
        case ast.Assign() | ast.AnnAssign() | ast.Return() if node.value is not None:
            node.value = _call(node, "check", site, node.value)
    return [node]


def _checked_update(node: ast.AugAssign, site: int) -> list[ast.stmt]:
    """Spell out `owner[index] += value`, to see the result before it is stored."""
    steps: list[ast.stmt] = []

    def keep(name: str, value: ast.expr) -> ast.expr:
        steps.append(ast.Assign([_temporary(name, ast.Store())], value))
        return _temporary(name)

    target = node.target
    old: ast.expr
    if isinstance(target, ast.Name):
        old = ast.Name(target.id, ast.Load())
    elif isinstance(target, ast.Attribute):
        target.value = keep("owner", target.value)
        old = ast.Attribute(target.value, target.attr, ast.Load())
    else:
        target.value, target.slice = keep("owner", target.value), keep("index", target.slice)
        old = ast.Subscript(target.value, target.slice, ast.Load())
    new = keep("value", old)
    steps.append(ast.AugAssign(_temporary("value", ast.Store()), node.op, node.value))
    steps.append(ast.Assign([target], _call(node, "check", site, new)))
    return [_at(node, step) for step in steps]


def _temporary(name: str, context: ast.expr_context | None = None) -> ast.Name:
    return ast.Name(f"__{name}__", context or ast.Load())


def _call(place: ast.AST, method: str, number: int, *arguments: ast.expr) -> ast.Call:
    """Placed on the first line of `place`, which is where CPython will then report a fault."""
    return _at(place, ast.Call(_method(place, method), [ast.Constant(number), *arguments], []))


def _method(place: ast.AST, name: str) -> ast.expr:
    return _at(place, ast.Attribute(ast.Name(MONITOR, ast.Load()), name, ast.Load()))


def _at(place: ast.AST, node: Node) -> Node:
    ast.copy_location(node, place)
    for end, start in (("end_lineno", "lineno"), ("end_col_offset", "col_offset")):
        setattr(node, end, getattr(node, start))
    return node
