"""Iterators: making them from whatever can be looped over, and looping over them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from enum import Enum
from functools import partial
from itertools import pairwise
from typing import cast

from retrobuild.compiler import tree
from retrobuild.compiler.check import inference
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    VIEWS,
    InnerDict,
    Iterator,
    Known,
    Method,
    Operand,
    Value,
    is_none,
)
from retrobuild.compiler.check.definitions import classes
from retrobuild.compiler.check.operations import (
    constants,
    containers,
    conversions,
    dispatch,
    members,
)
from retrobuild.compiler.check.refusals import NoValue, Refused
from retrobuild.compiler.library import deques, iterators
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.operators import Operator
from retrobuild.compiler.tree.types import CallableType, ContainerType, ListType, TupleType, Type


def as_sequence(b: Builder, operand: Operand) -> Value:
    """A list or a string; tuples and other constant collections become lists."""
    if isinstance(operand, InnerDict):
        operand = b.apply(Method(operand, "keys"))
    operand = _without_view(operand)
    if isinstance(operand, Known) and not isinstance(operand.constant, str | bytes):
        declared = operand.type
        if isinstance(declared, ListType) and isinstance(operand.constant, tuple):
            return constants.lift(b, operand.constant, declared)
        return constants.table(b, _known_items(b.present(operand).constant))
    value = conversions.as_value(b, b.present(operand))
    if isinstance(value.type, types.TupleType):
        return conversions.new_list(b, make.unpack(value), types.list_of(None, "tuple"))
    if isinstance(value.type, ContainerType) and value.type.cls is deques.Deque:
        return containers.entries(value)
    if not isinstance(value.type, ListType | types.StrType):
        raise Refused(f"{types.describe(value.type)} is not a sequence", "did you mean range(...)?")
    return value


def _without_view(operand: Operand) -> Operand:
    if isinstance(operand, Known) and type(operand.constant) in VIEWS:
        return Known(tuple(operand.constant), operand.type)
    return operand


def _known_items(constant: object) -> Sequence[object]:
    if isinstance(constant, tuple | range):
        return constant
    if "__iter__" in classes.special_methods(type(constant)):
        raise Refused(f"{type(constant).__name__}'s __iter__ is not supported", "loop over a list")
    if isinstance(constant, dict) or isinstance(constant, type) and issubclass(constant, Enum):
        return tuple(constant)
    if isinstance(constant, set | frozenset):
        return constants.in_fixed_order(constant)
    raise Refused(f"{type(constant).__name__} is not a sequence", "did you mean range(...)?")


def mixed_items(b: Builder, operand: Operand) -> Sequence[Operand]:
    """The items of a tuple or the keys of a record, if they have no one type. Otherwise nothing."""
    if keys := keys_to_unlike_values(operand):
        return list(map(Known, keys))
    if isinstance(operand, Value) and operand in b.live_rows:
        return make.unpack(operand)
    if isinstance(operand := _without_view(operand), Known) and type(operand.constant) is tuple:
        kinds = {int if type(it) is float else type(it) for it in operand.constant} - {type(None)}
        is_mixed = len(kinds) > 1 and kinds <= {int, str, bool}
        return list(map(Known, operand.constant)) if is_mixed else ()
    if not (isinstance(operand, Value) and isinstance(operand.type, TupleType)):
        return ()
    is_mixed = len({_outline(each) for each in operand.type.items} - {None}) > 1
    return make.unpack(b.hold(operand)) if is_mixed else ()


def keys_to_unlike_values(operand: Operand) -> Sequence[object]:
    if isinstance(operand, Known) and type(table := operand.constant) is dict:
        held = {type(it) for it in table.values()} - {type(None), float}
        return list(table) if len(held) > 1 and held & {int, str, bool} else ()
    kinds = members.classes_of(operand.type) if isinstance(operand, Value) else []
    return containers.keys_of(kinds[0]) if len(kinds) == 1 else ()


def _outline(type: Type) -> Hashable:
    inner = types.without_none(type)
    if isinstance(inner, TupleType):
        return tuple(map(_outline, inner.items))
    inner = types.INT if types.is_real(inner) else inner
    return None if inner == types.NONE else inner.__class__.__name__


def as_iterator(b: Builder, operand: Operand) -> Iterator:
    """`iter(operand)`"""
    if isinstance(operand, Iterator):
        return operand
    operand = _without_view(operand)
    if isinstance(operand, Known) and (steps := _as_range(operand)) is not None:
        return over_range(b, Known(steps.start), Known(steps.stop), Known(steps.step))
    operand = b.present(operand)
    if isinstance(operand, Value) and is_generator(operand.type):
        return _stepping(b, b.hold(operand))
    if method := members.special_method(operand, "__iter__"):
        result = b.apply(method)
        if members.special_method(result, "__next__"):
            result = b.call(iterators.until_stopped, result)
        return as_iterator(b, result)
    items = b.hold(as_sequence(b, operand))
    item = inference.peek(items.type.contents) if isinstance(items.type, ListType) else types.STR
    return counted("items", item or types.NEVER, items)


def is_generator(type: Type) -> bool:
    return isinstance(type, CallableType) and type.is_generator


def step(b: Builder, generator: Value) -> Value:
    """A tuple of its next item, or None."""
    return b.hold(conversions.as_value(b, dispatch.by_function(b, generator, b.apply)))


def item_in(stepped: Operand) -> Value:
    if is_none(stepped):
        raise NoValue
    return make.unpack(make.content(cast(Value, stepped)))[0]


def _stepping(b: Builder, source: Value) -> Iterator:
    def run(produce: Callable[[Value], None]) -> None:
        finished = tree.Label("finished")
        with b.block(finished):
            with b.path() as body:
                stepped = step(b, source)
                with b.when(make.negate(make.has_value(stepped))):
                    b.leave(finished)
                produce(item_in(stepped))
            b.emit(tree.While(make.TRUE, tuple(body), span=b.span))

    return generator(b, run)


def as_counted(b: Builder, operand: Operand) -> Iterator:
    """Anything else is read, in the next pass, by the library's slower version of the built-in."""
    if not (result := as_iterator(b, operand)).type.is_counted:
        refused = Refused("a generator cannot be used here", "wrap it in list(...)")
        b.reconsider(("stored", b.node), refused)
    return result


