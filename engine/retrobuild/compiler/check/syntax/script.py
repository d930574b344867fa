"""Checks the top-level statements that the loader left for the machine.

A name that only they use is a local of the program's entry, which optimises better than a global.
"""

import ast
from collections.abc import Sequence

from retrobuild.compiler import tree
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Scope
from retrobuild.compiler.check.core.unit import Unit
from retrobuild.compiler.check.definitions import sources
from retrobuild.compiler.check.definitions.modules import Modules
from retrobuild.compiler.check.operations import names
from retrobuild.compiler.check.refusals import AlreadyRefused, Refused
from retrobuild.compiler.check.syntax import scopes
from retrobuild.compiler.source import children
from retrobuild.compiler.tree import walk


def run(b: Builder) -> None:
    game, top = b.unit.game, b.scope
    own = b.modules.script_of(game.modules[0])
    unset = {name for name in top.own_names if name in top.module and not _is_reset(name, own)}
    for position, (module, statement) in enumerate(game.script):
        _move_to(b, position)
        is_main = module is game.modules[0]
        file = module.__file__ or ""
        with b.inside(top if is_main else Scope(vars(module), file, set(), file, is_top=True)):
            for name in sorted(unset & sources.mentioned_names(statement)) if is_main else ():
                unset.remove(name)
                _take_over(b, name, statement)
            b.run([statement])
        if walk.ends_abruptly(b.statements):
            match b.statements[-1]:
                case tree.Fail(None):  # It is about to end anyway.
                    b.statements.pop()
            return
    if main := game.main:
        _move_to(b, len(game.script))
        if main.__code__.co_argcount > len(main.__defaults__ or ()):
            raise Refused("main takes no arguments", "write `def main() -> None:`")
        b.call(main)


def scope(unit: Unit) -> Scope:
    module, syntax = unit.game.modules[0], unit.modules.main_script
    own = set(unit.modules.script_locals)
    top = Scope(vars(module), module.__file__ or "", own, "script", is_top=True, syntax=syntax)
    top.assigned_once = _assigned_once(unit.modules)
    return scopes.examined(unit, top, syntax.body)


def _assigned_once(modules: Modules) -> set[str]:
    module = modules.game.modules[0]
    counts = sources.assigned_names(modules.script_of(module), at_top=True)
    return {name for name in modules.script_locals if counts[name] + (name in vars(module)) == 1}


def _move_to(b: Builder, position: int) -> None:
    """The functions that have been called so far may only use what is defined so far."""
    if position:
        b.check_waiting()
    b.unit.position = position


def _take_over(b: Builder, name: str, statement: ast.stmt) -> None:
    """Start a local with the value that it got during the build."""
    try:
        with b.at(b.modules.assignment(b.scope.module, name) or statement):
            names.start_local(b, name)
    except (Refused, AlreadyRefused) as error:
        b.report(error)
        b.scope.refused_names.add(name)


def _is_reset(name: str, script: Sequence[ast.stmt]) -> bool:
    """Whether the script never sees what the build left in the name, as with a loop's counter."""
    for statement in script:
        if _needs_value(name, statement):
            return False
        if isinstance(statement, ast.Assign) and name in sources.assigned_names([statement]):
            return True
    return True


def _needs_value(name: str, node: ast.AST) -> bool:
    match node:
        case ast.Name(found, ast.Load()) | ast.AugAssign(ast.Name(found)) if found == name:
            return True
        case ast.For() if name in sources.assigned_names([node.target]):
            return any(_needs_value(name, part) for part in (node.iter, *node.orelse))
    return any(_needs_value(name, part) for part in children(node))
