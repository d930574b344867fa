"""`print`, as calls to the runtime."""

from collections.abc import Mapping, Sequence
from functools import partial

from retrobuild.compiler import tree
from retrobuild.compiler.check.builtins import formatting
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    NOTHING,
    Iterator,
    Known,
    Operand,
    Value,
    is_none,
)
from retrobuild.compiler.check.definitions import classes
from retrobuild.compiler.check.operations import conversions, floats, iteration, members, reductions
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.library import float_unit
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import StrType, TupleType

_DEFAULTS = {"sep": " ", "end": "\n"}


def show(
    b: Builder, items: Sequence[tuple[bool, Operand]], given: Mapping[str | None, Operand]
) -> None:
    """Each item says whether it is starred. `given` holds the keyword arguments."""
    has_methods = any(
        formatting.has_own_text(it) for it in (*given.values(), *(it for _, it in items))
    )
    if has_methods:  # A `__str__` might change the others.
        items = [(is_starred, b.keep(item)) for is_starred, item in items]
        given = {name: b.keep(operand) for name, operand in given.items()}
    for name in given.keys() - {*_DEFAULTS, "flush"}:
        raise Refused(f"print's {name or '**'} is not supported", "it takes sep, end and flush")
    separator, end = (_option(given.get(name, NOTHING), usual) for name, usual in _DEFAULTS.items())
    ends_line = isinstance(end, Known) and end.constant == "\n"
    is_interrupted = "a __str__ prints", b.span
    if ends_line and len(items) == 1 and not items[0][0]:
        _print_alone(b, items[0][1])
    elif b.unit.inference.knows(is_interrupted):
        _write_in_turn(b, items, separator, end)
    else:
        with b.capture() as showing:
            text = _separated(b, items, separator)
        b.emit(*showing)
        if has_methods:
            b.unit.hindsight.learn_if(lambda facts: facts.calls_machine(showing), is_interrupted)
        if ends_line:
            b.call(b.modules.runtime("print_text"), text)
        else:
            write(b, formatting.concatenate(b, [text, end]))


def unpacked(b: Builder, items: Operand) -> Operand:
    """A starred argument's items, as they are now."""
    is_list = isinstance(items, Value) and not isinstance(items.type, TupleType | StrType)
    return (
        items if isinstance(items, Known | Value) and not is_list else reductions.collect(b, items)
    )


def runs_code(b: Builder, items: Operand) -> bool:
    """Whether showing one of them calls a method, which might change the rest."""
    if isinstance(items, Known):
        return False  # Nothing can change a constant.
    type = items.type.item if isinstance(items, Iterator) else conversions.type_of(b, items)
    return members.has_method(type, classes.TEXT_METHODS)


def _write_in_turn(
    b: Builder, items: Sequence[tuple[bool, Operand]], separator: Operand, end: Operand
) -> None:
    """For a `__str__` that prints something itself, after what came before it in the line."""
    gap = tree.Variable("gap", types.STR)
    b.assign(gap, conversions.as_value(b, Known("")))

    def write_item(item: Operand) -> None:
        write(b, make.read(gap))
        write(b, formatting.show(b, item))
        b.assign(gap, conversions.coerce(b, separator, types.STR))

    for is_starred, item in items:
        if is_starred:
            iteration.each(b, item, write_item)
        else:
            write_item(item)
    write(b, end)


def write(b: Builder, text: Operand) -> Operand:
    """Text with no line end of its own."""
    return b.call(b.modules.runtime("write_text"), text)


def _option(operand: Operand, usual: str) -> Operand:
    return Known(usual) if is_none(operand) else operand


def _separated(b: Builder, items: Sequence[tuple[bool, Operand]], separator: Operand) -> Operand:
    """Each item says whether it is starred."""
    if any(is_starred for is_starred, _ in items):
        return formatting.joined_parts(b, separator, items, partial(formatting.show, b))
    shown = [formatting.show(b, item) for _, item in items]
    return formatting.concatenate(b, [piece for each in shown for piece in (separator, each)][1:])


def _print_alone(b: Builder, operand: Operand) -> Operand:
    """A number by itself needs no text made of it, which on a calculator is slow and large."""
    type = conversions.type_of(b, operand)
    if isinstance(operand, Value) and isinstance(type, types.OptionalType):
        value = b.hold(operand)
        with b.when(make.has_value(value)):
            _print_alone(b, make.content(value))
        with b.when(make.negate(make.has_value(value))):
            return _print_alone(b, NOTHING)
    if isinstance(operand, Value) and isinstance(type, types.NumberType):
        if floats.is_native(b, type.float):
            return b.call(float_unit.print_float, operand)
        return floats.by_kind(b, operand, partial(_print_alone, b))
    if isinstance(type, types.FloatType):
        b.unit.upcasts.used(operand := conversions.as_value(b, operand), "__str__")
        return b.call(float_unit.print_float, operand)
    is_upcast = (
        isinstance(operand, Known) and operand.type and operand.constant.__class__ is not int
    )
    if is_upcast or not formatting.is_shown_as_number(type):
        return b.call(b.modules.runtime("print_text"), formatting.show(b, operand))
    number = conversions.as_int(b, operand)
    b.unit.upcasts.used(number, "__str__")
    return b.call(b.modules.runtime("print_number"), number)
