"""Chooses two-address 8086 instructions for each operation, still in terms of temps."""

from dataclasses import replace
from typing import Final

from retrobuild.compiler.diagnostics import Span
from retrobuild_targets.dos.assembler.instructions import CX, DS, ES, Immediate, Register
from retrobuild_targets.dos.codegen import natives
from retrobuild_targets.dos.codegen.lir import (
    COMMUTATIVE,
    MIRRORED,
    ONE,
    OPPOSITE,
    UNSIGNED,
    ZERO,
    Access,
    Block,
    Code,
    Op,
    Opcode,
    Temp,
    Value,
    constant,
    number_in,
)
from retrobuild_targets.dos.codegen.machine.constant_multiplication import ConstantMultiplier
from retrobuild_targets.dos.codegen.machine.folding import Folding, is_same_place, is_zero_test
from retrobuild_targets.dos.codegen.machine.operations import (
    ALL,
    BASES,
    BYTES,
    Address,
    MachineOp,
    Run,
    Use,
    Virtual,
    changed,
    half,
    read,
    written,
)
from retrobuild_targets.dos.codegen.natives import ANY_BYTE, ANY_WORD, Native

_SIGN_TESTS: Final = {"l": "s", "ge": "ns"}
_ZERO_TESTS: Final = {"a": "ne", "be": "e"}
_UNCHECKED: Final[dict[Opcode, Opcode]] = {
    "add!": "add",
    "sub!": "sub",
    "add32!": "add32",
    "sub32!": "sub32",
}


def select(code: Code, span: Span) -> list[Run]:
    selector = _Selector(Folding(code), span)
    return [selector.run(block) for block in code.blocks]


