"""Moves what a loop does not change into its preheader.

Loops that call functions are left alone: a value kept across a call costs about as much as one
computed afresh.
"""

from dataclasses import replace

from retrobuild_targets.dos.assembler.instructions import ES, Immediate
from retrobuild_targets.dos.codegen.lir import Access, Block, Code, Loop, Op, Temp, Value
from retrobuild_targets.dos.codegen.natives import ANY_BYTE, ANY_WORD, Native


def hoist_invariants(code: Code) -> None:
    for loop in code.loops:
        if not loop.has_calls():
            _Hoister(loop).run()


class _Hoister:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._is_guarded = False
        self._hoisted: dict[object, Op] = {}
        self._aliases: dict[Value, Value] = {}
        self._changing = {result for op in loop.ops() for result in op.results}
        stores = [op.detail for op in loop.ops() if op.opcode == "store"]
        self._stored = [access for access in stores if isinstance(access, Access)]
        self._regions = {access.region for access in self._stored}
        self._natives = [op.detail for op in loop.ops() if isinstance(op.detail, Native)]
        self._arrays_change = any(access.may_be_anywhere for access in self._stored) or any(
            native.writes != "nothing" for native in self._natives
        )

    def run(self) -> None:
        for block in self._loop.blocks:
            block.ops = [kept for op in block.ops for kept in self._hoist(op, block)]
        self._hoist_segment()

    def _hoist(self, op: Op, block: Block) -> list[Op]:
        op.arguments = tuple(self._aliases.get(value, value) for value in op.arguments)
        self._is_guarded |= bool(op.stop)
        if not self._is_invariant(op, block):
            if isinstance(op.detail, Native) and self._loop.is_innermost:
                self._hoist_operand(op, op.detail)
            return [op]
        key = op.opcode, op.arguments, op.detail
        if key not in self._hoisted:
            self._hoisted[key] = replace(op, results=tuple(Temp() for _ in op.results))
            self._loop.preheader.ops.append(self._hoisted[key])
        moved = dict(zip(op.results, self._hoisted[key].results))
        self._aliases |= {old: new for old, new in moved.items() if not old.is_variable}
        return [Op("copy", (old,), (new,), None, op.span) for old, new in moved.items()]

    def _is_invariant(self, op: Op, block: Block) -> bool:
        if (
            not op.is_pure
            or op.opcode in ("copy", "constant")
            or not self._changing.isdisjoint(op.arguments)
        ):
            return False
        if isinstance(op.detail, Native):
            return not op.detail.can_trap
        if not isinstance(op.detail, Access):
            return block.weight > self._loop.preheader.weight
        if op.detail.region in self._regions or (self._arrays_change and not op.detail.is_scalar):
            return False
        # Unguarded, an index could be anything, and a 286 faults on a word at offset FFFFh.
        return op.detail.is_scalar or (block is self._loop.blocks[0] and not self._is_guarded)

    def _hoist_operand(self, op: Op, native: Native) -> None:
        """MUL and DIV cannot take a constant, so it is put in a register once."""
        last = op.arguments[-1] if op.arguments else None
        if isinstance(last, Immediate) and native.inputs[-1] in (ANY_WORD, ANY_BYTE):
            temp = Temp()
            self._loop.preheader.ops.append(Op("constant", (temp,), (last,), None, op.span))
            op.arguments = *op.arguments[:-1], temp

    def _hoist_segment(self) -> None:
        loads = [op for op in self._loop.ops() if op.opcode == "segment"]
        values = {op.arguments[0] for op in loads}
        if len(values) != 1 or values & self._changing:
            return
        if not any(ES in native.changes for native in self._natives):
            self._loop.preheader.ops.append(loads[0])
            for block in self._loop.blocks:
                block.ops = [op for op in block.ops if op.opcode != "segment"]
