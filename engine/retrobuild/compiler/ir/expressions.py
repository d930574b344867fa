"""Expressions. They compare by structure, whatever their types have been narrowed to."""

from dataclasses import field
from functools import lru_cache
from typing import Literal

from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.immutable import immutable
from retrobuild.compiler.ir.storage import ListVariable, Site, Variable
from retrobuild.compiler.ir.types import BOOL, REAL, REFERENCE, Int, Real, Reference, Text, Type

BinaryOperator = Literal[
    "+", "-", "*", "//", "%", "<<", ">>", "&", "|", "^", "min", "max", "wrap", "at_least", "at_most"
]  # fmt: skip
Comparison = Literal["==", "!=", "<", "<=", ">", ">="]
Reduction = Literal["sum", "min", "max", "any", "all"]


@lru_cache(maxsize=1024, typed=True)
def _exactly(value: int) -> Int:
    return Int(value, value)


@immutable
class Constant:
    value: int

    @property
    def type(self) -> Int:
        return _exactly(self.value)


@immutable
class Read:
    variable: Variable
    type: Type = field(compare=False)


@immutable
class Unary:
    operator: Literal["-", "abs", "not"]
    operand: "Expression"
    """For `not`, any integer."""
    type: Int = field(compare=False)


@immutable
class Binary:
    """Python's operators: `//` and `>>` floor, and a shift count may be any size from 0 up.

    `wrap` turns a Python index into a position: `left + right if left < 0 else left`.
    `at_least` and `at_most` are `left`, which is known to be so. The range analysis removes them.
    """

    operator: BinaryOperator
    left: "Expression"
    right: "Expression"
    type: Int = field(compare=False)


OVERFLOW = "OverflowError: OUT OF RANGE"


@immutable
class Checked:
    """The value, which stops the program with `OVERFLOW` unless it is within the limits.

    If its type goes beyond 32 bits, it is one operation on operands whose types do not.
    """

    value: "Expression"
    limits: Int
    type: Int = field(compare=False)


@immutable
class Compare:
    """Two integers; or, for `==` and `!=`, two strings or two references."""

    operator: Comparison
    left: "Expression"
    right: "Expression"
    type: Int = field(default=BOOL, compare=False)


@immutable
class Logic:
    """Two booleans. `right` is evaluated only if `left` leaves the answer open."""

    operator: Literal["and", "or"]
    left: "Expression"
    right: "Expression"
    type: Int = field(default=BOOL, compare=False)


@immutable
class Choose:
    """Evaluates only the chosen side. Here and in statements, a condition is a boolean."""

    condition: "Expression"
    then: "Expression"
    otherwise: "Expression"
    type: Type = field(compare=False)


# Lists


@immutable
class Column:
    """Object stage: one of the parallel lists that make up an object."""

    reference: "Expression"
    number: int


ListPlace = ListVariable | Column


@immutable
class Existing:
    """Object stage: a reference to a module-level object."""

    site: Site

    @property
    def type(self) -> Reference:
        return REFERENCE


@immutable
class Item:
    place: ListPlace
    index: "Expression"
    """Counts from 0, and is never negative."""
    type: Type = field(compare=False)


@immutable
class Length:
    place: ListPlace
    type: Int = field(compare=False)


@immutable
class Series:
    """`[element for variable in range(start, stop)]`; the variable exists only in `element`."""

    variable: Variable
    start: "Expression"
    stop: "Expression"
    element: "Expression"


@immutable
class Listed:
    """`[item, item, ...]`"""

    items: tuple["Expression", ...]


Contents = Series | Listed


@immutable
class Reduce:
    """A whole-list operation on integers. `min` and `max` fail on an empty series.

    `any` and `all` take booleans and stop at the first that settles the answer.
    """

    operator: Reduction
    series: Series
    type: Int = field(compare=False)


# Strings


@immutable
class TextConstant:
    value: str
    span: Span = field(compare=False)

    @property
    def type(self) -> Text:
        return Text(len(self.value), len(self.value))


@immutable
class Join:
    parts: tuple["Expression", ...]
    type: Text = field(compare=False)


@immutable
class Substring:
    """`count` characters from `start`, all of them inside the text. `count` may be 0."""

    text: "Expression"
    start: "Expression"
    count: "Expression"
    type: Text = field(compare=False)


@immutable
class TextLength:
    text: "Expression"
    type: Int = field(compare=False)


@immutable
class Find:
    """`text.find(part)`: -1 if it is absent, and 0 if `part` is empty."""

    text: "Expression"
    part: "Expression"
    type: Int = field(compare=False)


@immutable
class Digits:
    """`str(number)`"""

    number: "Expression"
    type: Text = field(compare=False)


@immutable
class Character:
    """`chr(code)`, which stops the program at a character that the machine cannot hold."""

    code: "Expression"
    type: Text = field(default=Text(1, 1), compare=False)


@immutable
class Code:
    """`ord(character)`"""

    character: "Expression"
    type: Int = field(compare=False)


# Floats


@immutable
class RealConstant:
    literal: str
    """Its `repr`, since 0.0 and -0.0 are equal but not alike."""

    @property
    def value(self) -> float:
        return float(self.literal)

    @property
    def type(self) -> Real:
        return REAL


@immutable
class Apply:
    """An intrinsic that only computes a value. Its name means nothing but to the back end."""

    name: str
    arguments: tuple["Expression", ...]
    is_partial: bool
    """It may stop the program, as a division does."""
    type: Type = field(compare=False)


Expression = (
    Constant
    | Read
    | Unary
    | Binary
    | Checked
    | Compare
    | Logic
    | Choose
    | Existing
    | Item
    | Length
    | Reduce
    | TextConstant
    | Join
    | Substring
    | TextLength
    | Find
    | Digits
    | Character
    | Code
    | RealConstant
    | Apply
)
