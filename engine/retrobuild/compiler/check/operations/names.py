"""Reads and binds names: locals, module variables, constants and built-ins."""

import builtins
import difflib
from typing import Any

from retrobuild.compiler import tree
from retrobuild.compiler.check.core import unification
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import NOTHING, InnerDict, Known, Operand, Scope, Value
from retrobuild.compiler.check.definitions import purity
from retrobuild.compiler.check.definitions.annotations import Namespace
from retrobuild.compiler.check.operations import constants, conversions
from retrobuild.compiler.check.refusals import AlreadyRefused, Mismatch, Refused, not_in_library
from retrobuild.compiler.library import sys as library_sys
from retrobuild.compiler.load.effects import StandInFor
from retrobuild.compiler.load.modules import Unsupported
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import Type

_EXITS = ("exit", "quit")  # `site` adds these to the built-ins, if it is loaded.


def read(b: Builder, name: str) -> Operand:
    scope = _owner(b.scope, name)
    if scope is None:
        return read_global(b, b.scope.module, name)
    if name in scope.bound:
        if name == "_" and name not in b.frame.assigned_once and not scope.outer:
            raise Refused("_ is for values that are thrown away", "give this one a name")
        bound = scope.bound[name]
        if not isinstance(bound, tree.Variable):
            return bound
        return NOTHING if bound.type == types.NONE else make.read(bound)
    if name in scope.refused_names:
        raise AlreadyRefused
    if builtin := _not_yet_hidden(b, name):
        return builtin
    raise _not_yet(name, needs_global=not scope.is_top and _is_global(b, name))


def _not_yet_hidden(b: Builder, name: str) -> Known | None:
    """A script may call `max`, and further down use that name for a variable."""
    runs_once = b.scope.is_top and not b.frame.loops
    return Known(getattr(builtins, name)) if runs_once and hasattr(builtins, name) else None


def _is_global(b: Builder, name: str) -> bool:
    return name in b.scope.module or name in b.modules.variables(b.scope.file)


def _not_yet(name: str, needs_global: bool = False) -> Refused:
    hint = f"add `global {name}` to the function" if needs_global else "assign it further up"
    return Refused(f"{name} is used before it has a value", hint)


def read_global(b: Builder, module: Namespace, name: str) -> Operand:
    if b.unit.game.defined_late.get((module["__name__"], name), 0) > b.unit.position:
        if builtin := _not_yet_hidden(b, name):
            return builtin
        line = b.unit.game.script[b.unit.position].statement.lineno
        raise Refused(f"{name} is not yet defined when line {line} runs", "define it further up")
    if _is_variable(b, module, name):
        if (variable := _global(b, module, name)) is None:
            b.check_waiting()  # One that was called earlier may assign it.
        if variable := variable or _global(b, module, name):
            return make.read(variable)
        raise AlreadyRefused if b.unit.problems else _not_yet(name)
    if name in module:
        return _constant(b, module, name)
    if module is b.scope.module and (name in _EXITS or hasattr(builtins, name)):
        return Known(library_sys.exit if name in _EXITS else getattr(builtins, name))
    if name in module.get("__all__", ()) and (supply := module.get("__getattr__")):
        if b.modules.is_own(module["__file__"]) and not purity.is_pure(b.modules, supply):
            raise Refused(f"{name} comes from a __getattr__ that depends on the game's state")
        return constants.operand_for(b, supply(name), None, name)
    if "__file__" not in module:
        raise not_in_library(f"{module['__name__']}.{name}")
    raise Refused(f"{name} is not defined", suggest(name, [*b.scope.bound, *module]))


def _constant(b: Builder, module: Namespace, name: str) -> Operand:
    match constant := module[name]:
        case Unsupported():
            raise not_in_library(constant.name)
        case StandInFor():
            return Known(constant.function)
    return constants.operand_for(b, constant, _declared(b, module, name), name)


def start_local(b: Builder, name: str) -> None:
    """Give one of the script's locals the value that the build left under its name."""
    if variable_of(b, name) is None and (type := _declared(b, b.scope.module, name)):
        declare(b, name, type)
    bind(b, name, _constant(b, b.scope.module, name))


def suggest(name: str, candidates: list[str]) -> str:
    close = difflib.get_close_matches(name, candidates, n=1)
    return f"did you mean {close[0]}?" if close else "check the spelling, or define it"


def variable_of(b: Builder, name: str) -> tree.Variable | None:
    """The variable, if an earlier line or an annotation has fixed its type."""
    scope = _owner(b.scope, name)
    if scope is None:
        return _global(b, b.scope.module, name)
    bound = scope.bound.get(name)
    return bound if isinstance(bound, tree.Variable) and name != "_" else None


def declare(b: Builder, name: str, type: Type) -> tree.Variable:
    if (scope := _owner(b.scope, name)) is None:
        return _new_global(b, b.scope.module, name, tree.Blank(type))
    variable = tree.Variable(name, type, is_fixed=bool(scope.outer), is_authors=True)
    scope.bound[name] = variable
    return variable


