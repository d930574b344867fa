"""The generated functions that collect traced pools, and give them more slots.

A collection marks all that the roots lead to, and moves nothing. New objects then take the unmarked
slots in order. When those run out there is another collection, and the pool grows if that leaves
too few free, so the time spent collecting stays in proportion to the objects made.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import reduce

from retrobuild.compiler import ir
from retrobuild.compiler.analysis import calls
from retrobuild.compiler.analysis.intervals import exact
from retrobuild.compiler.ir import make
from retrobuild.compiler.ir.code import Code
from retrobuild.compiler.ir.rewriting import promised
from retrobuild.compiler.memory.analysis.pointers import Sites, union
from retrobuild.compiler.memory.checks import OUT_OF_MEMORY, fail_if
from retrobuild.compiler.memory.plan.layout import PoolLists
from retrobuild.compiler.memory.plan.pools import Area, Heap, Pool
from retrobuild.compiler.memory.rewriting.reading import Reader, item, size_of
from retrobuild.compiler.memory.rewriting.rooting import RootList

_SPARE_ITEMS = 36
_SPARE_SLOTS = 8
"""A pool with nothing in it gets room for the lesser of these."""
_MARKS_A_SLOT = 8
"""It also gets a free slot for every so many cells that a collection has to look at."""
_NO_LINK = ir.Constant(1)
_FIRST_LINK = ir.Constant(2)


def add_slots(code: Code, store: PoolLists, count: ir.Expression) -> None:
    if store.starts:
        end = code.let("end", item(store.starts, exact("-", size_of(store.starts), make.ONE)))
        with code.counting(make.ZERO, count):
            code.emit(ir.Append, store.starts, end)
    else:
        items = exact("*", count, ir.Constant(store.pool.stride))
        for column in store.lists:
            code.emit(ir.Insert, column, promised(items, ir.Int(0, store.pool.size)))
    if store.lengths:
        code.emit(ir.Insert, store.lengths, count)


class Marks:
    """One pool's marks: 0 for a free slot, and 1 for one in use.

    In a cycle, the slots that are marked but not yet scanned wait in a chain, with the link to the
    next in place of the mark. So marking needs no memory, however deep the objects lie.
    """

    def __init__(self, pool: Pool, label: str, in_cycle: bool, reader: Reader) -> None:
        self.pool = pool
        self.store = reader.layout.of(pool.areas[0])
        self.in_cycle = in_cycle
        site, first = reader.pointers.members(pool.areas[-1].sites)[0], pool.areas[-1].first
        self.span = site.span
        self.new, self.mark = (f"{verb} {site.name} {label}" for verb in ("new", "mark"))
        links = ir.Int(0, pool.slots + 1)
        element, initial = links if in_cycle else ir.BOOL, (0,) * pool.first_slots
        self.used = ir.ListVariable(
            f"{site.name}_used", element, pool.slots, False, initial, site.span, grows=True
        )
        self.next = make.read(ir.Variable(f"{site.name}_next", ir.Int(first, pool.slots), first))
        self.waiting = make.read(ir.Variable(f"{site.name}_waiting", links, _NO_LINK.value))

    def slot(self, reference: ir.Expression) -> ir.Expression:
        return exact("//", reference, ir.Constant(self.pool.step))

    def reference(self, slot: ir.Expression) -> ir.Expression:
        return exact("*", slot, ir.Constant(self.pool.step))

    def each(self, code: Code) -> AbstractContextManager[ir.Read]:
        return code.counting(make.ZERO, size_of(self.used))

    def is_free(self, slot: ir.Expression) -> ir.Expression:
        return make.compare("==", item(self.used, slot), make.ZERO)


class Tracer:
    def __init__(self, heap: Heap, number: int, reader: Reader) -> None:
        self.collect = f"collect {number}"
        self._heap = heap
        self._reader = reader
        self._plan = reader.layout.plan
        pools = list(heap.roots)
        holds = {
            one: [it for it in pools if self._plan.inside(one.sites) & it.sites] for one in pools
        }
        self._groups = calls.components(holds)[::-1]
        cycles = [group for group in self._groups if len(group) > 1 or group[0] in holds[group[0]]]
        self.marks = {
            pool: Marks(pool, f"{number}.{place}", any(pool in it for it in cycles), reader)
            for place, pool in enumerate(pools, 1)
        }
        self.roots = {pool: RootList(roots, pool, reader) for pool, roots in heap.roots.items()}

    def functions(self) -> Iterator[ir.Function]:
        yield self._collecting()
        yield from map(self._allocating, self.marks.values())
        yield from (self._marking(marks) for marks in self.marks.values() if marks.in_cycle)

    # Allocating

    def _allocating(self, marks: Marks) -> ir.Function:
        code, pool = Code(marks.span), marks.pool
        if self._plan.stress:
            code.set(marks.next, size_of(marks.used))
        with code.within(ir.While, make.TRUE):
            with code.when(make.compare("==", marks.next, size_of(marks.used))):
                code.emit(ir.Call, self.collect, (), ())
                self._add_slots(code, marks)
            slot = code.let("slot", promised(marks.next, ir.Int(0, pool.slots - 1)))
            code.set(marks.next, exact("+", slot, make.ONE))
            with code.when(marks.is_free(slot)):
                code.emit(ir.Return, (marks.reference(slot),))
        return code.function(marks.new, (), (pool.references(pool.areas[-1]),))

    def _add_slots(self, code: Code, marks: Marks) -> None:
        pool, slots = marks.pool, size_of(marks.used)
        first, most = ir.Constant(pool.areas[-1].first), ir.Constant(pool.slots)
        index = ir.Variable("index", ir.Int(0, pool.slots - 1))
        each = ir.Series(index, first, slots, ir.Item(marks.used, make.read(index), ir.BOOL))
        in_use = ir.Reduce("sum", each, ir.Int(0, pool.areas[-1].slots))
        taken = code.let("taken", exact("+", first, in_use))
        code.body.append(fail_if(make.compare("==", taken, most), OUT_OF_MEMORY, code.span))
        wanted = exact("min", exact("+", taken, self._spare_slots(pool, taken)), most)
        more = code.let("more", exact("-", wanted, slots))
        with code.when(make.compare(">", more, make.ZERO)):
            count = promised(more, ir.Int(1, pool.slots))
            add_slots(code, marks.store, count)
            code.emit(ir.Insert, marks.used, count)

    def _spare_slots(self, pool: Pool, taken: ir.Expression) -> ir.Expression:
        if self._plan.stress:
            return make.ONE
        least = _SPARE_SLOTS if pool.is_elastic else _SPARE_ITEMS // max(pool.stride, 1)
        spare = exact("//", taken, ir.Constant(2))
        others = [*self._heap.holders, *(it.areas[0] for it in self.marks if it is not pool)]
        stores = (self._reader.layout.of(area) for area in others)
        for column in dict.fromkeys(store.lists[0] for store in stores if store.lists):
            spare = exact("+", spare, exact("//", size_of(column), ir.Constant(_MARKS_A_SLOT)))
        return exact("+", spare, ir.Constant(min(max(least, 1), _SPARE_SLOTS)))

    # Collecting

    def _collecting(self) -> ir.Function:
        code = Code(next(iter(self.marks.values())).span)
        for pool, marks in self.marks.items():
            index = ir.Variable("index", ir.Int(0, pool.slots - 1))
            cleared = ir.Series(index, make.ZERO, size_of(marks.used), make.ZERO)
            code.emit(ir.Fill, marks.used, cleared)
            code.set(marks.next, ir.Constant(pool.areas[-1].first))
            for root in self.roots[pool].each(code):
                self._mark(code, marks, root)
            for area in self._reader.layout.areas(pool.sites & self._reader.pointers.named):
                self._mark(code, marks, ir.Constant(pool.references(area).low))
        for area in self._heap.holders:
            self._scan_area(code, area)
        for group in self._groups:
            self._scan_marked(code, [self.marks[pool] for pool in group])
        for pool, marks in self.marks.items():
            if pool.is_elastic:
                with marks.each(code) as slot, code.when(marks.is_free(slot)):
                    code.emit(ir.SetItem, marks.store.lengths, slot, make.ZERO)
        return code.function(self.collect)

    def _scan_area(self, code: Code, area: Area) -> None:
        first, step = ir.Constant(area.first), ir.Constant(self._plan.pool_of[area].step)
        end = ir.Constant(area.first + area.slots)
        with code.counting(first, end) if area.slots > 1 else nullcontext(first) as slot:
            self._scan(code, area.sites, exact("*", slot, step))

    def _scan_marked(self, code: Code, group: list[Marks]) -> None:
        if group[0].in_cycle:
            waiting = [make.compare("!=", marks.waiting, _NO_LINK) for marks in group]
            with code.within(ir.While, reduce(make.either, waiting)):
                for marks, has_work in zip(group, waiting):
                    with code.when(has_work if len(group) > 1 else make.TRUE):
                        slots = ir.Int(0, marks.pool.slots - 1)
                        slot = code.let("slot", exact("-", marks.waiting, _FIRST_LINK), slots)
                        code.set(marks.waiting, item(marks.used, slot))
                        code.emit(ir.SetItem, marks.used, slot, make.ONE)
                        self._scan(code, marks.pool.sites, marks.reference(slot))
        elif self._references(group[0].pool.sites):
            (marks,) = group
            with marks.each(code) as slot, code.when(make.negate(marks.is_free(slot))):
                self._scan(code, marks.pool.sites, marks.reference(slot))

    def _references(self, sites: Sites) -> list[tuple[int, Marks, bool]]:
        """The columns that lead into the heap: each with its pool, and whether that is the only."""
        pointers = self._reader.pointers
        members = pointers.members(sites)
        numbers = range(max(len(site.columns) for site in members))
        held = (union(pointers.held_by((site, number)) for site in members) for number in numbers)
        return [
            (number, marks, not inner & ~pool.sites)
            for number, inner in enumerate(held)
            for pool, marks in self.marks.items()
            if inner & pool.sites
        ]

    def _scan(self, code: Code, sites: Sites, reference: ir.Expression) -> None:
        found = self._reader.at(sites, reference)
        is_record = found.stored_length == make.ONE
        indices = (
            nullcontext(make.ZERO) if is_record else code.counting(make.ZERO, found.stored_length)
        )
        with indices as index:
            for number, marks, is_sure in self._references(sites):
                value = found.cell(number, index)
                # A reference into another pool may keep a slot in vain, but must not miss them all.
                exists = make.compare("<", marks.slot(value), size_of(marks.used))
                with code.when(make.TRUE if is_sure else exists):
                    self._mark(code, marks, value)

    def _mark(self, code: Code, marks: Marks, reference: ir.Expression) -> None:
        slot = promised(marks.slot(reference), ir.Int(0, marks.pool.slots - 1))
        if marks.in_cycle:
            code.emit(ir.Call, marks.mark, (slot,), ())
        else:
            code.emit(ir.SetItem, marks.used, slot, make.ONE)

    def _marking(self, marks: Marks) -> ir.Function:
        code = Code(marks.span)
        slot = make.read(ir.Variable("slot", ir.Int(0, marks.pool.slots - 1)))
        with code.when(marks.is_free(slot)):
            code.emit(ir.SetItem, marks.used, slot, marks.waiting)
            code.set(marks.waiting, exact("+", slot, _FIRST_LINK))
        return code.function(marks.mark, (slot,))
