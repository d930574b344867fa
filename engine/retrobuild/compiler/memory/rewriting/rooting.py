"""The copies of locals that the program keeps where a collector can see them."""

from collections.abc import Iterator

from retrobuild.compiler import ir
from retrobuild.compiler.analysis.intervals import exact
from retrobuild.compiler.ir import make
from retrobuild.compiler.ir.code import Code
from retrobuild.compiler.memory.analysis.roots import Roots
from retrobuild.compiler.memory.checks import OUT_OF_MEMORY, fail_if
from retrobuild.compiler.memory.plan.pools import Pool
from retrobuild.compiler.memory.rewriting.reading import Reader, item, size_of


class RootList:
    """The fixed places, and after them the shadow stack."""

    def __init__(self, roots: Roots, pool: Pool, reader: Reader) -> None:
        self.roots = roots
        self._reader = reader
        site = reader.pointers.members(pool.sites)[0]
        element = reader.layout.references(pool.sites).hull(ir.Int(0, 0))
        grows, initial = bool(roots.stacked), (0,) * roots.places
        most = pool.longest if grows else roots.places
        self._held = ir.ListVariable(
            f"{site.name}_roots", element, most, not grows, initial, site.span, grows
        )

    def variables(self) -> Iterator[ir.Variable]:
        yield from (it for places in self.roots.static.values() for it in places.values())
        yield from (it for stacked in self.roots.stacked.values() for it in stacked)

    def protect(self, statement: ir.Statement) -> Iterator[ir.Statement]:
        span = statement.span
        for place, variable in self.roots.static.get(statement, {}).items():
            yield ir.SetItem(self._held, ir.Constant(place), self._read(variable), span=span)
        if stacked := self.roots.stacked.get(statement):
            last = ir.Constant(self._held.capacity - len(stacked))
            yield fail_if(make.compare(">", size_of(self._held), last), OUT_OF_MEMORY, span)
            yield from (ir.Append(self._held, self._read(it), span=span) for it in stacked)

    def release(self, statement: ir.Statement) -> Iterator[ir.Statement]:
        if stacked := self.roots.stacked.get(statement):
            lower = exact("-", size_of(self._held), ir.Constant(len(stacked)))
            yield ir.Truncate(self._held, lower, span=statement.span)

    def each(self, code: Code) -> Iterator[ir.Expression]:
        """Every root. The caller emits what is to be done with one before it takes the next."""
        yield from map(self._read, self.roots.globals)
        if self._held.capacity:
            with code.counting(make.ZERO, size_of(self._held)) as index:
                yield item(self._held, index)

    def _read(self, variable: ir.Variable) -> ir.Expression:
        value: ir.Expression = self._reader.flat(make.read(variable))
        return value
