"""Has each value in a game's file pass through `Hooks`, but for the parts of a constant.

The build works constants out in CPython, and shows them as it does, so they stay plain floats.
"""

import ast
from collections.abc import Callable
from typing import Any

FLOATS = "__floats__"
"""The built-in name under which the game must be given the hooks."""

_SOURCES = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp, ast.Constant)


def with_hooks(module: ast.Module, is_compiled: Callable[[ast.stmt], bool]) -> ast.Module:
    running = [
        node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        or isinstance(node, ast.stmt)
        and is_compiled(node)
    ]
    variables = {_bound(inner) for node in running for inner in ast.walk(node)}
    hooked: ast.Module = _Hooker(variables).visit(module)
    return hooked


def _bound(node: ast.AST) -> str | None:
    match node:
        case ast.arg(name) | ast.Name(name, ast.Store()) | ast.MatchAs(name=name):
            return name
    return None


class _Hooker(ast.NodeTransformer):
    def __init__(self, variables: set[str | None]) -> None:
        self._variables = variables
        self._untouched: set[ast.AST | None] = set()

    def visit(self, node: ast.AST) -> Any:
        if node in self._untouched or isinstance(node, ast.pattern):
            return node
        self._untouched |= {getattr(node, name, None) for name in ("annotation", "returns")}
        if not self._is_constant(node):
            self._visit_parts(node)
        is_read = not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        is_other = isinstance(node, ast.Constant) and not isinstance(node.value, float)
        return _hook("value", node) if isinstance(node, _SOURCES) and is_read > is_other else node

    def _visit_parts(self, node: ast.AST) -> None:
        match node:
            case ast.FormattedValue(value):
                self._untouched |= {value} if self._is_constant(value) else set()
            case ast.Call(ast.Name("print") | ast.Attribute(attr="format"), arguments):
                self._untouched |= {it for it in arguments if self._is_constant(it)}
        self.generic_visit(node)
        if isinstance(node, ast.Call):
            # The other checks know a list's methods by their names.
            match node.func:
                case ast.Call(ast.Attribute(ast.Name(hooks)), [callee]) if hooks == FLOATS:
                    is_float = isinstance(callee, ast.Name) and callee.id == "float"
                    node.func = _hook("converter", callee) if is_float else callee
        match node:
            case ast.BinOp(left, ast.Mod()):
                node.left = _hook("template", left)
            case ast.BinOp(_, ast.Div(), right):
                node.right = _hook("divisor", right)
            case ast.AugAssign(_, ast.Div(), value):
                node.value = _hook("divisor", value)

    def _is_constant(self, node: ast.AST) -> bool:
        match node:
            case ast.Name(name):
                return name not in self._variables
            case ast.UnaryOp(_, operand) | ast.Attribute(ast.Name("math") as operand):
                return self._is_constant(operand)
            case ast.BinOp(left, _, right):
                return self._is_constant(right) and self._is_constant(left)
            case ast.Call(ast.Name("abs" | "float" | "round" | "str"), arguments, []):
                return all(map(self._is_constant, arguments))
        return isinstance(node, ast.Constant)


def _hook(name: str, node: ast.expr) -> ast.expr:
    """Its span is empty, and so is not one that the other checks look for."""
    start = node.lineno, node.col_offset
    place: Any = dict(zip(("lineno", "col_offset", "end_lineno", "end_col_offset"), start * 2))
    method = ast.Attribute(ast.Name(FLOATS, ast.Load(), **place), name, ast.Load(), **place)
    return ast.Call(method, [node], [], **place)
