"""Python's built-in functions. `_COMPILERS`, at the end, says which function checks each."""

import ast
import dataclasses
import functools
import typing
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any, Literal

from retrobuild.api.chance import randint
from retrobuild.compiler import ir, tree
from retrobuild.compiler.check.builtins import (
    constructors,
    formatting,
    internal,
    reflection,
    sorting,
    system,
)
from retrobuild.compiler.check.core import unification
from retrobuild.compiler.check.core.arguments import bind, signature_of
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    NOTHING,
    Iterator,
    Known,
    Operand,
    Partial,
    Value,
    all_plain,
    is_text,
)
from retrobuild.compiler.check.definitions import purity
from retrobuild.compiler.check.operations import (
    arithmetic,
    comparisons,
    constants,
    conversions,
    dispatch,
    iteration,
    members,
    records,
    reductions,
    sequences,
    strings,
)
from retrobuild.compiler.check.refusals import Refused, no_files, no_floats
from retrobuild.compiler.library import iterators, prelude
from retrobuild.compiler.library.alphabet import MADE_BY_CHR, PRINTABLE_ASCII
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import ListType, TupleType, Type

_ZERO, _ONE, _EMPTY = Known(0), Known(1), Known("")
_CODE_POINT = types.IntType("a code point", ir.LENGTH)


def _is_width(function: object) -> bool:
    """`i32(n)` and the like, which widen an int or promise that it is narrow."""
    return typing.get_origin(function) is typing.Annotated and typing.get_args(function)[0] is int


def _width(b: Builder, function: object) -> Type:
    return b.unit.annotations.resolve(function, {}) or types.INT


def is_builtin(function: object) -> bool:
    return id(function) in _IDENTITIES or _is_width(function)


def requirements(function: object) -> Mapping[int | str, Type]:
    """The arguments that must fit a type, which the host then checks."""
    if function is randint:
        return dict.fromkeys((0, 1, "low", "high"), types.INT)
    return {0: _CODE_POINT} if function is chr else {}


def hints(b: Builder, function: object, expected: Type | None) -> Mapping[int | str, Type]:
    if _is_width(function):
        return {0: _width(b, function)}
    is_arithmetic = any(function is each for each in (sum, min, max, abs, divmod))
    is_collection = any(function is each for each in (list, tuple, sorted))
    if is_arithmetic and types.is_wide(expected):
        return {0: types.I32, 1: types.I32}
    return {0: expected} if is_collection and isinstance(expected, ListType) else {}


def unknown(function: Any) -> Refused:
    name = getattr(function, "__name__", repr(function))
    if any(function is each for each in (float, complex, round)):
        return no_floats()
    if function is bytearray:
        return Refused("bytearray is not supported", "use a list[u8], with u8 from retrobuild")
    if function is open:
        return no_files("open")
    if getattr(function, "__module__", None) == "builtins":
        return Refused(
            f"the built-in {name} is not supported", "docs/language.md lists those that are"
        )
    if hasattr(function, "__wrapped__"):
        return Refused(f"the decorator on {name} is not supported", "remove it")
    return Refused(
        f"{name} is from another library, which cannot be compiled",
        "keep its result in a constant at module level, or write the function yourself",
    )


def call(
    b: Builder,
    function: Any,
    operands: Sequence[Operand],
    keywords: Mapping[str, Operand],
    expected: Type | None,
) -> Operand:
    if _is_width(function) and len(operands) == 1 and not keywords:
        return conversions.coerce(b, _int(b, None, operands[0]), _width(b, function))
    if function in _FOLDED and all_plain(*operands, *keywords.values()):
        with suppress(Refused) if b.catches() else nullcontext():
            return constants.fold(function, *operands, **keywords)
    compiler = _COMPILERS.get(function, _int)
    bind(function.__name__, signature_of(compiler), operands, keywords)
    return compiler(b, None if expected == types.NEVER else expected, *operands, **keywords)


# Numbers


def _abs(b: Builder, expected: Type | None, number: Operand, /) -> Operand:
    type = arithmetic.width(b, expected, number)
    b.promise(type.bounds)
    return make.operation("abs", type, conversions.as_number(b, number, type))


