"""Strings with no useful bound, which live on the heap that growth.asm keeps.

Each has one owner, so nothing needs collecting: a variable, an item of a list, or a result on its
way to the caller. A local frees its string at its last use, or else when the function returns.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Final, NamedTuple

from retrobuild.compiler import ir
from retrobuild.compiler.analysis import effects
from retrobuild.compiler.analysis.liveness import Liveness
from retrobuild_targets.dos.codegen.lir import ZERO, Access, Block, Op, Temp, Value
from retrobuild_targets.dos.codegen.natives import Native
from retrobuild_targets.dos.codegen.storage import SPARE_CHARACTERS, is_open

if TYPE_CHECKING:
    from retrobuild_targets.dos.codegen.lower.scope import Scope

_LENGTH: Final = Access(2, "text")
_SPARE_ON_THE_STACK: Final = 255
_SIMPLE: Final = (ir.Assign, ir.SetItem, ir.Append, ir.Call, ir.Intrinsic)


class Slice(NamedTuple):
    address: Value
    length: Value


class HeapTexts:
    def __init__(self, scope: "Scope", owners: set[ir.Variable]) -> None:
        self._scope = scope
        self._builder = scope.builder
        self.spare = _SPARE_ON_THE_STACK if scope.cycle else SPARE_CHARACTERS
        """The most room that a string of this function may have and not use."""
        self._owners = {
            it for it in owners if isinstance(it.type, ir.Text) and is_open(it.type, self.spare)
        }
        self._liveness = Liveness(scope.function, self.holds) if self._owners else None
        self._locals: dict[object, Temp] = {}
        """Each starts empty, and is freed at the end."""
        self._passing: list[Temp] = []
        """Each is empty between statements."""
        self._busy: int | None = None
        """How many of those the statement has used, if it may use any."""
        self._ending: dict[ir.Variable, bool] = {}
        """The variables that the statement is the last to need, and whether it reads each once."""
        self._returns: list[Block] = []

    def holds(self, variable: ir.Variable) -> bool:
        if variable.is_global:
            return self._scope.unit.storage.is_on_heap(variable)
        return variable in self._owners

    def at(self, text: Value) -> Slice:
        return Slice(self._builder.add(text, 2), self._builder.load(_LENGTH, text))

    def of(self, variable: ir.Variable) -> Value:
        if variable.is_global:
            return self._scope.places.load(self._scope.places.global_cell(variable))
        return self._builder.snapshot(self._local(variable))

    def _local(self, key: object) -> Temp:
        return self._locals.setdefault(key, Temp(is_variable=True))

    def _set(self, variable: ir.Variable, text: Value) -> None:
        if variable.is_global:
            self._scope.places.store(self._scope.places.global_cell(variable), text)
        else:
            self._builder.copy(self._local(variable), text)

    def free(self, text: Value) -> Value:
        """Gives the empty string."""
        return self._scope.run("free_text", text)[0]

    # Making strings

    def owned(self, text: ir.Expression) -> Value:
        """A string for a new owner. It may be made from one that is no longer needed."""
        parts = text.parts if isinstance(text, ir.Join) else (text,)
        made: Value = ZERO
        match parts:
            case ir.Read(variable), *rest if self._ending.get(variable):
                made, parts = self.of(variable), tuple(rest)
                self._set(variable, ZERO)
                del self._ending[variable]
        for part in parts:
            (made,) = self._scope.run("append_text", made, *self._scope.texts.slice(part))
        return made

    def scratch(self, text: ir.Expression, lasts: bool) -> Slice:
        """A copy for the rest of the statement, or if it `lasts`, of the function."""
        ending, self._ending = self._ending, {}
        made = self.owned(text)
        self._ending = ending
        if lasts or self._busy is None:
            home = self._local(object())
            self.free(home)
        else:
            if self._busy == len(self._passing):
                self._passing.append(Temp(is_variable=True))
            home = self._passing[self._busy]
            self._busy += 1
        self._builder.copy(home, made)
        return self.at(made)

    def assign(self, variable: ir.Variable, text: ir.Expression) -> None:
        is_moved = isinstance(text, ir.Read) and self._ending.get(text.variable)
        if not (is_moved or isinstance(text, ir.Join)):
            self.store(variable, self._scope.texts.slice(text))
            return
        is_dead = variable in self._ending
        self._ending[variable] = effects.read_counts(text).get(variable) == 1
        made = self.owned(text)
        if self._ending.pop(variable, None) is not None:
            self.free(self.of(variable))
        self._set(variable, made)
        if is_dead:
            self._ending[variable] = False

    def store(self, variable: ir.Variable, source: Slice) -> None:
        self._set(variable, *self._scope.run("store_text", self.of(variable), *source))

    def adopt(self, variable: ir.Variable, text: Value) -> None:
        self.free(self.of(variable))
        self._set(variable, text)

    def set_item(self, place: ir.ListVariable, index: ir.Expression, text: ir.Expression) -> None:
        places, source = self._scope.places, self._scope.texts.slice(text)
        cell = places.item(place, index)
        places.store(cell, *self._scope.run("store_text", places.load(cell), *source))

    # Freeing them

    @contextmanager
    def during(self, statement: ir.Statement) -> Iterator[None]:
        is_simple = isinstance(statement, _SIMPLE)
        self._busy, self._ending = 0 if is_simple else None, {}
        if self._liveness and (is_simple or isinstance(statement, ir.Return)):
            counts = effects.read_counts(statement)
            live = self._liveness.after(statement) if is_simple else frozenset()
            self._ending = {
                it: counts.get(it) == 1
                for it in (*counts, *effects.assigned(statement))
                if isinstance(it, ir.Variable) and it in self._owners and it not in live
            }
        yield
        # An intrinsic may have taken an address, for the next to use.
        if is_simple and not isinstance(statement, ir.Intrinsic):
            for home in (*self._passing[: self._busy], *map(self._local, self._ending)):
                self._builder.copy(home, self.free(home))
        self._busy, self._ending = None, {}

    def note_return(self) -> None:
        """The current block has just been ended with one."""
        self._returns.append(self._builder.block)

    def finish(self) -> None:
        """Once the body is lowered: start with empty strings, and free them on the way out."""
        builder, function = self._builder, self._scope.function
        builder.code.blocks[0].ops[1:1] = [
            Op("copy", (home,), (ZERO,), None, function.span)
            for home in (*self._locals.values(), *self._passing)
        ]
        if not self._locals or function.name == self._scope.unit.program.entry:
            return
        returning = max(
            (block.ops[-1] for block in self._returns), key=lambda op: len(op.arguments)
        )
        results, way_out = [Temp(is_variable=True) for _ in returning.arguments], Block()
        for block in self._returns:
            builder.block = block
            for result, value in zip(results, block.ops.pop().arguments):
                builder.copy(result, value)
            builder.jump(way_out)
        builder.stop()
        builder.start(way_out)
        for home in self._locals.values():
            self.free(home)
        assert isinstance(returning.detail, Native)
        builder.run(returning.detail, *results)
        builder.stop()
