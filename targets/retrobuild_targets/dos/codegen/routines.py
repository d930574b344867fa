"""The .asm files: the code generator's own helpers, and the runtime's routines."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Final

from retrobuild_targets.dos.assembler.effects import changed_by
from retrobuild_targets.dos.assembler.instructions import (
    AssemblyError,
    Chunk,
    Instruction,
    Register,
    instruction,
)
from retrobuild_targets.dos.assembler.layout import target_of
from retrobuild_targets.dos.assembler.parser import parse
from retrobuild_targets.dos.codegen.natives import Native

_DOS: Final = Path(__file__).parent.parent
_DIVISIONS: Final = ("floor_divide", "floor_divide_wide")
_PURE: Final = (*_DIVISIONS, "multiply_checked", "shift_checked")
_NEVER_RETURNS: Final = "out_of_memory"


@cache
def _chunks_in(path: Path) -> list[Chunk]:
    return list(parse(path.read_text(encoding="utf-8"), path.name))


class Routines:
    def __init__(self) -> None:
        self.by_label: dict[str, Chunk] = {}
        self._natives: dict[str, Native] = {}
        for path in sorted([*_DOS.glob("codegen/*.asm"), *_DOS.glob("runtime/**/*.asm")]):
            for chunk in _chunks_in(path):
                for label in chunk.labels():
                    if self.by_label.setdefault(label, chunk) is not chunk:
                        raise AssemblyError(f"{path.name}: `{label}` is defined twice")

    def call(self, name: str) -> Native:
        """Takes and gives words in the order of the routine's first line."""
        if name not in self._natives:
            chunk = self.by_label[name]
            self._natives[name] = Native(
                sum(chunk.arguments, ()),
                sum(chunk.results, ()),
                (instruction("call", name),),
                self._changes(chunk),
                writes="nothing" if name in _PURE else "arrays",
                is_pure=name in _PURE,
                can_trap=name in _DIVISIONS,
            )
        return self._natives[name]

    def _changes(self, routine: Chunk) -> frozenset[Register]:
        changes: set[Register] = set()
        reached = [routine]
        for chunk in reached:
            for item in chunk.items:
                if isinstance(item, Instruction):
                    changes |= changed_by(item)
                target = target_of(item)
                called = self.by_label.get(target.symbol) if target else None
                is_new = called and not any(called is seen for seen in reached)
                if called and is_new and called.name != _NEVER_RETURNS:
                    reached.append(called)
        return frozenset(changes)

    def needed_by(self, users: Iterable[Chunk]) -> list[Chunk]:
        """The chunks that these mention, directly or not."""
        pending = list(users)
        needed: dict[str, Chunk] = {}
        for user in pending:
            for symbol in user.references():
                chunk = self.by_label.get(symbol)
                if chunk and chunk.name not in needed:
                    needed[chunk.name] = chunk
                    pending.append(chunk)
        return list(needed.values())
