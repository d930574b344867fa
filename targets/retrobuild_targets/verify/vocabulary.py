"""What a program's own source and variables suggest that a player might type."""

import ast
import re
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeGuard

from retrobuild.compiler.source import parse_file
from retrobuild_targets.host.instrument import RAN

# Every machine can type these, and a row holds them. A calculator reads no `inf` or `nan`.
_TYPABLE = re.compile(r"(?!(?i:-?(inf|infinity|nan))$)[A-Za-z0-9 .,+*/^()?:-]{1,16}")
_SEARCHES = frozenset({"startswith", "endswith", "find", "index", "count", "get"})
_LARGEST_NUMBER = 1000
_FRACTIONS = (".5", "0.1", "-1", "-2.5", "12.75", "99.99", "1E3", "2.5E-2")


@dataclass(frozen=True)
class Vocabulary:
    compared: list[str]
    """Text that the program compares something with, or looks something up by."""
    stored: list[str]
    """Its other text, but for what it only shows: a quiz's answers, for one."""
    bounds: list[str]
    """The numbers that it compares with, and their neighbours."""
    separators: list[str]
    """What it splits text at."""
    fractions: list[str]
    """If it converts to floats: some to type, with those that it compares with."""


def read_vocabulary(files: Iterable[str]) -> Vocabulary:
    nodes = [node for file in files for node in ast.walk(parse_file(file))]
    compared = [inner for node in nodes for part in _compared(node) for inner in ast.walk(part)]
    shown = {inner for node in nodes if _only_shows(node) for inner in ast.walk(node)}
    letters = (letter for node in nodes for letter in _alphabet(node))
    numbers = [node.value for node in compared if isinstance(node, ast.Constant)]
    reads_floats = any(isinstance(node, ast.Name) and node.id == "float" for node in nodes)
    fractions = [*_FRACTIONS, *(repr(it).replace("+", "") for it in numbers if type(it) is float)]
    small = filter(_is_small_number, numbers)
    return Vocabulary(
        _typable([*_texts(compared), *letters]),
        _typable(_texts(node for node in nodes if node not in shown)),
        _typable(str(number + step) for number in small for step in (-1, 0, 1)),
        _typable(separator for node in nodes for separator in _separators(node)),
        _typable(fractions if reads_floats else ()),
    )


def secrets() -> list[str]:
    """What the variables of the game that is now asking hold, such as the number to guess."""
    frames = (frame for frame, _ in traceback.walk_stack(None) if RAN in frame.f_globals)
    values = [
        value
        for frame in frames
        for name, value in (*frame.f_locals.items(), *frame.f_globals.items())
        if not name.startswith("__")
    ]
    return _typable(str(each) for each in values if type(each) is str or _is_small_number(each))


def _is_small_number(value: object) -> TypeGuard[int]:
    return type(value) is int and abs(value) <= _LARGEST_NUMBER


def _compared(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.Compare() | ast.MatchValue():
            return [node]
        case ast.Dict(keys):
            return [key for key in keys if key]
        case ast.Call(ast.Attribute(attr=method), arguments) if method in _SEARCHES:
            return [*arguments[:1]]
    return []


def _alphabet(node: ast.AST) -> str:
    """As in `answer in "ABC"`, and `"ABC".index(answer)`."""
    match node:
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.Constant(str(text))]):
            return text
        case ast.Attribute(ast.Constant(str(text)), method) if method in _SEARCHES:
            return text
    return ""


def _separators(node: ast.AST) -> list[str]:
    match node:
        case ast.Call(ast.Attribute(attr="split" | "partition"), arguments):
            return list(_texts(arguments[:1])) or [" "]
    return []


def _only_shows(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name("print" | "input" | "put")) | ast.JoinedStr():
            return True
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _texts(nodes: Iterable[ast.AST]) -> Iterator[str]:
    return (n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str))


def _typable(texts: Iterable[str]) -> list[str]:
    return sorted(set(filter(_TYPABLE.fullmatch, texts)))