class _Selector:
    def __init__(self, folding: Folding, span: Span) -> None:
        self._folding = folding
        self._span = span
        self._deferred: dict[Value, Op] = {}
        self._destinations: dict[Value, Temp] = {}
        self._ops: list[MachineOp] = []
        self._multiplier = ConstantMultiplier(self._emit)
        self._is_hot = False

    def run(self, block: Block) -> Run:
        self._deferred = self._folding.deferred(block)
        self._destinations = self._folding.destinations(block)
        self._is_hot = block.weight > 1
        self._ops = []
        run = Run(block, self._ops)
        for op in block.ops:
            self._span = op.span
            if op.opcode == "branch":
                run.condition = self._branch(op)
            elif op.opcode == "countdown":
                by_one = op.arguments[1] == ONE
                self._emit("sub", changed(op.results[0]), self._operand(op.arguments[1]))
                run.condition = "ne" if by_one else "a"
            elif not (op.results and op.results[0] in self._deferred):
                self._select(op)
        return run

    def _emit(self, mnemonic: str, *operands: Virtual, condition: str = "") -> None:
        self._ops.append(MachineOp(mnemonic, operands, self._span, condition))

    def _select(self, op: Op) -> None:
        match op.opcode:
            case "copy" | "constant":
                self._move(op.results[0], op.arguments[0])
            case "load":
                self._load(op.results[0], op)
            case "store":
                self._store(op)
            case "add" | "sub" | "and" | "or" | "xor":
                self._binary(op)
            case "native" | "enter":
                assert op.detail is None or isinstance(op.detail, Native)
                self._native(op.opcode, op.detail, op.arguments, op.results)
            case "mul":
                self._multiply(op)
            case "shl" | "shr" | "sar":
                self._shift(op)
            case "neg" | "abs":
                self._move(op.results[0], op.arguments[0])
                if op.opcode == "abs":
                    self._emit("cmp", read(op.results[0]), ZERO)
                self._emit("neg", changed(op.results[0]), condition="s" * (op.opcode == "abs"))
            case "wrap":
                self._wrap(op)
            case "set":
                self._set(op)
            case "pick":
                self._pick(op)
            case "add32" | "sub32" | "shl32" | "sar32":
                self._wide(op)
            case "guard":
                self._stop_if(self._branch(op), op)
            case "add!" | "sub!":
                plain = replace(op, opcode=_UNCHECKED[op.opcode], detail=None)
                self._binary(plain)
                self._stop_if(str(op.detail), op)
            case "add32!" | "sub32!":
                self._wide(replace(op, opcode=_UNCHECKED[op.opcode]))
                self._stop_if(str(op.detail), op)
            case "segment":
                self._segment(op.arguments[0])
            case _:
                assert op.opcode == "keep"

    def _stop_if(self, condition: str, op: Op) -> None:
        self._emit("j" + condition, Immediate(0, op.stop))

    # Operands

    def _temp(self, value: Value) -> Temp:
        if type(value) is Temp and value not in self._deferred:
            return value
        self._move(temp := Temp(), value)
        return temp

    def _address(self, op: Op) -> Address:
        base, offset = op.arguments[:2]
        assert isinstance(op.detail, Access) and isinstance(offset, Immediate)
        use = None if base == ZERO else Use(self._temp(base), registers=BASES, in_memory=False)
        return Address(use, offset, op.detail.size, op.detail.is_far)

    def _loaded_size(self, value: Value) -> int:
        """The size of the memory operand that the value can be; 0 if it cannot."""
        load = self._deferred.get(value) if type(value) is Temp else None
        return load.detail.size if load and isinstance(load.detail, Access) else 0

    def _operand(self, value: Value, memory: bool = True) -> Virtual:
        if type(value) is Immediate:
            return value
        if memory and self._loaded_size(value) == 2:
            return self._address(self._deferred[value])
        return read(self._temp(value))

    def _byte(self, value: Value) -> Virtual:
        """Its low byte, not in memory."""
        if (number := number_in(value)) is not None:
            return Immediate(number & 0xFF)
        if self._loaded_size(value) != 1:
            return half(self._temp(value), "low")
        temp = Temp()
        target = Use(temp, reads=False, writes=True, registers=BYTES, part="low")
        self._emit("mov", target, self._address(self._deferred[value]))
        return half(temp, "low")

    def _move(self, target: Temp, value: Value) -> None:
        if self._loaded_size(value):
            self._load(target, self._deferred[value])
        elif value is not target:
            self._emit("mov", written(target), read(value) if isinstance(value, Temp) else value)

    def _load(self, target: Temp, op: Op) -> None:
        address = self._address(op)
        if address.size == 2:
            self._emit("mov", written(target), address)
        else:
            # Any register can take a whole word and mask it, but video memory must not be overread.
            registers = BYTES if address.is_far or self._is_hot else ALL
            self._emit("movzx", Use(target, False, True, registers), address)

    def _depends(self, value: Value, temp: Temp) -> bool:
        load = self._deferred.get(value)
        return value is temp or bool(load and self._depends(load.arguments[0], temp))

    def _working_copy(self, op: Op, start: Value, other: Value) -> Temp:
        """Start an operation in its result, unless that would destroy its other operand."""
        (result,) = op.results
        temp = Temp() if start is not result and self._depends(other, result) else result
        self._move(temp, start)
        return temp

    def _ordered(self, op: Op) -> tuple[Value, Value]:
        """For a commutative operation: first the operand that is cheapest to overwrite."""

        def reluctance(value: Value) -> int:
            if value is op.results[0] or value is self._destinations[op.results[0]]:
                return 0
            if self._loaded_size(value) == 1:
                return 2
            if type(value) is not Temp:
                return 4 if type(value) is Immediate else 1
            return (
                2 if self._loaded_size(value) == 2 else 1 if self._folding.is_single(value) else 3
            )

        left, right = op.arguments
        return (right, left) if reluctance(right) < reluctance(left) else (left, right)

    # Operations

    def _store(self, op: Op) -> None:
        assert isinstance(op.detail, Access)
        mnemonic, values = "mov", op.arguments[2:]
        change = self._deferred.get(values[0])
        if change and change.opcode != "load":
            mnemonic, values = change.opcode, change.arguments
            values = values[1:] if is_same_place(self._deferred.get(values[0]), op) else values[:1]
        sources = [
            self._byte(value) if op.detail.size == 1 else self._operand(value, memory=False)
            for value in values
        ]
        self._emit(mnemonic, self._address(op), *sources)

    def _binary(self, op: Op) -> None:
        left, right = self._ordered(op) if op.opcode in COMMUTATIVE else op.arguments
        temp = self._working_copy(op, left, right)
        if left is right:
            both = Use(temp, writes=True, in_memory=False)
            self._emit(op.opcode, both, both)
        elif op.opcode == "xor" and right == constant(-1):
            self._emit("not", changed(temp))
        elif self._loaded_size(right) == 1 and (op.detail or op.opcode in ("or", "xor")):
            self._emit(
                op.opcode, half(temp, "low", writes=True), self._address(self._deferred[right])
            )
        else:
            self._emit(op.opcode, changed(temp), self._operand(right))
        self._move(op.results[0], temp)

    def _multiply(self, op: Op) -> None:
        left, right = self._ordered(op)
        factor = number_in(right)
        if factor is not None and self._multiplier.can_multiply(factor, self._is_hot):
            source, temp = self._temp(left), Temp()
            start = source
            if source is self._destinations[op.results[0]]:
                # The product can then grow in the variable's own register.
                self._move(source := Temp(), start)
            self._move(temp, start)
            self._multiplier.multiply(temp, source, factor)
            self._move(op.results[0], temp)
        else:
            native = natives.MULTIPLY_BYTES if op.detail else natives.MULTIPLY
            # A constant can go straight to AX, which saves a register.
            operands = (right, left) if factor is not None else (left, right)
            self._native("native", native, operands, op.results)

    def _shift(self, op: Op) -> None:
        value, count = op.arguments
        temp = self._working_copy(op, value, count)
        known = number_in(count)
        if known is None:
            amount = Use(self._temp(count), registers=(CX,), in_memory=False, part="low")
            self._emit(op.opcode, changed(temp), amount)
        else:
            self._multiplier.shift(op.opcode, temp, known)
        self._move(op.results[0], temp)

    def _wide(self, op: Op) -> None:
        low, high = Temp(), Temp()
        others = [self._operand(value) for value in op.arguments[2:]]
        self._move(low, op.arguments[0])
        self._move(high, op.arguments[1])
        if op.opcode == "shl32":
            self._emit("shl", changed(low), ONE)
            self._emit("rcl", changed(high), ONE)
        elif op.opcode == "sar32":
            self._emit("sar", changed(high), ONE)
            self._emit("rcr", changed(low), ONE)
        else:
            self._emit(op.opcode[:3], changed(low), others[0])
            self._emit("adc" if op.opcode == "add32" else "sbb", changed(high), others[1])
        self._move(op.results[0], low)
        self._move(op.results[1], high)

    def _segment(self, value: Value) -> None:
        if value is DS:
            self._emit("push", DS)
            self._emit("pop", ES)
        else:
            self._emit("mov", ES, self._place(value))

    def _place(self, value: Value) -> Virtual:
        """A register or memory."""
        return read(self._temp(value)) if isinstance(value, Immediate) else self._operand(value)

    def _native(
        self,
        opcode: Opcode,
        native: Native | None,
        arguments: tuple[Value, ...],
        results: tuple[Temp, ...],
    ) -> None:
        operands: list[Virtual] = []
        additions = []
        for value, place in zip(arguments, native.inputs if native else ()):
            if (total := self._deferred.get(value)) and total.opcode == "add":
                value, amount = total.arguments
                assert isinstance(amount, Immediate)
                additions.append((place, amount))
            if native and place in (ANY_WORD, ANY_BYTE):
                use = Use(self._temp(value), registers=native.operand_registers)
                use.part = "low" if place is ANY_BYTE else None
                operands.append(use)
            elif isinstance(value, Register) and value.is_segment:
                operands.append(value)
            elif place is DS:
                # It will be pushed, and a constant cannot be.
                operands.append(Use(self._temp(value), registers=BYTES + BASES))
            else:
                direct = value in self._deferred and self._deferred[value].arguments[0] == ZERO
                operands.append(self._operand(value, memory=direct))
        wanted = tuple(at for at, result in enumerate(results) if self._folding.uses[result])
        operands += [written(results[at]) for at in wanted]
        self._ops.append(
            MachineOp(opcode, tuple(operands), self._span, "", native, wanted, additions)
        )

    # Comparisons

    def _must_swap(self, left: Value, right: Value) -> bool:
        """A comparison wants a constant last, and a byte of memory first."""
        if type(left) is Immediate:
            return True
        return self._loaded_size(right) == 1 and self._folding.is_byte(left)

    def _compare(self, condition: str, left: Value, right: Value, mnemonic: str = "cmp") -> str:
        """Set the flags, and give the condition that now means what was asked."""
        if self._must_swap(left, right):
            condition, left, right = MIRRORED[condition], right, left
        number = number_in(right)
        if self._loaded_size(left) == 1 and self._folding.is_byte(right):
            second = self._byte(right)
            self._emit(mnemonic, self._address(self._deferred[left]), second)
            condition = UNSIGNED.get(condition, condition)
        else:
            second = self._operand(right, memory=self._loaded_size(left) != 2)
            self._emit(mnemonic, self._place(left), second)
        # After these, the flags left by the operation before may serve instead.
        return (_SIGN_TESTS | _ZERO_TESTS).get(condition, condition) if number == 0 else condition

    def _branch(self, op: Op) -> str:
        left, right = op.arguments
        mask = self._deferred.get(left)
        if mask and mask.opcode == "and" and is_zero_test(op):
            value, bits = mask.arguments
            return self._compare(str(op.detail), value, bits, "test")
        return self._compare(str(op.detail), left, right)

    def _set(self, op: Op) -> None:
        condition, (left, right) = str(op.detail), op.arguments
        number, temp = number_in(right), Temp()
        if number == 0 and condition in ("e", "ne"):
            condition, right = "b" if condition == "e" else "ae", ONE
        elif condition in ("a", "be") and number is not None and number < 0xFFFF:
            condition, right = "ae" if condition == "a" else "b", constant(number + 1)
        elif condition in ("a", "be") and number is None:
            condition, left, right = MIRRORED[condition], right, left
        if condition in ("b", "ae") and not self._must_swap(left, right):
            self._compare(condition, left, right)
            self._multiplier.spread_carry(temp)
            self._emit("neg" if condition == "b" else "inc", changed(temp))
        else:
            self._move(temp, ZERO)
            self._emit("inc", changed(temp), condition=self._compare(condition, left, right))
        self._move(op.results[0], temp)

    def _wrap(self, op: Op) -> None:
        index, length = op.arguments
        temp = self._working_copy(op, index, length)
        amount = self._operand(length)
        self._emit("cmp", read(temp), ZERO)
        self._emit("add", changed(temp), amount, condition="s")
        self._move(op.results[0], temp)

    def _pick(self, op: Op) -> None:
        """The least or greatest, so the order of the operands does not matter."""
        left, right = self._ordered(op)
        other = right if isinstance(right, Immediate) else self._temp(right)
        temp = self._working_copy(op, left, other)
        condition = self._compare(OPPOSITE[str(op.detail)], temp, other)
        self._emit("mov", changed(temp), self._operand(other), condition=condition)
        self._move(op.results[0], temp)
