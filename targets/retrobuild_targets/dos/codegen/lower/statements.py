"""A function's statements."""

from itertools import islice
from typing import Final

from retrobuild.compiler import ir
from retrobuild.compiler.analysis import safety
from retrobuild.compiler.expand import drops_last
from retrobuild.compiler.ir import make, walk
from retrobuild_targets.dos.codegen.lir import Block
from retrobuild_targets.dos.codegen.lower import calls, resizing
from retrobuild_targets.dos.codegen.lower.counting import count
from retrobuild_targets.dos.codegen.lower.hardware import intrinsic
from retrobuild_targets.dos.codegen.lower.places import flat
from retrobuild_targets.dos.codegen.lower.scope import Scope
from retrobuild_targets.dos.codegen.natives import CHECK_STACK

_LARGEST_REPEATED_CONDITION: Final = 12


def lower_function(scope: Scope) -> None:
    """Fill in the code of the scope's builder."""
    calls.enter(scope)
    _Statements(scope).body(scope.function.body)
    calls.leave(scope, ())
    scope.texts.heap.finish()


class _Statements:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._builder = scope.builder
        self._exits: dict[ir.Label, Block] = {}
        self._stack_is_checked = False

    def body(self, body: ir.Body) -> None:
        span, checked = self._builder.span, self._stack_is_checked
        for statement in body:
            self._scope.texts.end_statement()
            self._builder.span = statement.span
            with self._scope.texts.heap.during(statement):
                self._statement(statement)
        self._builder.span, self._stack_is_checked = span, checked

    def _statement(self, statement: ir.Statement) -> None:
        scope, builder = self._scope, self._builder
        match statement:
            case ir.Assign(variable, value):
                owner = scope.texts if isinstance(variable.type, ir.Text) else scope.places
                owner.assign(variable, value)
            case ir.SetItem(place, index, value):
                owner = scope.texts if isinstance(value.type, ir.Text) else scope.places
                owner.set_item(flat(place), index, value)
            case ir.If(condition, (ir.Fail(str(reason)) as failure,), ()) if _is_plain(statement):
                builder.span = failure.span
                scope.conditions.fail_if(condition, reason)
            case ir.If():
                self._if(statement)
            case ir.Call():
                self._call(statement)
            case ir.Intrinsic():
                intrinsic(scope, statement)
            case ir.While():
                self._while(statement)
            case ir.For():
                count(scope, statement, lambda: self.body(statement.body))
            case ir.Block(label, body):
                self._exits[label] = done = Block()
                self.body(body)
                builder.start(done)
            case ir.Leave(label):
                builder.jump(self._exits[label])
                builder.stop()
            case ir.Return(values):
                calls.leave(scope, values)
            case ir.Fail(reason):
                scope.fail(reason)
            case ir.Append(place, value):
                resizing.append(scope, flat(place), value)
            case ir.Fill(place, ir.Listed(())):
                if not flat(place).fixed:
                    resizing.truncate(scope, flat(place), make.ZERO)
            case ir.Delete(place) if drops_last(statement):
                resizing.drop_last(scope, flat(place))
            case ir.Insert(place, added, index):
                resizing.insert(scope, flat(place), added, index)
            case ir.Truncate(place, length):
                resizing.truncate(scope, flat(place), length)
            case _:
                raise AssertionError(f"not a statement of the expanded IR: {statement}")

    def _call(self, call: ir.Call) -> None:
        if call.function in self._scope.cycle and not self._stack_is_checked:
            self._builder.run(CHECK_STACK)
            self._stack_is_checked = True
        calls.call(self._scope, call)

    def _if(self, statement: ir.If) -> None:
        builder = self._builder
        then, done = Block(), Block()
        otherwise = Block() if statement.otherwise else done
        self._scope.conditions.branch(statement.condition, then, otherwise)
        with builder.sometimes():
            builder.start(then)
            self.body(statement.then)
            if statement.otherwise:
                builder.finish(done)
                builder.start(otherwise)
                self.body(statement.otherwise)
        builder.start(done)

    def _while(self, statement: ir.While) -> None:
        """The first test is made before the loop and at its end, which saves a jump a pass."""
        builder, branch = self._builder, self._scope.conditions.branch
        first, rest = _first_test(statement.condition)
        entry, top, inside, done = Block(), Block(), Block(), Block()
        branch(first, entry, done)
        builder.start(entry)
        with builder.loop():
            builder.start(top)
            if rest != make.TRUE:
                branch(rest, inside, done)
                builder.start(inside)
            self.body(statement.body)
            branch(first, top, done)
        builder.start(done)


def _is_plain(test: ir.If) -> bool:
    """Whether its condition has no line of its own to fail at."""
    return test.span.line == test.then[0].span.line or not safety.can_trap(test)


def _first_test(condition: ir.Expression) -> tuple[ir.Expression, ir.Expression]:
    """Two conditions that must both hold, of which the first is short enough to repeat."""
    if isinstance(condition, ir.Logic) and condition.operator == "and":
        first, rest = _first_test(condition.left)
        return first, make.both(rest, condition.right)
    if next(islice(walk.parts(condition), _LARGEST_REPEATED_CONDITION, None), None):
        return make.TRUE, condition
    return condition, make.TRUE
