"""`template % values` and `template.format(...)`. A constant template is read during the build."""

import itertools
import re
import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from retrobuild.compiler.check.builtins import formatting
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Known, Operand, Value, is_text
from retrobuild.compiler.check.operations import attributes, conversions, subscripts
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.library import templates as at_run_time
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import ListType, TupleType

_PERCENT = re.compile(
    r"(?P<text>[^%]+)|%(?P<flags>[-+ 0]*)(?P<width>\*|\d*)(?P<precision>\.\d*)?(?P<kind>.?)", re.S
)
_FIELD_STEP = re.compile(r"\.(\w+)|\[([^]]+)]")


def percent(b: Builder, template: Operand, given: Operand) -> Operand:
    items = [b.keep(item) for item in _percent_items(b, given)]
    if not isinstance(template, Known):
        are_numbers = [Known(type == types.INT) for type in map(partial(_widest, b), items)]
        kinds = conversions.new_list(b, are_numbers, types.list_of(types.BOOL, "tuple"))
        return b.call(at_run_time.percent, b.keep(template), _texts(b, items), kinds)
    remaining = iter(items)

    def take() -> Operand:
        if (item := next(remaining, None)) is None:
            raise _fails("not enough arguments for format string")
        return item

    parts = _PERCENT.finditer(template.constant)
    pieces = b.in_order(partial(_percent_piece, b, part, take) for part in parts)
    if next(remaining, None):
        raise _fails("not all arguments converted during string formatting")
    return formatting.concatenate(b, pieces)


def _percent_items(b: Builder, given: Operand) -> Sequence[Operand]:
    if isinstance(given, Known) and isinstance(given.constant, tuple):
        places = map(Known, range(len(given.constant)))
        return [subscripts.read(b, subscripts.Subscript(given, (place,))) for place in places]
    if isinstance(given, Value) and isinstance(given.type, TupleType):
        return make.unpack(given)
    type = types.without_none(conversions.type_of(b, given))
    if isinstance(type, TupleType) or isinstance(type, ListType) and type.kind != "list":
        raise Refused("% needs to know how many values there are", "write them out in (...)")
    return [given]


def _percent_piece(b: Builder, part: re.Match[str], take: Callable[[], Operand]) -> Operand:
    if part["text"] or part[0] == "%%":
        return Known(part["text"] or "%")
    flags, kind, spec, width = part["flags"], part["kind"], part["width"], None
    if not kind or kind not in "sreEfFgG" + "cdiuxXo" * (part["precision"] is None):
        raise Refused(f"the format {part[0]!r} is not supported", "use an f-string")
    if spec == "*":
        spec, width = formatting.COMPUTED, b.hold(conversions.as_int(b, take()))
        b.require(make.compare(">=", width, make.ZERO), "BAD WIDTH")
    item, align = take(), "<" if "-" in flags else ">"
    precision = f".{part['precision'][1:] or 0}" if part["precision"] else ""
    if kind in "src":
        if kind == "c" and not is_text(item):
            item = b.apply(Known(chr), [item])
        text = formatting.show(b, item, as_repr=kind == "r")
        return formatting.formatted(b, text, f"{align}{spec}{precision}", width)
    if not types.is_numeric(types.without_none(conversions.type_of(b, item))):
        raise _fails(f"%{kind} format: a number is required")
    item = conversions.as_int(b, item) if kind in "xXo" and isinstance(item, Value) else item
    number = b.apply(Known(float if kind in "eEfFgG" else int), [item])
    sign = "+" if "+" in flags else " " if " " in flags else ""
    layout = f"{sign}0" if "0" in flags and align == ">" else f"{align}{sign}"
    return formatting.formatted(
        b, number, f"{layout}{spec}{precision}{'d' if kind in 'iu' else kind}", width
    )


def _widest(b: Builder, item: Operand) -> types.Type:
    type = conversions.type_of(b, item)
    return types.INT if isinstance(type, types.IntType) else type


