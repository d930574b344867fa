"""Collects one function's statements, and keeps Python's order of evaluation.

An expression that has an effect, such as a call, gets a statement of its own ahead of the
expression that it stood in. `in_order` then saves the operands to its left, and `lazily` keeps
short circuits short.
"""

import ast
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar, cast

from retrobuild.compiler import ir, tree
from retrobuild.compiler.check.core.inference import Inferred
from retrobuild.compiler.check.core.operands import (
    InnerDict,
    Method,
    Operand,
    Partial,
    Scope,
    Value,
    is_optional,
)
from retrobuild.compiler.check.core.unit import Unit
from retrobuild.compiler.check.refusals import AlreadyRefused, Refused, Unsettled
from retrobuild.compiler.diagnostics import Problem, Span
from retrobuild.compiler.source import span_of
from retrobuild.compiler.tree import make, types, walk
from retrobuild.compiler.tree.operators import Operator
from retrobuild.compiler.tree.types import Type

AnyOperand = TypeVar("AnyOperand", bound=Operand)


@dataclass
class Frame:
    """One function body being checked: the function itself, or one inlined in it."""

    context: Hashable
    """Names this use of the body alike in every pass, for the sake of its type variables."""
    result: Type | None
    assigned_once: set[str]
    exit: tree.Label | None = None
    """For an inlined body: the block that `return` leaves, after storing in `returned`."""
    returned: tree.Variable | None = None
    depth: int = 0
    loops: list[tuple[tree.Label, tree.Label]] = field(default_factory=list)
    """What `break` and `continue` leave, innermost last."""
    only_none: dict[str, Span] = field(default_factory=dict)
    """Unannotated variables that are given nothing else, and where."""
    doubted: dict[Problem, set[str]] = field(default_factory=dict)