def _divmod(b: Builder, expected: Type | None, number: Operand, divisor: Operand, /) -> Operand:
    number, divisor = b.keep(number), b.keep(divisor)
    with b.watching(0):
        quotient = arithmetic.on_numbers(b, "//", number, divisor, None)
    return make.pack([quotient, arithmetic.on_numbers(b, "%", number, divisor, None)])


def _pow(
    b: Builder,
    expected: Type | None,
    base: Operand,
    exponent: Operand,
    mod: Operand | None = None,
    /,
) -> Operand:
    if mod is None:
        return arithmetic.binary(b, ast.Pow(), base, exponent, expected)
    if types.is_wide(conversions.type_of(b, mod)):
        raise Refused("this modulus may be too large to square", "keep it in an int")
    return b.call(prelude.modular_power, base, exponent, mod)


def _int(
    b: Builder, expected: Type | None, value: Operand = _ZERO, /, base: Operand | None = None
) -> Operand:
    value = b.present(value)
    if base:
        b.promise(ir.I16)
        return b.call(prelude.parse_in_base, value, base)
    if is_text(value):
        b.promise(ir.I16)
        return b.call(prelude.parse_int, value)
    number = conversions.as_number(b, value, types.I32)
    if isinstance(value, Known):
        return Known(int(value.constant), value.type if types.is_wide(value.type) else None)
    return make.operation("int", number.type, number)


def _randint(b: Builder, expected: Type | None, low: Operand, high: Operand) -> Operand:
    """No analysis can see into a machine's generator, so the result's range is stated here."""
    ends = [conversions.coerce(b, each, types.INT) for each in (low, high)]
    if make.bounds(ends[0]).low > make.bounds(ends[1]).high:
        raise Refused("this always fails: the low end is above the high end", "swap them")
    drawn = conversions.as_int(b, b.call(randint, *ends))
    return b.perform(make.operation("between", types.INT, drawn, *ends), "drawn")


def _bool(b: Builder, expected: Type | None, value: Operand = _ZERO, /) -> Operand:
    return dispatch.truth(b, value)


def _extreme(operator: Literal["min", "max"]) -> Callable[..., Operand]:
    def compiler(
        b: Builder,
        expected: Type | None,
        first: Operand,
        /,
        *others: Operand,
        key: Operand = NOTHING,
        default: Operand | None = None,
    ) -> Operand:
        ranking = sorting.key_function(b, key)
        items = [b.present(each) for each in (first, *others)]
        if (
            not others
            and isinstance(first, Value)
            and isinstance(first.type, TupleType)
            and first.type.items
        ):
            items = [*make.unpack(first)]
        elif not others:
            return comparisons.extreme(b, operator, first, ranking, default)
        type = unification.common_type_of([conversions.type_of(b, item) for item in items])
        if ranking or not types.is_number(type):
            row = conversions.new_list(b, items, types.list_of(type, "tuple"))
            return comparisons.extreme(b, operator, row, ranking, None)
        type = types.I32 if types.is_wide(expected) and type == types.INT else type
        best, *rest = (conversions.coerce(b, item, type) for item in items)
        for other in rest:
            best = make.arithmetic(operator, best, other, type)
        return best

    return compiler


def _sum(b: Builder, expected: Type | None, items: Operand, /, start: Operand = _ZERO) -> Operand:
    start = b.keep(start)
    if isinstance(conversions.type_of(b, start), ListType):
        raise Refused("sum adds only numbers", "use [item for row in rows for item in row]")
    type = arithmetic.width(b, expected, start)
    if start is _ZERO:
        total = reductions.total(b, items, type)
        b.promise(make.bounds(total))
        return total
    items = iteration.as_iterator(b, items)
    type = types.I32 if types.is_wide(items.type.item) else type
    total = reductions.total(b, items, types.I32)
    b.promise(type.bounds)
    result = make.arithmetic("+", conversions.as_number(b, start, type), total, type)
    # With nothing to add, the start itself is the result, even if it is a bool.
    return b.unit.upcasts.stands_for(result, conversions.coerce(b, start, type))


# Strings


