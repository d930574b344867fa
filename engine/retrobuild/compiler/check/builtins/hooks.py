"""A runtime's `Hook`: the one place where a function is kept to be called later.

Each `set` gets a number and globals for its arguments. Calling the hook tests the number.
"""

from collections.abc import Iterable
from dataclasses import replace

from retrobuild.api.directives import Hook
from retrobuild.compiler import tree
from retrobuild.compiler.check.core import unification
from retrobuild.compiler.check.core.builder import Builder, Frame
from retrobuild.compiler.check.core.operands import (
    NOTHING,
    Known,
    Operand,
    Partial,
    is_none,
)
from retrobuild.compiler.check.core.unit import HookState, Unit
from retrobuild.compiler.check.operations import conversions, sequences
from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import TypeVariable


def _state(unit: Unit, hook: Hook) -> HookState:
    if hook not in unit.hooks:
        name = unit.unique_name("hook")
        unit.hooks[hook] = HookState(name, tree.Variable(name, sequences.POSITION, make.ZERO), [])
    return unit.hooks[hook]


def assign(b: Builder, hook: Hook, function: Operand) -> Operand:
    state = _state(b.unit, hook)
    if is_none(function):
        b.assign(state.selector, make.ZERO)
        return NOTHING
    if isinstance(function, Partial) and isinstance(function.function, Known):
        function = replace(function, arguments=tuple(_store(b, it) for it in function.arguments))
    else:
        function = _store(b, function)
    # The call goes into a function of its own, outside every handler.
    scope = replace(b.scope, context=b.origin("hook"))
    caller = b.__class__(b.unit, scope, Frame(TypeVariable(types.NONE)), b.span)
    caller.in_library = True
    with caller.path() as call:
        caller.apply(function, expected=types.NEVER)
    state.calls.append(tuple(call))
    b.assign(state.selector, make.number(len(state.calls)))
    return NOTHING


def _store(b: Builder, operand: Operand) -> Operand:
    if isinstance(operand, Known):
        return operand
    value = conversions.as_value(b, operand)
    if not unification.has_objects(value.type):
        variable = tree.Variable("hooked", value.type, tree.Blank(value.type))
        b.assign(variable, value)
        return make.read(variable)
    # A global would need an object to start with, which would crowd the real one out of its
    # fixed place. An empty list needs none.
    type = types.list_of(value.type)
    cell = tree.Existing(type, tree.Static("hooked", b.span, type))
    b.change("replace", cell, tree.New(type, (b.hold(value),)))
    return sequences.item(cell, make.ZERO)


def call(b: Builder, hook: Hook) -> Operand:
    return b.perform(tree.Call(types.NONE, _state(b.unit, hook).name, ()))


def dispatchers(unit: Unit, span: Span) -> Iterable[tree.Function]:
    for state in unit.hooks.values():
        body: tree.Body = ()
        for number, statements in enumerate(state.calls, 1):
            is_chosen = make.compare("==", make.read(state.selector), make.number(number))
            body = (tree.If(is_chosen, statements, body, span=span),)
        yield tree.Function(state.name, (), types.NONE, body, span)