def counted(operator: Operator, item: Type, *operands: Value) -> Iterator:
    return Iterator(make.operation(operator, types.IteratorType(item, True), *operands))


def _as_range(operand: Known) -> range | None:
    """A tuple such as (-1, 0, 1) is cheaper to count through than to store."""
    items = operand.constant
    if isinstance(items, range):
        return items
    if type(items) is tuple and all(type(item) is int and abs(item) < 9999 for item in items):
        gaps = {later - earlier for earlier, later in pairwise(items)}
        if len(gaps) == 1 and (gap := gaps.pop()):
            return range(items[0], items[-1] + gap, gap)
    return None


def over_range(b: Builder, *bounds: Operand) -> Iterator:
    numbers = [b.hold(conversions.as_int(b, each)) for each in bounds]
    if make.number_in(numbers[-1]) == 0:
        raise Refused("the step of a range cannot be 0")
    return _checked(b, counted("range", types.INT, *numbers))


def _checked(b: Builder, items: Iterator) -> Iterator:
    """For one that does arithmetic of its own."""
    assert isinstance(items.source, tree.Operation)
    return replace(items, source=replace(items.source, is_checked=b.is_checked))


def backwards(b: Builder, forwards: Iterator) -> Iterator:
    result = counted("reversed", forwards.type.item, forwards.source)
    is_range = make.operator_of(forwards.source) == "range"
    return result if is_range else Iterator(b.perform(result.source, "reversed"))


def zipped(b: Builder, iterators: Sequence[Iterator], strict: Value = make.FALSE) -> Iterator:
    first, *others = sources = [each.source for each in iterators]
    row = _row([each.type.item for each in iterators])
    result = counted("zip", row, strict, *sources)
    if strict is make.FALSE:
        return result
    is_even = make.all_of(make.compare("==", make.length(first), make.length(it)) for it in others)
    b.require(
        make.either(make.negate(strict), is_even),
        "BAD LENGTH",
        ValueError,
        "zip() arguments differ in length",
    )
    return Iterator(b.perform(result.source, "zip"))


def _row(items: Sequence[Type]) -> Type:
    return types.NEVER if types.NEVER in items else TupleType(tuple(items))


def numbered(b: Builder, source: Operand, start: Value) -> Iterator:
    """`enumerate(source, start)`"""
    plain = as_iterator(b, source)
    type = replace(plain.type, item=_row([types.INT, plain.type.item]))
    counting = Iterator(make.operation("enumerate", type, plain.source, start))
    return counting if make.number_in(start) in (0, 1) else _checked(b, counting)


def each(b: Builder, operand: Operand, consume: Callable[[Value], None]) -> None:
    """Emit a loop, with whatever `consume` emits as its body."""
    iterator = as_iterator(b, operand)
    is_counter = make.operator_of(iterator.source) == "range"
    variable = tree.Variable("item", iterator.type.item, is_fixed=is_counter)
    b.effects += 1
    with b.path() as body:
        if variable.type == types.NEVER:
            b.has_dead_code = True
        else:
            consume(make.read(variable))
    b.emit(tree.For(variable, iterator.source, tuple(body), span=b.span))


def generator(b: Builder, run: Callable[[Callable[[Value], None]], None]) -> Iterator:
    """`run` emits the loops, and calls its argument, once, for the value to yield."""
    yielded: list[Value] = []

    def produce(item: Value) -> None:
        yielded.append(item)
        b.emit(tree.Yield(item, span=b.span))

    with b.path() as body:
        run(produce)
    item = yielded[0].type if yielded else types.NEVER
    return Iterator(tree.Generator(types.IteratorType(item, False), tuple(body)))


def mapped(
    b: Builder,
    source: Operand,
    change: Callable[[Value], Value],
    keeps: Callable[[Value], Value] = lambda _: make.TRUE,
) -> Iterator:
    def consume(produce: Callable[[Value], None], item: Value) -> None:
        changed = change(item)
        with b.when(keeps(changed)):
            produce(changed)

    iterator = as_iterator(b, source)
    result = generator(b, lambda produce: each(b, iterator, partial(consume, produce)))
    match result.source:
        case tree.Generator(_, [tree.For(item, _, [tree.Yield(tree.Read(_, same))])]):
            return iterator if same is item else result
    return result
