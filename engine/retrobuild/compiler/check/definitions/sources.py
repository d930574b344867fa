"""Finds the syntax of live functions, and answers questions about it."""

import ast
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from types import FunctionType

from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.source import children, descendants, parse_file

Definition = ast.FunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_BLOCKS = ("body", "orelse", "cases", "handlers", "finalbody")
_OWN_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


class Sources:
    def __init__(self, trees: Mapping[str, ast.Module]) -> None:
        self._trees = dict(trees)
        self._statements: dict[str, list[ast.AST]] = {}
        self._definitions: dict[FunctionType, Definition] = {}

    def definition(self, function: FunctionType) -> Definition:
        if function not in self._definitions:
            self._definitions[function] = self._find(function)
        return self._definitions[function]

    def declared_global(self, file: str) -> set[str]:
        declarations = (s for s in self._statements_of(file) if isinstance(s, ast.Global))
        return {name for each in declarations for name in each.names}

    def _find(self, function: FunctionType) -> Definition:
        code = function.__code__
        if code.co_name == "<lambda>":
            # Several may share a line; the innermost that covers the code is the one.
            places = [(line, column) for line, _, column, end in code.co_positions() if end]
            for node in reversed(descendants(self._tree(code.co_filename))):
                if isinstance(node, ast.Lambda) and all(_covers(node, *at) for at in places):
                    return node
        for node in self._statements_of(code.co_filename):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                first = node.decorator_list[0] if node.decorator_list else node
                if first.lineno == code.co_firstlineno:
                    return node
        raise Refused(f"{function.__name__} is not an ordinary function", "define it with def")

    def _tree(self, file: str) -> ast.Module:
        if file not in self._trees:
            self._trees[file] = _library_tree(file)
        return self._trees[file]

    def _statements_of(self, file: str) -> list[ast.AST]:
        """The file's definitions and `global` lines, at any depth."""
        if file not in self._statements:
            found = _statements(self._tree(file))
            kinds = ast.FunctionDef, ast.Global
            self._statements[file] = [node for node in found if isinstance(node, kinds)]
        return self._statements[file]


@cache
def _library_tree(file: str) -> ast.Module:
    """Unlike a game's files, these do not change between builds."""
    return parse_file(file)


def _statements(tree: ast.Module) -> list[ast.AST]:
    found: list[ast.AST] = [tree]
    for node in found:
        found += (inner for name in _BLOCKS for inner in getattr(node, name, ()))
    return found


def _covers(node: ast.Lambda, line: int | None, column: int | None) -> bool:
    end = (node.end_lineno or 0, node.end_col_offset or 0)
    return (node.lineno, node.col_offset) <= (line or 0, column or 0) <= end


def own_nodes(roots: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """All the nodes that belong to the same function as the roots."""
    pending = list(roots)
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif isinstance(node, ast.FunctionDef | ast.Lambda):
            pending += defaults_of(node)
        elif not isinstance(node, _OWN_SCOPES):
            pending += children(node)


def assigned_names(roots: Iterable[ast.AST], at_top: bool = False) -> Counter[str]:
    """How often each local name is bound. `at_top`, a `global` line means nothing."""
    names = Counter[str]()
    declared_global = []
    for node in own_nodes(roots):
        match node:
            case ast.Name(name, ast.Store()):
                names[name] += 1
            case (
                ast.MatchAs(name=name)
                | ast.MatchStar(name)
                | ast.FunctionDef(name)
                | ast.ClassDef(name)
                | ast.ExceptHandler(name=name)
            ) if name:
                names[name] += 1
            case ast.alias():
                names[node.asname or node.name.partition(".")[0]] += 1
            case ast.Global() | ast.Nonlocal() if not at_top:
                declared_global += node.names
    for name in declared_global:
        del names[name]
    return names


@lru_cache(maxsize=1024)
def locals_of(definition: Definition) -> Counter[str]:
    """Kept, since an inline function is opened at every call."""
    return assigned_names(body_of(definition))


def mentioned_names(root: ast.AST) -> set[str]:
    return {node.id for node in descendants(root) if isinstance(node, ast.Name)}


@lru_cache(maxsize=1024)
def read_names(root: ast.AST) -> set[str]:
    names = (node for node in descendants(root) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Load)}