def _texts(b: Builder, items: Sequence[Operand]) -> Value:
    shown = b.in_order(partial(formatting.show, b, item) for item in items)
    return conversions.new_list(b, shown, types.list_of(types.STR, "tuple"))


def _fails(why: str) -> Refused:
    return Refused(f"this always fails: {why}", "give one value for each field of the template")


def format(
    b: Builder,
    template: Operand,
    given: Sequence[tuple[bool, Operand]],
    named: Mapping[str, Operand],
) -> Operand:
    """A starred list may come last, since the template says how many of its items are needed."""
    items: list[Operand] = []
    rest = None
    for count, (is_starred, operand) in enumerate(given, 1):
        if not is_starred:
            items.append(operand)
        elif isinstance(conversions.type_of(b, operand), TupleType):
            items += make.unpack(conversions.as_value(b, operand))
        elif count == len(given) and isinstance(template, Known):
            rest = operand
        else:
            raise Refused("* needs a tuple of fixed length here", "pass each item by itself")
    if isinstance(template, Known):
        return _Fields(b, items, rest, named).filled(template.constant)
    names = _texts(b, [Known(str(name)) for name in (*range(len(items)), *named)])
    texts = _texts(b, [*items, *named.values()])
    return b.call(at_run_time.format, template, names, texts)


class _Fields:
    def __init__(
        self,
        b: Builder,
        items: Sequence[Operand],
        rest: Operand | None,
        named: Mapping[str, Operand],
    ) -> None:
        self._b, self._items, self._rest, self._named = b, items, rest, named
        self._automatic = itertools.count()
        self._numbering: set[bool] = set()

    def filled(self, template: str) -> Operand:
        return formatting.concatenate(self._b, self._b.in_order(self._steps(template)))

    def _steps(self, template: str) -> Iterator[Callable[[], Operand]]:
        for text, name, spec, conversion in _parse(template):
            yield partial(Known, text)
            if name is not None:
                yield partial(self._field, name, spec or "", conversion)

    def _field(self, name: str, spec: str, conversion: str | None) -> Operand:
        if conversion not in (None, "s", "r", "a"):
            raise _fails(f"unknown conversion specifier {conversion}")
        operand, pieces = self._look_up(name), list[Operand]()
        for text, inner, inner_spec, inner_conversion in _parse(spec):
            if inner_spec or inner_conversion:
                raise Refused(f"the format {spec!r} is not supported", "use a plain {width}")
            pieces += [Known(text), *([] if inner is None else [self._look_up(inner)])]
        return formatting.converted(self._b, operand, conversion, pieces)

    def _look_up(self, name: str) -> Operand:
        b, (first, *_) = self._b, re.split(r"[.[]", name)
        operand = self._argument(first)
        if _FIELD_STEP.sub("", name) != first:
            raise _fails(f"cannot read the field {{{name}}}")
        for attribute, key in _FIELD_STEP.findall(name):
            operand = b.present(operand)
            if attribute:
                operand = attributes.read(b, operand, attribute)
            else:
                index = Known(int(key) if key.isdecimal() else key)
                operand = subscripts.read(b, subscripts.Subscript(operand, (index,)))
        return operand

    def _argument(self, name: str) -> Operand:
        if name and not name.isdecimal():
            if name not in self._named:
                raise _fails(f"there is no argument {name}")
            return self._named[name]
        self._numbering.add(bool(name))
        if len(self._numbering) > 1:
            raise _fails("some fields are numbered, and some are not")
        place = int(name) if name else next(self._automatic)
        if place < len(self._items):
            return self._items[place]
        if self._rest is None:
            raise _fails(f"there is no argument for field {place}")
        b, index = self._b, place - len(self._items)
        length = conversions.as_int(b, b.apply(Known(len), [self._rest]))
        b.require(make.compare(">", length, make.number(index)), "BAD INDEX", IndexError)
        return subscripts.read(b, subscripts.Subscript(self._rest, (Known(index),)))


def _parse(template: str) -> list[tuple[str, str | None, str | None, str | None]]:
    try:
        return list(string.Formatter().parse(template))
    except ValueError as error:
        raise _fails(str(error)) from None
