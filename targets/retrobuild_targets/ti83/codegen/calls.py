"""Spells out what calls do with their arguments, their results and, in recursion, their locals.

A caller stores each argument in the routine's parameter, and copies each result out afterwards.
Round a call that may come back to the caller, its live locals go on a stack: a list for numbers,
and one long string for strings.
"""

from dataclasses import replace

from retrobuild.compiler.diagnostics import Span
from retrobuild_targets.ti83.codegen import algebra, tree
from retrobuild_targets.ti83.codegen.algebra import ONE, ZERO, add, apply, item, subtract
from retrobuild_targets.ti83.codegen.graph import recursive_groups
from retrobuild_targets.ti83.codegen.liveness import Liveness
from retrobuild_targets.ti83.codegen.tree import Body, Call, Statement, Store, Variable
from retrobuild_targets.ti83.tokens import code

RETURNING = tree.Number(-1)
"""What a routine's link must hold for its `End` to go back to the call."""


def expand_calls(program: tree.Program, variables: tree.Variables) -> tree.Program:
    recursive = recursive_groups(program)
    stack = _Stack(variables)
    expanded = {
        name: _expand(program, routine, recursive.get(name, []), stack)
        for name, routine in program.items()
    }
    main = expanded[tree.MAIN]
    if recursive:
        expanded[tree.MAIN] = replace(main, body=stack.empty(main.span) + main.body)
    return expanded


class _Stack:
    def __init__(self, variables: tree.Variables) -> None:
        self.variables = variables
        self._numbers = variables.new("stack", "list", is_global=True)
        self._strings = variables.new("stack", "string", is_global=True, pinned=True)
        self._depth = variables.new("depth", is_global=True)

    def empty(self, span: Span) -> Body:
        return (
            Store(algebra.dim(self._numbers), ZERO, fresh=True, span=span),
            Store(self._strings, tree.String((code(" "),)), span=span),
            Store(self._depth, ZERO, span=span),
        )

    def around(self, call: Body, kept: list[Variable], span: Span) -> Body:
        if not kept:
            return call
        pushes: list[Statement] = []
        pops: list[Statement] = []
        for place, variable in enumerate(kept, 1):
            slot = item(self._numbers, add(self._depth, place))
            if variable.kind == "number":
                pushes.append(Store(slot, variable, span=span))
                pops.insert(0, Store(variable, slot, span=span))
            else:
                pushes += self._push_string(variable, slot, span)
                pops[:0] = self._pop_string(variable, slot, span)
        deeper, back = (add(self._depth, step) for step in (len(kept), -len(kept)))
        pushes.append(Store(self._depth, deeper, span=span))
        return (*pushes, *call, Store(self._depth, back, span=span), *pops)

    def _push_string(self, variable: Variable, slot: tree.Expression, span: Span) -> Body:
        length = apply("length(", variable)
        push = Store(self._strings, apply("+", variable, self._strings), span=span)
        return Store(slot, length, span=span), tree.If(length, (push,), span=span)

    def _pop_string(self, variable: Variable, slot: tree.Expression, span: Span) -> Body:
        strings = self._strings
        below = apply("sub(", strings, add(slot, 1), subtract(apply("length(", strings), slot))
        top = Store(variable, apply("sub(", strings, ONE, slot), span=span)
        return (
            Store(variable, algebra.EMPTY, span=span),
            tree.If(slot, (top, Store(strings, below, span=span)), span=span),
        )


def _expand(
    program: tree.Program, routine: tree.Routine, group: list[str], stack: _Stack
) -> tree.Routine:
    liveness = Liveness.within(routine) if group else Liveness()

    def expand(statement: Statement) -> Body:
        if not isinstance(statement, Call):
            return (statement,)
        callee, span = program[statement.routine], statement.span
        copies = (Store(to, of, span=span) for to, of in zip(statement.results, callee.results))
        call = (*_pass(statement, callee, stack.variables), Call(callee.name, span=span), *copies)
        if callee.name not in group:
            return call
        live = liveness.after[statement] & ~tree.read_by(statement.results)
        kept = [each for each in stack.variables.among(live) if not each.is_global]
        return stack.around(call, kept, span)

    body = tree.rewrite(routine.body, expand)
    if group:  # the inner calls have used the same link
        body += (Store(routine.link, RETURNING, span=routine.span),)
    return replace(routine, body=body, parameters=(), results=())


def _pass(call: Call, callee: tree.Routine, variables: tree.Variables) -> Body:
    """In recursion an argument may read a parameter, which is then set last, from a copy."""
    first: list[Statement] = []
    last: list[Statement] = []
    for place, (parameter, argument) in enumerate(zip(callee.parameters, call.arguments)):
        if tree.read_by(call.arguments[place + 1 :]) & parameter.reads:
            copy = variables.new(parameter.name, parameter.kind)
            last.append(Store(parameter, copy, span=call.span))
            parameter = copy
        if argument is not parameter:
            first.append(Store(parameter, argument, span=call.span))
    return (*first, *last)
