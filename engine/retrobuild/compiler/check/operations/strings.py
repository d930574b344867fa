"""The few operations on strings that every machine has; `library/text.py` builds the rest."""

from collections.abc import Iterable

from retrobuild.compiler import ir, tree
from retrobuild.compiler.check.core.operands import Value
from retrobuild.compiler.library.alphabet import has_wide_codes
from retrobuild.compiler.tree import make, types


def character(text: Value, position: Value) -> Value:
    return make.operation("character", types.STR, text, position)


def is_character(text: Value) -> bool:
    """Whether it is plain to see that its length is 1."""
    match make.unconverted(text):
        case tree.Constant(value=str(constant)):
            return len(constant) == 1
    return make.operator_of(text) in ("character", "chr")


def code(character: Value) -> Value:
    match make.unconverted(character):
        case tree.Constant(value=str(constant)) if len(constant) == 1:
            return tree.Constant(types.INT, ord(constant))
    codes = types.IntType("int", ir.CODE_POINT if has_wide_codes() else ir.LENGTH)
    return make.convert(make.operation("ord", codes, character), types.INT)


def find(text: Value, part: Value) -> Value:
    return make.operation("find", types.INT, text, part)


def digits(number: Value) -> Value:
    return make.operation("digits", types.STR, number)


def join(pieces: Iterable[Value]) -> Value:
    """There must be at least one piece."""
    first, *rest = pieces
    return make.operation("join", types.STR, first, *rest) if rest else first