class Builder(ABC):
    def __init__(self, unit: Unit, scope: Scope, frame: Frame, span: Span) -> None:
        self.unit = unit
        self.modules = unit.modules
        self.scope = scope
        self.frame = frame
        self.span = span
        self.in_library = False
        """Inside inlined code that is not the game's, where `span` stays at the game's call."""
        self.statements: list[tree.Statement] = []
        self.unshared: set[Value] = set()
        """New lists that have not been stored anywhere."""
        self._node: ast.AST | None = None
        self._visits = Counter[Hashable]()
        self._watched: tuple[Span, tuple[ir.Selector, ...]] = span, ()
        """Where the host can see the value that is being checked, and which part of it that is."""
        self._left: set[tree.Label] = set()

    # The language is recursive: an operator may call a method, whose body has statements. These
    # are the only ways back up, so that the modules themselves can import in one direction.

    @abstractmethod
    def evaluate(self, node: ast.expr, expected: Type | None = None) -> Operand:
        """`expected` is the type that the context wants, where it has one.

        It gives a list display its element type and makes arithmetic wide. It is a hint, and the
        caller still converts the result.
        """

    @abstractmethod
    def condition(self, node: ast.expr) -> Value:
        """The expression's truth, which is settled if the build can tell."""

    @abstractmethod
    def run(self, nodes: Sequence[ast.stmt]) -> None:
        """Check these statements."""

    @abstractmethod
    def apply(
        self,
        callee: Operand,
        operands: Sequence[Operand] = (),
        keywords: Mapping[str, Operand] | None = None,
        expected: Type | None = None,
    ) -> Operand:
        """Call anything that can be called."""

    @abstractmethod
    def call(
        self,
        function: Callable[..., object],
        *operands: Operand,
        keywords: Mapping[str, Operand] | None = None,
    ) -> Operand:
        """Call a function that is written in the language."""

    @abstractmethod
    def check_waiting(self) -> None:
        """Check the bodies of the functions that have been called so far."""

    def required(self, node: ast.expr, expected: Type | None = None) -> Operand:
        """The expression, for a use that None would make fail."""
        with self.at(node):
            return self.present(self.evaluate(node, expected))

    # Places and problems

    @contextmanager
    def at(self, node: ast.AST) -> Iterator[None]:
        outer = self.span, self._watched, self._node
        self._node = node
        if not self.in_library:
            self.span = span_of(node, self.scope.file)
            self._watched = self.span, ()
        try:
            yield
        except Refused as refused:
            refused.span = refused.span or self.span
            raise
        finally:
            self.span, self._watched, self._node = outer

    @contextmanager
    def watching(self, *path: ir.Selector, span: Span | None = None) -> Iterator[None]:
        """Make promises about a part of the current value, or about the value at another span."""
        outer = self._watched
        self._watched = (span, path) if span else (outer[0], outer[1] + path)
        try:
            yield
        finally:
            self._watched = outer

    @contextmanager
    def inside(self, scope: Scope, frame: Frame | None = None) -> Iterator[None]:
        outer = self.scope, self.frame, self.in_library
        self.scope, self.frame = scope, frame or self.frame
        if frame or scope.file != outer[0].file:
            self.in_library = not self.modules.is_own(scope.file)
        try:
            yield
        finally:
            self.scope, self.frame, self.in_library = outer

    def report(self, error: Refused | AlreadyRefused, doubted: Iterable[str] = ()) -> None:
        """`doubted` are names in the refused code that may only seem to be always None."""
        if isinstance(error, Refused) and not (isinstance(error, Unsettled) and self.unit.problems):
            self.unit.problems.append(Problem(error.span or self.span, error.message, error.hint))
            self.frame.doubted[self.unit.problems[-1]] = set(doubted)

    def promise(self, bounds: ir.Int, measure: ir.Measure = "value") -> None:
        """Have the host check that the current expression stays within these bounds."""
        span, path = self._watched
        if not self.in_library and self.modules.is_own(span.file):
            self.unit.limits[ir.Limit(span, measure, bounds, path)] = None

    def origin(self, of: Hashable) -> Hashable:
        """A name for something that the current syntax makes, which is the same in every pass."""
        place = self.frame.context, self._node, of
        self._visits[place] += 1
        return place, self._visits[place]

    def type_variable(self) -> Inferred:
        return self.unit.inference.variable(self.origin("type"))

    # Statements

    def emit(self, *statements: tree.Statement) -> None:
        self.statements += statements

    @contextmanager
    def capture(self, into: list[tree.Statement] | None = None) -> Iterator[list[tree.Statement]]:
        outer, self.statements = self.statements, [] if into is None else into
        try:
            yield self.statements
        finally:
            self.statements = outer

    def assign(self, variable: tree.Variable, value: Value) -> None:
        self.unshared.discard(make.unconverted(value))
        self.emit(tree.Assign(variable, value, span=self.span))

    def branch(
        self,
        condition: Value,
        then: Sequence[tree.Statement],
        otherwise: Sequence[tree.Statement] = (),
    ) -> None:
        if condition in (make.TRUE, make.FALSE):
            self.emit(*(then if condition is make.TRUE else otherwise))
        else:
            self.emit(tree.If(condition, tuple(then), tuple(otherwise), span=self.span))

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        with self.capture() as body:
            yield
        self.branch(condition, body)

    @contextmanager
    def block(self, label: tree.Label) -> Iterator[None]:
        with self.capture() as body:
            yield
        inside = walk.statements(body) if label in self._left else ()
        if any(isinstance(each, tree.Leave) and each.label is label for each in inside):
            self.emit(tree.Block(label, tuple(body), span=self.span))
        else:
            self.emit(*body)

    def leave(self, label: tree.Label) -> None:
        self._left.add(label)
        self.emit(tree.Leave(label, span=self.span))

    def fail(self, reason: str | None) -> None:
        self.emit(tree.Fail(reason, span=self.span))

    def require(self, condition: Value, reason: str) -> None:
        with self.when(make.negate(condition)):
            self.fail(reason)

    def present(self, operand: AnyOperand) -> AnyOperand:
        """The operand, for a use that None would make fail.

        Nothing tracks which tests have been made. Each use checks, and the optimiser removes the
        check where an earlier `is not None` has settled it.
        """
        if not (isinstance(operand, Value) and is_optional(operand)):
            return operand
        self.require(make.has_value(operand), "VALUE IS NONE")
        return cast(AnyOperand, make.content(operand))

    # Values

    def operation(self, operator: Operator, type: Type, *operands: Value) -> Value:
        return tree.Operation(type, operator, operands, self.span)

    def change(self, operator: Operator, *operands: Value) -> None:
        self.perform(tree.Operation(types.NONE, operator, operands))

    def perform(self, action: Value, name: str = "t") -> Value:
        """Evaluate it now, for its effect."""
        if action.type == types.NONE:
            self.emit(tree.Do(action, span=self.span))
            return make.NONE
        variable = tree.Variable(name, action.type, is_fixed=True)
        self.emit(tree.Let(variable, action, span=self.span))
        return make.read(variable)

    def hold(self, value: Value) -> Value:
        """The value as it is now, in a form that is cheap to repeat."""
        if _is_named(value, must_be_fixed=True):
            return value
        if isinstance(value, tree.Pack):
            return tree.Pack(value.type, tuple(map(self.hold, value.items)))
        if isinstance(value, tree.Operation) and value.operator == "some":
            return make.operation("some", value.type, self.hold(*value.operands))
        return self.perform(value)

    def share(self, value: Value) -> Value:
        """Like `hold`, where no statement comes between the uses."""
        return value if _is_named(value, must_be_fixed=False) else self.hold(value)

    def keep(self, operand: AnyOperand) -> AnyOperand:
        """Like `hold`, for any operand."""
        kept: Operand = operand
        match kept:
            case Value():
                kept = self.hold(kept)
            case Method():
                kept = replace(kept, receiver=self.keep(kept.receiver))
            case InnerDict():
                kept = replace(kept, key=self.hold(kept.key))
            case Partial():
                kept = replace(kept, arguments=tuple(map(self.keep, kept.arguments)))
        return cast(AnyOperand, kept)

    # Order of evaluation

    def after(
        self, earlier: Sequence[AnyOperand], step: Callable[[], AnyOperand]
    ) -> list[AnyOperand]:
        """Evaluate one more operand, first saving the earlier ones if it has effects."""
        with self.capture() as statements:
            latest = step()
        if statements:
            earlier = [self.keep(operand) for operand in earlier]
            self.emit(*statements)
        return [*earlier, latest]

    def in_order(self, steps: Iterable[Callable[[], AnyOperand]]) -> list[AnyOperand]:
        operands: list[AnyOperand] = []
        for step in steps:
            operands = self.after(operands, step)
        return operands

    def lazily(self, left: Value, operator: str, right: Callable[[], Value]) -> Value:
        """`left and right` or `left or right`, on conditions."""
        if left in (make.TRUE, make.FALSE):
            return right() if (left is make.TRUE) == (operator == "and") else left
        with self.capture() as statements:
            rest = right()
        if not statements:
            return make.both(left, rest) if operator == "and" else make.either(left, rest)
        answer = tree.Variable("answer", types.BOOL)
        self.assign(answer, left)
        with self.when(make.read(answer) if operator == "and" else make.negate(make.read(answer))):
            self.emit(*statements)
            self.assign(answer, rest)
        return make.read(answer)


def _is_named(value: Value, must_be_fixed: bool) -> bool:
    """Whether it is a constant or a variable, or is made of nothing else at no cost."""
    match value:
        case tree.Constant() | tree.Blank() | tree.Existing():
            return True
        case tree.Read(_, variable):
            return variable.is_fixed or not must_be_fixed
        case tree.Convert(_, inner) | tree.Part(_, inner):
            return _is_named(inner, must_be_fixed)
        case tree.Pack(_, items) | tree.Operation(_, "some" | "content" | "has_value", items):
            return all(_is_named(item, must_be_fixed) for item in items)
    return value.type == types.NONE
