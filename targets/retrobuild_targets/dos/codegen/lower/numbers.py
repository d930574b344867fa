"""The low 16 bits of integer expressions, which for most are all that is needed.

Sums, products and bitwise operations get those from the low 16 bits of their operands. The other
operations need whole operands, and fall back on `wide` when those do not fit a word.
"""

from typing import TYPE_CHECKING, Final

from retrobuild.compiler import ir
from retrobuild.compiler.ir import make
from retrobuild_targets.dos.codegen.lir import ZERO, Block, Opcode, Temp, Value, constant
from retrobuild_targets.dos.codegen.lower import characters
from retrobuild_targets.dos.codegen.lower.checks import checked
from retrobuild_targets.dos.codegen.lower.division import divide
from retrobuild_targets.dos.codegen.lower.ranges import bounds, fits, word_condition
from retrobuild_targets.dos.codegen.storage import is_wide

if TYPE_CHECKING:
    from retrobuild_targets.dos.codegen.lower.scope import Scope

MODULAR: Final[dict[str, Opcode]] = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "&": "and",
    "|": "or",
    "^": "xor",
}


class Numbers:
    def __init__(self, scope: "Scope") -> None:
        self._scope = scope
        self._builder = scope.builder

    def word(self, number: ir.Expression) -> Value:
        scope = self._scope
        match number:
            case ir.Constant(value):
                return constant(value)
            case ir.Read() | ir.Item():
                return scope.places.read(number, 1)[0]
            case ir.Binary():
                return self._binary(number)
            case ir.Checked():
                return checked(scope, number)[0]
            case ir.Unary("-", operand):
                return self._builder.compute("neg", self.word(operand))
            case ir.Unary("abs", operand):
                return self._absolute(number, operand)
            case ir.Unary() | ir.Compare() | ir.Logic():
                return scope.conditions.value(number)
            case ir.Choose():
                return self.choose_into(Temp(is_variable=True), number)
            case ir.Length(place):
                return scope.places.count(place)
            case ir.TextLength(text):
                return scope.texts.length(text)
            case ir.Code(character):
                return characters.code_point(scope, character)
            case ir.Find(text, part):
                return scope.texts.find(text, part)
        raise AssertionError(f"not a number of the flat IR: {number}")

    def _binary(self, number: ir.Binary) -> Value:
        symbol, left, right = number.operator, number.left, number.right
        if symbol in MODULAR:
            of_bytes = fits(ir.U8, left, right) and (symbol == "*" or fits(ir.U8, number))
            words = self.word(left), self.word(right)
            is_sum_of_items = symbol == "+" and ir.Item in (type(left), type(right))
            detail = "bytes" if of_bytes and (symbol == "*" or is_sum_of_items) else None
            return self._builder.compute(MODULAR[symbol], *words, detail=detail)
        if symbol in ("//", "%"):
            return divide(self._scope, number, 1)[0]
        if symbol in ("<<", ">>"):
            return self._shift(number)
        if symbol == "wrap" and fits(ir.I16, left):
            return self._builder.compute("wrap", self.word(left), self.word(right))
        if symbol in ("min", "max"):
            condition = word_condition("<=" if symbol == "min" else ">=", left, right)
            if condition:
                words = self.word(left), self.word(right)
                return self._builder.compute("pick", *words, detail=condition)
        return self.word(self.as_choice(number))

    def as_choice(self, number: ir.Binary) -> ir.Expression:
        """For `min`, `max` and `wrap`."""
        left = self._scope.evaluated(number.left)
        if number.operator == "wrap":
            moved = ir.Binary("+", left, number.right, number.type)
            return ir.Choose(ir.Compare("<", left, make.ZERO), moved, left, number.type)
        right = self._scope.evaluated(number.right)
        condition = ir.Compare(">" if number.operator == "min" else "<", left, right)
        return ir.Choose(condition, right, left, number.type)

    def _shift(self, number: ir.Binary) -> Value:
        opcode: Opcode = "shl"
        if number.operator == ">>":
            if is_wide(bounds(number.left)):
                return self._scope.wide.shifted(number)[0]
            opcode = "sar" if bounds(number.left).low < 0 else "shr"
        value = self.word(number.left)
        return self._builder.compute(opcode, value, self.shift_count(number.right, 16))

    def shift_count(self, count: ir.Expression, width: int) -> Value:
        """An 8086 takes 8 bits of the count and its successors 5, so larger ones are cut down."""
        if isinstance(count, ir.Constant):
            return constant(max(0, min(count.value, width)))
        if bounds(count).high > 31:
            count = ir.Binary("min", count, ir.Constant(width), ir.Int(0, width))
        return self.word(count)

    def _absolute(self, number: ir.Unary, operand: ir.Expression) -> Value:
        if bounds(operand).low >= 0:
            return self.word(operand)
        if fits(ir.I16, operand):
            return self._builder.compute("abs", self.word(operand))
        return self._scope.wide.absolute(number)[0]

    def choose_into(self, result: Temp, choice: ir.Choose, is_read: bool = False) -> Value:
        """`is_read` says that the choice depends on what `result` holds now."""
        builder = self._builder
        condition, then, otherwise = choice.condition, choice.then, choice.otherwise
        if _is_at_hand(then) and not _is_at_hand(otherwise):
            condition, then, otherwise = make.negate(condition), otherwise, then
        if not _is_at_hand(otherwise) or (is_read and self.word(otherwise) is not result):
            self._scope.conditions.choose(
                choice, lambda side: builder.assign(result, self.word(side))
            )
            return result
        change, done = Block(), Block()
        builder.copy(result, self.word(otherwise))
        self._scope.conditions.branch(condition, change, done)
        with builder.sometimes():
            builder.start(change)
            builder.assign(result, self.word(then))
        builder.start(done)
        return result

    def negative_mask(self, word: Value, range: ir.Int) -> Value:
        """All ones if the number is negative, and otherwise zero."""
        if range.low >= 0 or range.high < 0:
            return ZERO if range.low >= 0 else constant(-1)
        return self._builder.compute("sar", word, constant(15))


def _is_at_hand(number: ir.Expression) -> bool:
    return isinstance(number, ir.Constant) or (
        isinstance(number, ir.Read) and not number.variable.is_global
    )
