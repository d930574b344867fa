"""Choosing code by what a value turns out to be: an object's class, or which function it is."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from types import FunctionType

from retrobuild.compiler import tree
from retrobuild.compiler.check.core import callables
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Known, Operand, Partial, Value
from retrobuild.compiler.check.definitions import classes, purity
from retrobuild.compiler.check.operations import conversions, floats, members
from retrobuild.compiler.check.refusals import NoValue
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import ContainerType, ListType, RecordType, TupleType, Type

Case = tuple[Value, Callable[[], Operand]]


def first_of(b: Builder, cases: Sequence[Case], expected: Type | None = None) -> Operand:
    """The first case whose condition holds. The last is taken on trust."""
    if not cases:
        raise NoValue
    (condition, then), *rest = cases
    if not rest:
        return then()
    return conversions.choose(b, condition, then, partial(first_of, b, rest, expected), expected)


def is_among(record: Value, classes: Sequence[type]) -> Value:
    possible = members.classes_of(record.type)
    matching = tuple(cls for cls in possible if cls in classes)
    if len(matching) in (0, len(possible)):
        return make.truth(matching)
    return tree.IsInstance(types.BOOL, record, matching)


def by_class(
    b: Builder,
    value: Value,
    key: Callable[[type], Hashable],
    then: Callable[[Value, type], Operand],
    expected: Type | None = None,
) -> Operand:
    """Classes that have the same key share a case, which is told one of them."""
    groups: dict[Hashable, list[type]] = defaultdict(list)
    for cls in members.classes_of(value.type):
        groups[key(cls)].append(cls)
    held = b.hold(value) if len(groups) > 1 else value
    cases = [(is_among(held, group), partial(then, held, group[0])) for group in groups.values()]
    return first_of(b, cases, expected)


def by_function(
    b: Builder, value: Value, then: Callable[[Operand], Operand], expected: Type | None = None
) -> Operand:
    cases = [(test, partial(then, it)) for test, it in callables.cases(b, b.hold(value))]
    return first_of(b, cases, expected)


def bound(value: Value, cls: type, name: str, after: type | None = None) -> Partial:
    """A method of this class. `self` is of the class that defines it, to make one copy serve."""
    function = classes.look_up(cls, name, after)
    if isinstance(value.type, RecordType):
        # Classes that are not related may still have the very same function.
        bases = (base for it in (cls, *members.classes_of(value.type)) for base in it.__mro__)
        definers = {base: None for base in bases if vars(base).get(name) is function}
        value = make.convert(value, replace(value.type, bounds=tuple(definers)))
    return Partial(Known(function), (value,))


def truth(b: Builder, operand: Operand) -> Value:
    if isinstance(operand, Known):
        purity.require(b.modules, operand.constant, "__bool__", "__len__")
        return make.truth(operand.constant)
    value = conversions.as_value(b, operand)
    match value.type:
        case types.BoolType():
            return value if (settled := make.number_in(value)) is None else make.truth(settled)
        case types.StrType() | ListType():
            return make.compare("!=", make.length(value), make.ZERO)
        case types.OptionalType():
            return b.lazily(make.has_value(value), "and", lambda: truth(b, make.content(value)))
        case types.NoneType() | TupleType([]):
            return make.FALSE
        case type if types.is_number(type):
            return make.compare("!=", value, make.ZERO)
        case type if types.is_real(type):
            return floats.compare(b, "!=", value, Known(0))
        case RecordType() | ContainerType():
            return truth(b, by_class(b, value, _truth_method, partial(_truth_of_object, b)))
    return make.TRUE


def _truth_method(cls: type) -> FunctionType | None:
    return members.written(cls, "__bool__") or members.written(cls, "__len__")


def _truth_of_object(b: Builder, value: Value, cls: type) -> Value:
    if not _truth_method(cls):
        return make.TRUE
    name = "__bool__" if members.written(cls, "__bool__") else "__len__"
    return truth(b, b.apply(bound(value, cls, name)))
