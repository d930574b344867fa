"""Integer expressions as two words, low and high, in two's complement."""

from typing import TYPE_CHECKING, Final

from retrobuild.compiler import ir
from retrobuild.compiler.ir import make
from retrobuild_targets.dos.codegen import natives
from retrobuild_targets.dos.codegen.lir import ZERO, Opcode, Temp, Value, constant, number_in
from retrobuild_targets.dos.codegen.lower import characters
from retrobuild_targets.dos.codegen.lower.checks import checked
from retrobuild_targets.dos.codegen.lower.division import divide
from retrobuild_targets.dos.codegen.lower.numbers import MODULAR
from retrobuild_targets.dos.codegen.lower.ranges import bounds, fits
from retrobuild_targets.dos.codegen.storage import is_wide

if TYPE_CHECKING:
    from retrobuild_targets.dos.codegen.lower.scope import Scope

Pair = tuple[Value, ...]
_LONGEST_SHIFT_BY_ONES: Final = 4


class Wide:
    def __init__(self, scope: "Scope") -> None:
        self._scope = scope
        self._builder = scope.builder

    def extended(self, word: Value, range: ir.Int) -> Pair:
        return word, self._scope.numbers.negative_mask(word, range)

    def pair(self, number: ir.Expression) -> Pair:
        scope = self._scope
        if not is_wide(bounds(number)):
            return self.extended(scope.numbers.word(number), bounds(number))
        match number:
            case ir.Constant(value):
                return constant(value), constant(value >> 16)
            case ir.Read() | ir.Item():
                return tuple(scope.places.read(number, 2))
            case ir.Binary():
                return self._binary(number)
            case ir.Checked():
                return checked(scope, number)
            case ir.Unary("-", operand):
                return self._builder.emit("sub32", 2, ZERO, ZERO, *self.pair(operand))
            case ir.Unary("abs"):
                return self.absolute(number)
            case ir.Choose():
                return self._choice(number)
            case ir.Code(character):
                return scope.numbers.word(number), characters.high_word(scope, character)
        # Whatever else is left is a length, a position or a truth value.
        return self.extended(scope.numbers.word(number), ir.I16)

    def _binary(self, number: ir.Binary) -> Pair:
        symbol = number.operator
        if symbol in ("//", "%"):
            return divide(self._scope, number, 2)
        if symbol in ("<<", ">>"):
            return self.shifted(number)
        if symbol == "*":
            return self._product(number.left, number.right)
        if symbol not in MODULAR:
            return self.pair(self._scope.numbers.as_choice(number))
        left, right = self.pair(number.left), self.pair(number.right)
        if symbol in ("+", "-"):
            return self._builder.emit("add32" if symbol == "+" else "sub32", 2, *left, *right)
        return tuple(self._builder.compute(MODULAR[symbol], a, b) for a, b in zip(left, right))

    def _product(self, left: ir.Expression, right: ir.Expression) -> Pair:
        builder = self._builder
        if isinstance(left, ir.Constant):
            left, right = right, left
        if isinstance(right, ir.Constant) and right.value > 0 and right.value.bit_count() == 1:
            return self._shifted_left(self.pair(left), right.value.bit_length() - 1)
        for range, native in (ir.U16, natives.MULTIPLY), (ir.I16, natives.MULTIPLY_SIGNED):
            if fits(range, left, right):
                word = self._scope.numbers.word
                return builder.run(native, word(left), word(right))
        (a_low, a_high), (b_low, b_high) = self.pair(left), self.pair(right)
        cross = builder.compute(
            "add", builder.compute("mul", a_high, b_low), builder.compute("mul", a_low, b_high)
        )
        low, high = builder.run(natives.MULTIPLY, a_low, b_low)
        return low, builder.compute("add", high, cross)

    def shifted(self, number: ir.Binary) -> Pair:
        value = self.pair(number.left)
        count = self._scope.numbers.shift_count(number.right, 32)
        known = number_in(count)
        if known is None:
            return self._builder.run(natives.SHIFT_WIDE[number.operator], *value, count)
        if number.operator == "<<":
            return self._shifted_left(value, known)
        return self._shifted_right(value, known, bounds(number.left))

    def _shift(self, opcode: Opcode, word: Value, count: int) -> Value:
        return self._builder.compute(opcode, word, constant(count))

    def _by_ones(self, opcode: Opcode, value: Pair, count: int) -> Pair:
        for _ in range(count):
            value = self._builder.emit(opcode, 2, *value)
        return value

    def _middle(self, value: Pair, count: int) -> Value:
        """The 16 bits from bit `count` up."""
        low, high = self._shift("shr", value[0], count), self._shift("shl", value[1], 16 - count)
        return self._builder.compute("or", low, high)

    def _shifted_left(self, value: Pair, count: int) -> Pair:
        if count >= 16:
            return ZERO, self._shift("shl", value[0], count - 16)
        if count <= _LONGEST_SHIFT_BY_ONES:
            return self._by_ones("shl32", value, count)
        return self._shift("shl", value[0], count), self._middle(value, 16 - count)

    def _shifted_right(self, value: Pair, count: int, range: ir.Int) -> Pair:
        opcode: Opcode = "sar" if range.low < 0 else "shr"
        if count >= 16:
            return self.extended(self._shift(opcode, value[1], count - 16), range)
        if count <= _LONGEST_SHIFT_BY_ONES:
            return self._by_ones("sar32", value, count)
        return self._middle(value, count), self._shift(opcode, value[1], count)

    def absolute(self, number: ir.Unary) -> Pair:
        operand = self._scope.evaluated(number.operand)
        negated = ir.Unary("-", operand, ir.I32)
        return self._choice(
            ir.Choose(make.compare("<", operand, make.ZERO), negated, operand, ir.I32)
        )

    def _choice(self, choice: ir.Choose) -> Pair:
        result = Temp(is_variable=True), Temp(is_variable=True)

        def take(side: ir.Expression) -> None:
            for temp, word in zip(result, self.pair(side)):
                self._builder.copy(temp, word)

        self._scope.conditions.choose(choice, take)
        return result
