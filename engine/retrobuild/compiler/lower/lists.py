"""Lists as columns: making them, and reading and changing their items."""

from collections.abc import Callable, Sequence

from retrobuild.compiler import ir
from retrobuild.compiler.analysis.intervals import exact
from retrobuild.compiler.ir import make
from retrobuild.compiler.lower import layout, numbers
from retrobuild.compiler.lower.builder import Builder, Lowering
from retrobuild.compiler.lower.layout import Flat
from retrobuild.compiler.tree import types
from retrobuild.compiler.tree.operators import Operator
from retrobuild.compiler.tree.types import Type

ItemAt = Callable[[ir.Expression], Flat]


def columns(items: Flat) -> list[ir.Column]:
    return [ir.Column(items.only, i) for i in range(len(layout.columns(items.type)))]


def length(items: Flat) -> ir.Expression:
    return ir.Length(ir.Column(items.only, 0), ir.LENGTH)


def item(items: Flat, position: ir.Expression) -> Flat:
    element = layout.element(items.type)
    parts = zip(columns(items), layout.unbounded(layout.shape(element)))
    return Flat(element, tuple(ir.Item(column, position, type) for column, type in parts))


# Making lists


def new(b: Builder, type: Type, contents: Sequence[ir.Contents] = ()) -> Flat:
    assert isinstance(type, types.ListType)
    site = ir.Site(type.kind, b.span, layout.columns(type))
    variable = b.temporary(ir.REFERENCE, type.kind)
    b.emit(ir.New(variable, site, tuple(contents), span=b.span))
    b.unnamed[make.read(variable)] = site
    return Flat(type, (make.read(variable),))


def listed(items: Sequence[Flat]) -> list[ir.Listed]:
    return [ir.Listed(column) for column in zip(*map(layout.row, items))]


def _series(count: ir.Expression, item_at: ItemAt) -> list[ir.Series]:
    """The columns of `[item_at(i) for i in range(count)]`."""
    counters = [ir.Variable("i", ir.LENGTH) for _ in layout.row(item_at(make.ZERO))]
    return [
        ir.Series(counter, make.ZERO, count, layout.row(item_at(make.read(counter)))[column])
        for column, counter in enumerate(counters)
    ]


def _copy(b: Builder, type: Type, items: Flat) -> Flat:
    return new(b, type, _series(length(items), lambda i: item(items, i)))


def _concatenate(b: Builder, type: Type, first: Flat, rest: Flat) -> Flat:
    first, rest = b.keep(first), b.keep(rest)
    seam = length(first)

    def item_at(i: ir.Expression) -> Flat:
        later = item(rest, make.subtract(i, seam))
        return layout.select(make.compare("<", i, seam), item(first, i), later)

    return new(b, type, _series(make.add(seam, length(rest)), item_at))


def _repeat(b: Builder, type: Type, items: Flat, count: Flat) -> Flat:
    items, times = b.keep(items), count.only
    # The product must not overflow before it is found to be too long.
    times = exact("min", exact("max", times, make.ZERO), ir.Constant(ir.LENGTH.high + 1))
    total = make.binary("*", length(items), times)
    return new(b, type, _series(total, lambda i: item(items, make.binary("%", i, length(items)))))


def _filled(b: Builder, type: Type, only: Flat, count: Flat) -> Flat:
    only = b.keep(only)
    return new(b, type, _series(count.only, lambda _: only))


def _slice(b: Builder, type: Type, whole: Flat, lower: Flat, upper: Flat, stride: Flat) -> Flat:
    items, step = Flat(whole.type, (b.share(whole.only),)), b.share(stride.only)
    start, count = numbers.extent(b, length(items), lower, upper, step)

    def item_at(i: ir.Expression) -> Flat:
        return item(items, make.binary("+", start, make.binary("*", i, step), ir.LENGTH))

    return new(b, type, _series(count, item_at))


# Changing lists


def _settled(b: Builder, items: Flat, *operands: Flat) -> list[Flat]:
    """Changing the first column must not alter what goes into the next."""
    together = [items, *operands]
    return [b.keep(each) for each in together] if len(columns(items)) > 1 else together


def _set_item(b: Builder, type: Type, items: Flat, place: Flat, value: Flat) -> None:
    items, place, value = _settled(b, items, place, value)
    for column, part in zip(columns(items), layout.row(value)):
        b.emit(ir.SetItem(column, place.only, part, span=b.span))


def append(b: Builder, type: Type, items: Flat, value: Flat) -> None:
    items, value = _settled(b, items, value)
    for column, part in zip(columns(items), layout.row(value)):
        b.emit(ir.Append(column, part, span=b.span))


def _delete(b: Builder, type: Type, items: Flat, place: Flat) -> None:
    items, place = _settled(b, items, place)
    b.emit(*(ir.Delete(column, place.only, span=b.span) for column in columns(items)))


def _fill(b: Builder, items: Flat, count: ir.Expression, item_at: ItemAt) -> None:
    """Replace the contents. Each column may read only itself, and `items` must be held."""
    overwrite(b, items, _series(b.hold(count), item_at))


def overwrite(b: Builder, items: Flat, contents: Sequence[ir.Contents]) -> None:
    b.emit(*(ir.Fill(*each, span=b.span) for each in zip(columns(items), contents)))


def _delete_run(b: Builder, type: Type, items: Flat, first: Flat, size: Flat) -> None:
    items, start, count = b.keep(items), b.hold(first.only), b.hold(size.only)

    def kept(i: ir.Expression) -> Flat:
        skipped = make.binary("*", count, make.compare(">=", i, start))
        return item(items, make.binary("+", i, skipped, ir.LENGTH))

    _fill(b, items, make.subtract(length(items), count), kept)


def _replace(b: Builder, type: Type, items: Flat, other: Flat) -> None:
    items, other = b.keep(items), b.keep(other)
    _fill(b, items, length(other), lambda i: item(other, i))


def _clear(b: Builder, type: Type, items: Flat) -> None:
    overwrite(b, b.keep(items), [ir.Listed(())] * len(columns(items)))


def _reverse(b: Builder, type: Type, items: Flat) -> None:
    items = b.keep(items)
    count = b.hold(length(items))
    last = make.subtract(count, make.ONE)
    _fill(b, items, count, lambda i: item(items, make.binary("-", last, i, ir.LENGTH)))


def _reserve(b: Builder, type: Type, items: Flat, capacity: Flat) -> None:
    b.emit(ir.Reserve(items.only, make.bounds(capacity.only).high, span=b.span))


OPERATIONS: dict[Operator, Lowering] = {
    "copy": _copy,
    "concatenate": _concatenate,
    "repeat": _repeat,
    "filled": _filled,
    "slice": _slice,
    "append": append,
    "set_item": _set_item,
    "delete": _delete,
    "delete_run": _delete_run,
    "replace": _replace,
    "clear": _clear,
    "reverse": _reverse,
    "sort": lambda b, type, items: b.emit(ir.Sort(ir.Column(items.only, 0), span=b.span)),
    "reserve": _reserve,
}
