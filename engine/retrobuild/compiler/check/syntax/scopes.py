"""Opening a scope: which names are its own, and which of those an inner function captures."""

import ast
from collections.abc import Hashable, Sequence
from typing import cast

from retrobuild.compiler import tree
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Scope
from retrobuild.compiler.check.core.unit import Unit
from retrobuild.compiler.check.definitions import families, sources, webs
from retrobuild.compiler.check.operations import names
from retrobuild.compiler.check.refusals import Remedy
from retrobuild.compiler.source import descendants
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import RecordType

SPLIT_NAMES = Remedy("split a name")
"""Each local is as many variables as it can be. A global is split only by a remedy of its own."""


def of_function(b: Builder, node: sources.Definition, outer: Scope, context: Hashable) -> Scope:
    assigned = sources.locals_of(node)
    parameters = {parameter.arg for parameter in sources.parameters_of(node)}
    scope = Scope(outer.module, outer.file, {*assigned, *parameters}, context, outer, syntax=node)
    scope.assigned_once = {name for name, count in assigned.items() if count == 1} - parameters
    return examined(b.unit, scope, sources.body_of(node))


def of_comprehension(b: Builder, node: sources.Comprehension) -> Scope:
    assigned = sources.assigned_names(clause.target for clause in node.generators)
    scope = Scope(
        b.scope.module, b.scope.file, {*assigned}, b.origin("loop"), b.scope, is_loop=True
    )
    scope.assigned_once = {name for name, count in assigned.items() if count == 1}
    scope.captured = _captured(b.unit, node, scope.own_names)
    return scope


def of_pass(b: Builder, node: ast.For) -> Scope:
    """For one pass of a loop whose items differ in type."""
    targets = (each for each in descendants(node.target) if isinstance(each, ast.Name))
    own = {names.meant(b, each, each.id) for each in targets if _stays_in(b, node, each)}
    scope = Scope(
        b.scope.module, b.scope.file, own, b.origin("pass"), b.scope, is_top=b.scope.is_top
    )
    scope.syntax = b.scope.syntax
    return scope


def _stays_in(b: Builder, loop: ast.For, target: ast.Name) -> bool:
    """Whether nothing outside the loop can see what it gives this name."""
    if not b.modules.is_own(b.scope.file):
        return True
    owner = next((it for it in b.scope.chain() if target.id in it.own_names and it.syntax), None)
    if not (owner and owner.syntax):
        return False
    body, name = cast(ast.Module, owner.syntax).body, target.id
    inside = {it for statement in loop.body for it in descendants(statement)}
    uses = (it for it in descendants(owner.syntax) if isinstance(it, ast.Name) and it.id == name)
    outside = [it for it in uses if it not in inside and it is not target]
    if name in owner.captured or not outside:
        return not outside
    web = webs.aliases(body, [name], ()).get
    return all(web(it) != web(target) for it in outside)


def examined(unit: Unit, scope: Scope, body: Sequence[ast.stmt]) -> Scope:
    assert scope.syntax
    if sources.inner_functions(scope.syntax):
        for node in sources.own_nodes(body):
            if isinstance(node, ast.FunctionDef) and _is_fixed(node, scope):
                scope.functions[node.name] = node
            elif isinstance(node, ast.alias):
                scope.imported |= {node.asname or node.name}
        variables = scope.own_names.difference(scope.functions, scope.imported)
        scope.captured = _captured(unit, scope.syntax, variables)
    if not unit.modules.is_own(scope.file):
        return scope
    private = scope.own_names.difference(scope.captured, scope.functions, scope.imported)
    if unit.options.checks(unit.modules.target):
        given = (
            sources.parameters_of(scope.syntax)
            if isinstance(scope.syntax, sources.Definition)
            else ()
        )
        unset = frozenset(private.difference(each.arg for each in given))
        scope.unsure_reads = webs.unsure_reads(tuple(body), unset)
    if unit.inference.knows(SPLIT_NAMES):
        scope.aliases = webs.aliases(body, private, _split_though_shared(unit, body) - private)
        scope.own_names |= {*scope.aliases.values()}
    return scope


def _is_fixed(node: ast.FunctionDef, scope: Scope) -> bool:
    is_plain = all(isinstance(each, ast.Constant) for each in sources.defaults_of(node))
    return node.name in scope.assigned_once and is_plain and not node.decorator_list


def _captured(unit: Unit, root: ast.AST, own: set[str]) -> frozenset[str]:
    """A lambda or a generator that is only used where it stands sees the variables themselves."""
    inner = sources.inner_functions(root)
    kept = (
        it
        for it in inner
        if isinstance(it, ast.FunctionDef) or unit.inference.knows(("stored", it))
    )
    return frozenset(name for each in kept for name in sources.free_names(each) & own)


def _split_though_shared(unit: Unit, body: Sequence[ast.stmt]) -> set[str]:
    stored = {
        it.id
        for it in sources.own_nodes(body)
        if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)
    }
    asked = stored.intersection(unit.inference.facts("split a name"))
    files, stored_nodes = unit.game.trees.values(), unit.inference.facts("stored")
    return {name for name in asked if not webs.is_used_unseen(files, name, stored_nodes)}


def begin(b: Builder, scope: Scope) -> None:
    """Each run of the scope has its own captured variables, and starts with no others."""
    for name in sorted({*scope.unsure_reads.values()}):
        scope.has_value[name] = tree.Variable(f"has_{name}", types.BOOL)
        b.assign(scope.has_value[name], make.FALSE)
    if scope.captured:
        type = RecordType((families.Environment,), families.named(b.unit.inference, scope.context))
        scope.environment = b.perform(tree.New(type, ()), "environment")