def _str(b: Builder, expected: Type | None, value: Operand = _EMPTY, /) -> Operand:
    return formatting.show(b, value)


def _repr(b: Builder, expected: Type | None, value: Operand, /) -> Operand:
    return formatting.show(b, value, as_repr=True)


def _format(
    b: Builder, expected: Type | None, value: Operand, spec: Operand = _EMPTY, /
) -> Operand:
    if not (isinstance(spec, Known) and isinstance(spec.constant, str)):
        raise Refused("the format must be a constant", "use an f-string")
    return formatting.formatted(b, value, spec.constant, None)


def _in_base(kind: str) -> Callable[..., Operand]:
    def compiler(b: Builder, expected: Type | None, number: Operand, /) -> Operand:
        number = b.keep(conversions.as_number(b, number, types.I32))
        figures = formatting.unsigned(b, number, kind)
        is_negative = make.compare("<", number, make.ZERO)
        start = conversions.choose(b, is_negative, lambda: Known("-0"), lambda: Known("0"))
        return formatting.concatenate(b, [start, Known(kind), figures])

    return compiler


def _ord(b: Builder, expected: Type | None, character: Operand, /) -> Operand:
    text = conversions.as_text(b, character)
    if b.modules.is_own(b.scope.file) and not strings.is_character(text):
        text = b.share(text)
        b.require(make.compare("==", make.length(text), make.ONE), "BAD LENGTH", TypeError)
    return strings.code(text)


def _chr(b: Builder, expected: Type | None, code: Operand, /) -> Operand:
    number = conversions.as_int(b, code)
    if not b.in_library:
        whole = make.unconverted(number)
        is_sum = isinstance(whole, tree.Operation) and whole.operator == "+"
        terms = whole.operands if isinstance(whole, tree.Operation) and is_sum else (whole,)
        is_wide = any((make.number_in(term) or 0) > 127 for term in terms)
        b.unit.typed.update(MADE_BY_CHR, b.modules.target.typed if is_wide else "")
    return make.operation("chr", types.STR, number)


def _input(b: Builder, expected: Type | None, prompt: Operand = _EMPTY, /) -> Operand:
    b.unit.typed.update(PRINTABLE_ASCII, b.modules.target.typed)
    return b.call(b.modules.runtime("input_line"), formatting.show(b, prompt))


# Sequences


def _len(b: Builder, expected: Type | None, items: Operand, /) -> Operand:
    items = b.present(items)
    if method := members.special_method(items, "__len__"):
        return _int(b, None, b.apply(method))
    match items:
        case Known():
            purity.require(b.modules, items.constant, "__len__")
            return constants.fold(len, items)
        case Value(types.TupleType(parts)):
            return Known(len(parts))
        case Value():
            return make.length(iteration.as_sequence(b, items))
    if not (isinstance(items, Iterator) and items.type.is_counted):
        return _len(b, None, conversions.as_value(b, items))
    b.promise(ir.I16)
    return make.length(items.source)


def _range(
    b: Builder,
    expected: Type | None,
    start: Operand,
    stop: Operand | None = None,
    step: Operand = _ONE,
    /,
) -> Operand:
    return iteration.over_range(b, *((start, stop) if stop else (_ZERO, start)), step)


def _enumerate(
    b: Builder, expected: Type | None, iterable: Operand, start: Operand = _ZERO
) -> Operand:
    if start is not _ZERO or not isinstance(iterable, Value | Known):
        with b.watching(None, 0):
            b.promise(ir.I16)
    return iteration.numbered(b, iterable, b.hold(conversions.as_int(b, start)))


def _map(
    b: Builder, expected: Type | None, function: Operand, items: Operand, /, *others: Operand
) -> Operand:
    if not others:
        return iteration.mapped(b, items, sorting.applier(b, function))
    function = b.keep(function)

    def applied(row: Value) -> Value:
        return conversions.as_value(b, b.apply(function, make.unpack(b.keep(row))))

    return iteration.mapped(b, _zip(b, None, items, *others), applied)


def _filter(b: Builder, expected: Type | None, test: Operand, items: Operand, /) -> Operand:
    judge = sorting.key_function(b, test) or (lambda item: item)
    return iteration.mapped(b, items, b.keep, lambda item: dispatch.truth(b, judge(item)))


