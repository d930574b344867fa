"""`item in container`"""

import operator
from collections.abc import Sequence
from functools import partial
from typing import cast

from retrobuild.compiler import tree
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    VIEWS,
    InnerDict,
    Iterator,
    Known,
    Operand,
    Value,
    all_plain,
    is_lazy,
    is_text,
)
from retrobuild.compiler.check.definitions import classes
from retrobuild.compiler.check.operations import (
    comparisons,
    constants,
    conversions,
    dispatch,
    iteration,
    keys,
    members,
    reductions,
    strings,
)
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import TupleType

# Up to this many constants are compared one by one; more go in a table.
_MOST_ALTERNATIVES = 4


def contains(b: Builder, container: Operand, wanted: Operand) -> Value:
    container = b.present(container)
    if isinstance(container, InnerDict):
        container, wanted = keys.flattened(b, container, wanted)
    if method := members.special_method(container, "__contains__"):
        return dispatch.truth(b, b.apply(method, [wanted]))
    if isinstance(container, Known):
        collection, container = container.constant, _searchable(b, container, wanted)
        if all_plain(container, wanted):
            return make.truth(constants.fold(operator.contains, container, wanted).constant)
        if isinstance(collection, range):
            container = iteration.as_iterator(b, container)
        elif isinstance(container.constant, tuple) and len(collection) <= _MOST_ALTERNATIVES:
            return _one_of(
                b, wanted, [constants.operand_for(b, it, None) for it in container.constant]
            )
    is_number = types.is_number(conversions.type_of(b, wanted))
    match container:
        case Iterator(tree.Operation(_, "range", [start, stop, step])) if is_number:
            if make.number_in(step) == 1:
                number = b.share(conversions.as_int(b, wanted))
                return make.both(make.compare(">=", number, start), make.compare("<", number, stop))
        case Value(TupleType()):
            return _one_of(b, wanted, make.unpack(container))
    if is_text(container):
        place = strings.find(conversions.as_text(b, container), conversions.as_text(b, wanted))
        return make.compare(">=", place, make.ZERO)
    return reductions.test(b, "any", matches(b, container, wanted))


def _searchable(b: Builder, container: Known, wanted: Operand) -> Known:
    """A set, a dict or a view of one, as a tuple."""
    collection = container.constant
    if "__contains__" in classes.special_methods(type(collection)):
        name = type(collection).__name__
        raise Refused(f"{name}'s __contains__ is not supported", "use an ordinary function")
    if isinstance(collection, set | frozenset | dict):
        keys.check_keys(b, collection, wanted)
        collection = (
            collection if isinstance(collection, dict) else constants.in_fixed_order(collection)
        )
    elif type(collection) not in VIEWS:
        return container
    return cast(Known, constants.operand_for(b, tuple(collection), None))


def matches(b: Builder, container: Operand, wanted: Operand) -> Iterator:
    """Whether each item equals `wanted`."""
    sought = comparisons.side(b, wanted)
    runs_code = is_lazy(container) or members.has_method(sought.type, ["__eq__"])
    sought = b.hold(sought) if runs_code else b.share(sought)
    return iteration.mapped(b, container, lambda item: comparisons.equal(b, item, sought))


def _one_of(b: Builder, wanted: Operand, options: Sequence[Operand]) -> Value:
    sought = b.share(comparisons.side(b, wanted))
    return b.any_of(
        partial(comparisons.equal, b, sought, comparisons.side(b, it)) for it in options
    )
