"""The one addition to what `python game.py` does: a `main` that nothing calls is called."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from retrobuild.compiler.source import descendants


def leaves_main_uncalled(tree: ast.Module) -> bool:
    """Whether no top-level statement can reach the name `main`, even through other functions."""
    definitions: dict[str, list[ast.FunctionDef]] = defaultdict(list)
    pending: list[str] = []
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            definitions[statement.name].append(statement)
        elif isinstance(statement, ast.ClassDef):
            for method in (each for each in statement.body if isinstance(each, ast.FunctionDef)):
                is_special = method.name.startswith("__")
                definitions[statement.name if is_special else f".{method.name}"].append(method)
        else:
            pending += _mentions(statement)
    reached: set[str] = set()
    while pending:
        if (name := pending.pop()) not in reached:
            reached.add(name)
            for function in definitions[name]:
                pending += set(_mentions(function)) - _locals(function)
    return "main" not in reached


def _mentions(root: ast.AST) -> Iterator[str]:
    """Names that are read, and attributes with their dots."""
    for node in descendants(root):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield f".{node.attr}"


def _locals(function: ast.FunctionDef) -> set[str]:
    nodes = descendants(function)
    stored = {it.id for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)}
    return stored | {it.arg for it in nodes if isinstance(it, ast.arg)}