def _zip(
    b: Builder, expected: Type | None, first: Operand, /, *others: Operand, strict: Operand = _ZERO
) -> Operand:
    iterators = [iteration.as_counted(b, each) for each in (first, *others)]
    return iteration.zipped(b, iterators, b.hold(dispatch.truth(b, strict)))


def _reversed(b: Builder, expected: Type | None, items: Operand, /) -> Operand:
    if method := members.special_method(items, "__reversed__"):
        return b.apply(method)
    return iteration.backwards(b, iteration.as_counted(b, items))


def _collector(kind: types.ListKind) -> Callable[..., Value]:
    def compiler(b: Builder, expected: Type | None, items: Operand | None = None, /) -> Value:
        type = sequences.new_type(b, expected, kind)
        return reductions.collect(b, items, type) if items else conversions.new_list(b, [], type)

    return compiler


def _sorted(
    b: Builder,
    expected: Type | None,
    items: Operand,
    /,
    *,
    key: Operand = NOTHING,
    reverse: Operand = _ZERO,
) -> Operand:
    reverse = b.keep(reverse)
    copy = _collector("list")(b, expected, items)
    sorting.sort_new(b, copy, key, reverse)
    return copy


def _test(operator: Literal["any", "all"]) -> Callable[..., Operand]:
    def compiler(b: Builder, expected: Type | None, items: Operand, /) -> Operand:
        return reductions.test(b, operator, items)

    return compiler


def _next(
    b: Builder, expected: Type | None, items: Operand, default: Operand | None = None, /
) -> Operand:
    if method := members.special_method(items, "__next__"):
        return b.call(iterators.next_or, items, default) if default else b.apply(method)
    is_stored = isinstance(items, Value) and iteration.is_generator(items.type)
    if not (is_stored or isinstance(items, Iterator)):
        raise Refused("next takes an iterator", "wrap it in iter(...), or index the list")
    return reductions.first(b, iteration.as_iterator(b, items), default)


def _iter(b: Builder, expected: Type | None, items: Operand, /) -> Operand:
    if method := members.special_method(items, "__iter__"):
        items = b.apply(method)
        if members.special_method(items, "__next__"):
            items = b.call(iterators.until_stopped, items)
    is_ready = isinstance(items, Value) and iteration.is_generator(items.type)
    if isinstance(items, Iterator):
        return replace(items, origin=items.origin or b.node)
    return items if is_ready else b.call(iterators.each_of, iteration.as_sequence(b, items))


def _replace(b: Builder, expected: Type | None, record: Operand, /, **changes: Operand) -> Operand:
    return records.replaced(b, record, changes)


def _partial(
    b: Builder, expected: Type | None, function: Operand, /, *given: Operand, **named: Operand
) -> Operand:
    return Partial(function, (*given, *named.values()), tuple(named))


_COMPILERS: dict[Any, Callable[..., Operand]] = {
    abs: _abs,
    all: _test("all"),
    any: _test("any"),
    bin: _in_base("b"),
    bool: _bool,
    chr: _chr,
    divmod: _divmod,
    enumerate: _enumerate,
    filter: _filter,
    format: _format,
    hex: _in_base("x"),
    input: _input,
    int: _int,
    iter: _iter,
    len: _len,
    list: _collector("list"),
    map: _map,
    max: _extreme("max"),
    min: _extreme("min"),
    next: _next,
    oct: _in_base("o"),
    ord: _ord,
    pow: _pow,
    randint: _randint,
    range: _range,
    repr: _repr,
    reversed: _reversed,
    sorted: _sorted,
    str: _str,
    sum: _sum,
    tuple: _collector("tuple"),
    zip: _zip,
    dataclasses.replace: _replace,
    functools.partial: _partial,
    **system.COMPILERS,
    **reflection.COMPILERS,
    **internal.COMPILERS,
    **constructors.COMPILERS,
}
_IDENTITIES = set(map(id, _COMPILERS))
_FOLDED = (abs, bool, chr, divmod, int, len, max, min, ord, range, str)
