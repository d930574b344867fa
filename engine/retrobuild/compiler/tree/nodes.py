"""The typed tree's expressions and statements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from retrobuild.compiler import ir
from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.immutable import unique
from retrobuild.compiler.tree.operators import Operator
from retrobuild.compiler.tree.types import ListType, RecordType, Type

Label = ir.Label

# Storage


@unique
class Variable:
    name: str
    type: Type
    initial: "Expression | None" = None
    """A global has a constant one, and a local has none."""
    is_fixed: bool = False
    """One statement assigns it, so no other can change what a read of it gives."""
    is_authors: bool = False
    """The source names it, and a report of sizes may name a list after it."""


@dataclass(eq=False)
class Static:
    """A list or an object that was made during the build."""

    name: str
    span: Span
    type: ListType | RecordType
    contents: "Sequence[Expression] | bytes" = ()
    """Constants: the items, or the fields."""
    names: tuple[str, ...] = ()


# Expressions


@unique
class Expression:
    type: Type


@unique
class Constant(Expression):
    """A number, a truth, an enum member's number, or a string."""

    value: ir.Datum
    span: Span | None = None
    """Where a string was written, in case a machine lacks one of its characters."""


@unique
class Blank(Expression):
    """None, if the type allows that. Otherwise a placeholder, which is replaced before any read."""


@unique
class Existing(Expression):
    object: Static


@unique
class Read(Expression):
    variable: Variable


@unique
class Convert(Expression):
    """The same value, as a type that is stored in the same way."""

    value: Expression


@unique
class Pack(Expression):
    """A tuple, or any other value that is a fixed row of items."""

    items: tuple[Expression, ...]


@unique
class Part(Expression):
    """One item of such a row."""

    whole: Expression
    position: int


@unique
class Field(Expression):
    record: Expression
    name: str


@unique
class Choose(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@unique
class Operation(Expression):
    operator: Operator
    operands: tuple[Expression, ...]
    span: Span | None = None
    """Where it was written, if that is more exact than its statement's place."""
    is_checked: bool = False
    """It stops the program at a number that its type cannot hold. Otherwise that is a promise."""


@unique
class Generator(Expression):
    """An iterator over what the body yields. The body runs when a loop takes the items."""

    body: "Body"


@unique
class New(Expression):
    """A list with these items, or an object of its type's one class with these fields."""

    contents: tuple[Expression, ...]
    names: tuple[str, ...] = ()
    """Of the fields. Any others are blank."""


@unique
class IsInstance(Expression):
    """Whether the object's own class is one of these."""

    record: Expression
    classes: tuple[type, ...]


@unique
class Call(Expression):
    function: str
    arguments: tuple[Expression, ...]


@unique
class Intrinsic(Expression):
    """An operation of one machine."""

    name: str
    arguments: tuple[Expression, ...]
    list_effect: ir.ListEffect


@unique
class Apply(Expression):
    """An operation of one machine that only computes a value. A partial one may stop it."""

    name: str
    arguments: tuple[Expression, ...]
    is_partial: bool


# Statements


@unique
class Statement:
    span: Span = field(kw_only=True)


Body = tuple[Statement, ...]


@unique
class Let(Statement):
    """Evaluate it now, and give the result a name that lasts for the rest of the function."""

    variable: Variable
    value: Expression


@unique
class Do(Statement):
    value: Expression


@unique
class Assign(Statement):
    variable: Variable
    value: Expression


@unique
class SetField(Statement):
    record: Expression
    name: str
    value: Expression


@unique
class If(Statement):
    condition: Expression
    then: Body
    otherwise: Body = ()


@unique
class While(Statement):
    condition: Expression
    body: Body


@unique
class For(Statement):
    """The variable is the current item itself, and no copy: a change to the list shows in it."""

    variable: Variable
    iterator: Expression
    body: Body


@unique
class Yield(Statement):
    """A generator's body has at most one."""

    value: Expression


@unique
class Block(Statement):
    label: Label
    body: Body


@unique
class Leave(Statement):
    """Go on after the enclosing block that has this label."""

    label: Label


@unique
class Return(Statement):
    value: Expression


@unique
class Fail(Statement):
    """Stop with a short message; with None, stop quietly."""

    reason: str | None


# Programs


@unique
class Function:
    name: str
    parameters: tuple[Variable, ...]
    result: Type
    body: Body
    span: Span


@unique
class Program:
    """The fields mean what they do in `ir.Program`."""

    name: str
    functions: Mapping[str, Function]
    entry: str
    finish: str
    limits: tuple[ir.Limit, ...]
    script: tuple[Span, ...]
