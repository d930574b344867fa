"""The generated function that finds a free slot in an area of fixed size.

It hands out the slots that were free when it last looked, and looks again when they run out. It
counts as used whatever any root or any cell refers to, live or not; an area has more slots than
there are such places, so one is always free.
"""

from retrobuild.compiler import ir
from retrobuild.compiler.analysis.intervals import exact
from retrobuild.compiler.ir import make
from retrobuild.compiler.ir.code import Code
from retrobuild.compiler.ir.rewriting import promised
from retrobuild.compiler.memory.plan.pools import Area, Collection
from retrobuild.compiler.memory.rewriting.reading import Reader, item, size_of
from retrobuild.compiler.memory.rewriting.rooting import RootList


class Collector:
    def __init__(self, name: str, area: Area, collection: Collection, reader: Reader) -> None:
        self.name = name
        self._area = area
        self._collection = collection
        self._layout = reader.layout
        site, pool = reader.pointers.members(area.sites)[0], reader.layout.plan.pool_of[area]
        self.roots = RootList(collection.roots, pool, reader)
        self._code = Code(site.span)
        self._values, self._step = pool.references(area), ir.Constant(pool.step)
        self._used = ir.ListVariable(
            f"{site.name}_used", ir.BOOL, area.slots, True, (0,) * area.slots, site.span
        )
        self._next = make.read(ir.Variable(f"{site.name}_next", ir.Int(0, area.slots), 0))

    def function(self) -> ir.Function:
        code, slots = self._code, self._area.slots
        if self._layout.plan.stress:
            code.set(self._next, ir.Constant(slots))
        with code.within(ir.While, make.TRUE):
            with code.when(make.compare("==", self._next, ir.Constant(slots))):
                self._collect()
            slot = code.let("slot", promised(self._next, ir.Int(0, slots - 1)))
            code.set(self._next, exact("+", slot, make.ONE))
            with code.when(make.negate(item(self._used, slot))):
                number = exact("+", slot, ir.Constant(self._area.first))
                code.emit(ir.Return, (exact("*", number, self._step),))
        return code.function(self.name, (), (self._values,))

    def _collect(self) -> None:
        code, index = self._code, ir.Variable("index", ir.Int(0, self._area.slots - 1))
        code.emit(ir.Fill, self._used, ir.Series(index, make.ZERO, size_of(self._used), make.FALSE))
        code.set(self._next, make.ZERO)
        for root in self.roots.each(code):
            self._mark(root)
        for column, start, stop in self._stretches():
            end = ir.Constant(stop) if column.fixed else size_of(column)
            with code.counting(ir.Constant(start), end) as position:
                self._mark(item(column, position))

    def _stretches(self) -> list[tuple[ir.ListVariable, int, int]]:
        """The parts of lists that can hold a reference, with neighbours joined."""
        stretches: list[tuple[ir.ListVariable, int, int]] = []
        for area, number in self._collection.columns:
            column, start = self._layout.of(area).column(number), area.start
            if isinstance(column, ir.ListVariable) and area.size:
                if stretches and stretches[-1][0] is column and stretches[-1][2] == start:
                    start = stretches.pop()[1]
                stretches.append((column, start, area.start + area.size))
        return stretches

    def _mark(self, value: ir.Expression) -> None:
        code, values, possible = self._code, self._values, make.bounds(value)
        reference = code.let("reference", value)
        ours: ir.Expression = make.TRUE
        if possible.low < values.low:
            ours = make.compare(">=", reference, ir.Constant(values.low))
        if possible.high > values.high:
            ours = make.both(ours, make.compare("<=", reference, ir.Constant(values.high)))
        with code.when(ours):
            number = exact("//", promised(reference, values), self._step)
            slot = exact("-", number, ir.Constant(self._area.first))
            code.emit(ir.SetItem, self._used, slot, make.TRUE)