def names_in_functions(tree: ast.Module, apart_from: Container[ast.AST]) -> set[str]:
    """The module-level names that the file's functions may use."""
    found: set[str] = set()
    pending: list[ast.AST] = [tree]
    for node in pending:
        if isinstance(node, Definition):
            parameters = {each.arg for each in descendants(node.args) if isinstance(each, ast.arg)}
            found |= mentioned_names(node) - parameters - locals_of(node).keys()
        elif node not in apart_from:
            pending += children(node)
    return found


def class_named(tree: ast.Module, name: str) -> ast.ClassDef | None:
    found = [it for it in _statements(tree) if isinstance(it, ast.ClassDef) and it.name == name]
    return found[0] if len(found) == 1 else None


def member(cls: ast.ClassDef, wanted: str) -> ast.AST:
    """A field's annotation, or another member's line; failing those, the class."""
    for line in cls.body:
        match line:
            case ast.AnnAssign(ast.Name(name), annotation) if name == wanted:
                return annotation
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]) if name == wanted:
                return line
    return cls


@lru_cache(maxsize=1024)
def body_of(definition: Definition) -> list[ast.stmt]:
    if isinstance(definition, ast.FunctionDef):
        return definition.body
    return [ast.copy_location(ast.Return(definition.body), definition.body)]


def parameters_of(definition: Definition) -> list[ast.arg]:
    given = definition.args
    every = *given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg
    return list(filter(None, every))


def defaults_of(definition: Definition) -> list[ast.expr]:
    return [*definition.args.defaults, *filter(None, definition.args.kw_defaults)]


@lru_cache(maxsize=1024)
def exits_of(definition: Definition) -> list[ast.Return | ast.Yield | ast.YieldFrom]:
    kinds = ast.Return | ast.Yield | ast.YieldFrom
    return [node for node in own_nodes(body_of(definition)) if isinstance(node, kinds)]


def yielding_each(source: ast.expr) -> ast.For:
    """`yield from source`, as a loop."""
    name = "item from"
    body: list[ast.stmt] = [ast.Expr(ast.Yield(ast.Name(name, ast.Load())))]
    return ast.For(ast.Name(name, ast.Store()), source, body, [])


def only_loops_over(definition: Definition, name: str) -> bool:
    """Whether its one use of the name is as what an outermost `for` runs through."""
    sources = [it.iter for it in body_of(definition) if isinstance(it, ast.For)]
    uses = [it for it in descendants(definition) if isinstance(it, ast.Name) and it.id == name]
    return len(uses) == 1 and uses[0] in sources


def is_generator(definition: Definition) -> bool:
    return any(not isinstance(node, ast.Return) for node in exits_of(definition))


@lru_cache(maxsize=4096)
def inner_functions(root: ast.AST) -> list[Definition | ast.GeneratorExp]:
    """Those that are written inside it, at any depth."""
    kinds = ast.FunctionDef | ast.Lambda | ast.GeneratorExp
    return [node for node in descendants(root) if isinstance(node, kinds) and node is not root]


@lru_cache(maxsize=1024)
def free_names(function: Definition | ast.GeneratorExp) -> frozenset[str]:
    """Those that it, or a function inside it, may take from its surroundings."""
    if isinstance(function, ast.GeneratorExp):
        return frozenset(mentioned_names(function))
    own = {*locals_of(function), *(each.arg for each in parameters_of(function))}
    return frozenset(name for each in body_of(function) for name in mentioned_names(each)) - own


def result_of(definition: Definition) -> ast.expr | None:
    return definition.returns if isinstance(definition, ast.FunctionDef) else None
