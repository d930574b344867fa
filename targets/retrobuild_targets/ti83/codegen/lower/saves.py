"""Saves. Each is a named list: the values, then the format's version, then a checksum."""

from retrobuild.compiler import ir
from retrobuild.compiler.ir import make
from retrobuild_targets.ti83.codegen import algebra
from retrobuild_targets.ti83.codegen.algebra import add, apply, compare, dim
from retrobuild_targets.ti83.codegen.lower import lists
from retrobuild_targets.ti83.codegen.lower.builder import Builder
from retrobuild_targets.ti83.codegen.tree import Expression, Number, SaveList

_VERSION = Number(1)
_CHECKSUM_OF_NOTHING = 7  # so that a list of zeros and a one is not a save
_TRAILER = 2


def _open(builder: Builder, slot: ir.TextConstant) -> SaveList:
    """SetUpEditor makes the list if it is missing, and fetches it if it is archived."""
    saved = SaveList(slot.value)
    builder.command("SetUpEditor ", saved)
    builder.command("SetUpEditor ")
    return saved


def _sealed(values: Expression) -> Expression:
    checksum = add(apply("sum(", apply("cumSum(", values)), _CHECKSUM_OF_NOTHING)
    return apply("augment(", values, apply("{", _VERSION, checksum))


def write_slot(
    builder: Builder, slot: ir.TextConstant, values: ir.ListVariable | ir.Window
) -> None:
    if isinstance(values, ir.Window):
        values = _copy(builder, values)
    saved, items = _open(builder, slot), builder.place(values)
    with builder.capture() as some:
        builder.store(saved, _sealed(items))
    with builder.capture() as none:
        builder.store(saved, apply("{", _VERSION, Number(_CHECKSUM_OF_NOTHING)))
    builder.branch(Number(values.capacity) if values.fixed else dim(items), some, none)


def _copy(builder: Builder, window: ir.Window) -> ir.ListVariable:
    pool, most = window.place, min(make.bounds(window.count).high, window.place.capacity)
    copy = ir.ListVariable("saved", pool.element, most, False, None, builder.span)
    index = ir.Variable("index", ir.Int(0, most))
    element = ir.Item(pool, make.add(window.start, make.read(index)), pool.element)
    lists.fill(builder, copy, ir.Series(index, make.ZERO, window.count, element))
    return copy


def read_slot(builder: Builder, slot: ir.TextConstant, values: ir.ListVariable) -> None:
    """Force the list into range, seal that afresh, and see whether it is still the same list."""
    saved, items = _open(builder, slot), builder.place(values)
    found = apply("real(", saved)
    in_range = apply("min(", Number(ir.I32.high), apply("max(", Number(ir.I32.low), found))
    too_few, too_many = Number(_TRAILER), Number(values.capacity + _TRAILER + 1)
    fits = compare(">", dim(saved), too_few), compare("<", dim(saved), too_many)
    builder.empty(items)
    with builder.when(algebra.logic(" and ", *fits)):
        builder.store(items, apply("int(", in_range))
        builder.store(dim(items), add(dim(items), -_TRAILER))
        with builder.when(apply("max(", compare("≠", found, _sealed(items)))):
            builder.empty(items)
