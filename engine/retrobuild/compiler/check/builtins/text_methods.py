"""The methods of strings. Most are simply calls of `library.text`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from retrobuild.compiler import ir
from retrobuild.compiler.check.builtins import formatting, templates
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import NOTHING, Known, Operand, is_none, is_text
from retrobuild.compiler.check.operations import conversions, iteration, reductions, strings
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.library import text as library
from retrobuild.compiler.tree import make

Search = Callable[[Builder, Operand, Operand], Operand]
_SPACE, _ALL = Known(" "), Known(-1)


def _join(b: Builder, separator: Operand, items: Operand, /) -> Operand:
    return formatting.joined(b, separator, items, lambda item: item)


def _justify(align: str) -> Callable[..., Operand]:
    def compiler(b: Builder, text: Operand, width: Operand, fill: Operand = _SPACE, /) -> Operand:
        if isinstance(fill, Known) and isinstance(fill.constant, str) and len(fill.constant) == 1:
            return formatting.pad(b, text, conversions.as_int(b, width), fill.constant, align)
        return b.call(library.ljust if align == "<" else library.rjust, text, width, fill)

    return compiler


def _split(b: Builder, text: Operand, sep: Operand = NOTHING, maxsplit: Operand = _ALL) -> Operand:
    if is_none(sep):
        return b.call(library.words, text, maxsplit)
    return b.call(library.split, text, sep, maxsplit)


def _translate(b: Builder, text: Operand, table: Operand, /) -> Operand:
    if isinstance(table, Known) and type(table.constant) is dict:
        changes = {
            chr(old): chr(new) if isinstance(new, int) else new or ""
            for old, new in table.constant.items()
            if isinstance(old, int) and isinstance(new, int | str | None)
        }
        if len(changes) == len(table.constant) and all(len(new) < 2 for new in changes.values()):
            before = "".join(sorted(changes, key=lambda old: not changes[old]))
            after = "".join(changes.values())
            return b.call(library.translate, text, Known(before), Known(after))
    raise Refused(
        "translate needs a constant table of single characters", "make it with str.maketrans"
    )


# Searches


def _find(b: Builder, text: Operand, part: Operand) -> Operand:
    return strings.find(conversions.as_text(b, text), conversions.as_text(b, part))


def _call(function: Callable[..., object], b: Builder, *operands: Operand) -> Operand:
    return b.call(function, *operands)


def _at_an_end(
    test: Callable[[str, str], bool], b: Builder, text: Operand, part: Operand
) -> Operand:
    if is_text(part := b.present(part)):
        return b.call(test, text, part)
    text = b.keep(text)
    answers = iteration.mapped(
        b, part, lambda each: conversions.as_value(b, b.call(test, text, each))
    )
    return reductions.test(b, "any", answers)


def _limited(search: Search, nothing: int, must_find: bool = False) -> Callable[..., Operand]:
    """The search, with an optional start and end. `nothing` is -1 if it gives a position."""

    def between(b: Builder, text: Operand, part: Operand, start: Operand, end: Operand) -> Operand:
        part = b.keep(part)
        start = Known(0) if is_none(start) else start
        end = Known(ir.LENGTH.high) if is_none(end) else end
        window = conversions.as_value(b, b.call(library.window, text, start, end))
        inside, first = make.unpack(b.keep(window))

        def answer() -> Operand:
            result = search(b, inside, part)
            return b.call(library.shifted, result, first) if nothing < 0 else result

        is_open = make.compare(">=", first, make.ZERO)
        return conversions.choose(b, is_open, answer, lambda: Known(nothing))

    def compiler(
        b: Builder,
        text: Operand,
        part: Operand,
        start: Operand = NOTHING,
        end: Operand = NOTHING,
        /,
    ) -> Operand:
        is_whole = is_none(start) and is_none(end)
        result = search(b, text, part) if is_whole else between(b, text, part, start, end)
        return b.call(library.found, result) if must_find else result

    return compiler


_IN_THE_LIBRARY = """
    capitalize casefold center expandtabs isalnum isalpha isascii isdecimal isdigit islower
    isnumeric isprintable isspace istitle isupper lower lstrip partition removeprefix
    removesuffix replace rpartition rsplit rstrip splitlines strip swapcase title upper zfill
"""
METHODS: dict[str, Callable[..., Any]] = {
    **{name: getattr(library, name) for name in _IN_THE_LIBRARY.split()},
    "__mod__": templates.percent,
    "count": _limited(partial(_call, library.count), 0),
    "endswith": _limited(partial(_at_an_end, library.endswith), False),
    "find": _limited(_find, -1),
    "index": _limited(_find, -1, must_find=True),
    "join": _join,
    "ljust": _justify("<"),
    "rfind": _limited(partial(_call, library.rfind), -1),
    "rindex": _limited(partial(_call, library.rfind), -1, must_find=True),
    "rjust": _justify(">"),
    "split": _split,
    "startswith": _limited(partial(_at_an_end, library.startswith), False),
    "translate": _translate,
}