def bind(b: Builder, name: str, operand: Operand) -> None:
    variable, scope = variable_of(b, name), _owner(b.scope, name)
    if variable is None and scope:
        if name in b.frame.assigned_once and _stays_known(b, operand):
            scope.bound[name] = operand
            return
        if isinstance(operand, InnerDict) and (name in b.frame.assigned_once or scope.outer):
            key = tree.Variable(name, operand.key.type)
            b.assign(key, operand.key)
            scope.bound[name] = InnerDict(operand.table, make.read(key))
            return
        if scope.outer or name == "_":  # Each of these is assigned in one place.
            variable = declare(b, name, unification.for_variable(conversions.type_of(b, operand)))
    if variable is None or variable in b.unit.inferred:
        owner = b.frame.context if scope else b.scope.module["__name__"]
        place = b.unit.inference.variable((owner, name))
        type = conversions.admit(b, place, operand)
        if variable is None or variable.type is not type:
            variable = declare(b, name, type)
            b.unit.inferred[variable] = place
        if type == types.NONE:
            b.frame.only_none.setdefault(name, b.span)
    try:
        b.assign(variable, conversions.coerce(b, operand, variable.type))
    except Mismatch as refused:
        if scope:  # Later lines expect the new type, so they would be refused too.
            del scope.bound[name]
        refused.hint = f"{name} keeps its first type, so use another name; {refused.hint}"
        raise


def bind_import(b: Builder, name: str, imported: object) -> None:
    scope = _owner(b.scope, name)
    bound = scope.bound.get(name) if scope else Known(b.scope.module.get(name))
    if scope and name in b.frame.assigned_once:
        scope.bound[name] = Known(imported)
    elif not (isinstance(bound, Known) and bound.constant is imported):
        raise Refused(f"{name} cannot be imported here", "import it at the top of the file")


def _stays_known(b: Builder, operand: Operand) -> bool:
    """Constant tables need no variable, and an inline function keeps all its constants."""
    if not isinstance(operand, Known):
        return False
    return b.in_library or isinstance(operand.constant, dict | set | frozenset | range | tuple)


def _owner(scope: Scope | None, name: str) -> Scope | None:
    while scope and name not in scope.own_names:
        scope = scope.outer
    return scope


def _is_variable(b: Builder, module: Namespace, name: str) -> bool:
    file = module.get("__file__", "")
    is_compiled = b.modules.is_own(file) or module["__name__"].startswith("retrobuild")
    if not is_compiled or name not in b.modules.variables(file):
        return False
    if module is vars(b.unit.game.modules[0]) and file != b.scope.file:
        raise Refused(
            f"under Python, importing the main file makes a second copy of it, with its own {name}",
            "move what the modules share to a module of its own",
        )
    return True


def _global(b: Builder, module: Namespace, name: str) -> tree.Variable | None:
    """None for a constant, and for a variable that has neither a value nor a type yet."""
    if not _is_variable(b, module, name):
        return None
    if variable := b.unit.globals.get((module["__name__"], name)):
        return variable
    type = _declared(b, module, name)
    if name not in module:
        return _new_global(b, module, name, tree.Blank(type)) if type else None
    if type:
        return _new_global(b, module, name, _start(b, module, name, type))
    if module[name] is None:
        raise Refused(f"{name} starts as None", f"declare it, as in `{name}: int | None = None`")
    place = b.unit.inference.variable((module["__name__"], name))
    type = unification.admit(place, constants.type_of(b, module[name]))
    variable = _new_global(b, module, name, _start(b, module, name, type))
    b.unit.inferred[variable] = place
    return variable


def _start(b: Builder, module: Namespace, name: str, type: Type) -> Value:
    return make.convert(constants.lift(b, module[name], type, name), type)


def _new_global(b: Builder, module: Namespace, name: str, start: Value) -> tree.Variable:
    variable = tree.Variable(name, start.type, start, is_authors=True)
    b.unit.globals[module["__name__"], name] = variable
    return variable


def _declared(b: Builder, module: Namespace, name: str) -> Type | None:
    """A module-level name's annotation, which may be in the module it was imported from."""
    constant: Any = module.get(name)
    if callable(constant):
        return None
    homes = [module]
    if name not in b.unit.annotations.of_module(module):
        homes = [vars(home) for home in b.unit.game.modules]
        if not b.modules.is_own(module.get("__file__", "")):
            homes = b.modules.library_modules
    for home in homes:
        if home.get(name) is constant and name in b.unit.annotations.of_module(home):
            annotation = b.unit.annotations.of_module(home)[name]
            if isinstance(constant, dict):
                return b.unit.annotations.of_values(annotation, home)
            if not isinstance(constant, set | frozenset | range):
                return b.unit.annotations.declared(annotation, home)
    return None
