"""`textwrap`. A line ends between chunks: words, the parts of hyphenated ones, and runs of spaces.

A chunk is only ever a pair of positions, since lists of strings are dear on a calculator.
"""

import string
import textwrap
from collections.abc import Iterator
from typing import Any

from retrobuild.api.directives import inline
from retrobuild.compiler.library.alphabet import held, holds, unusual
from retrobuild.compiler.library.text import translate

__all__ = ["dedent", "fill", "indent", "shorten", "wrap"]

# Releases of Python differ in these, and a game must match the one that verifies it.
_BREAKS_WITHOUT_ROOM = textwrap.wrap("a bcd", 2)[0] == "a "
_BLANKS = " \t" if textwrap.dedent("\r") else None

_BREAKS = "\t\n\v\f\r"
_OTHER, _HYPHEN, _PUNCTUATION, _DIGIT, _LETTER = range(5)


@inline
def wrap(
    text: str,
    width: int = 70,
    *,
    initial_indent: str = "",
    subsequent_indent: str = "",
    replace_whitespace: bool = True,
    break_long_words: bool = True,
    drop_whitespace: bool = True,
    break_on_hyphens: bool = True,
) -> list[str]:
    indents = initial_indent, subsequent_indent
    options = break_long_words, drop_whitespace, break_on_hyphens
    return _listed(_spaced(text, replace_whitespace), width, indents, options)


@inline
def fill(
    text: str,
    width: int = 70,
    *,
    initial_indent: str = "",
    subsequent_indent: str = "",
    replace_whitespace: bool = True,
    break_long_words: bool = True,
    drop_whitespace: bool = True,
    break_on_hyphens: bool = True,
) -> str:
    indents = initial_indent, subsequent_indent
    options = break_long_words, drop_whitespace, break_on_hyphens
    return _joined("\n", _spaced(text, replace_whitespace), width, indents, options)


def _listed(text: str, width: int, indents: Any, options: Any) -> list[str]:
    return list(_lines(text, width, indents, options))


def _joined(between: str, text: str, width: int, indents: Any, options: Any) -> str:
    return between.join(_lines(text, width, indents, options))


@inline
def _spaced(text: str, replaces: bool) -> str:
    tabless = text.expandtabs() if holds("\t") else text
    if replaces and held(_BREAKS):
        return translate(tabless, held(_BREAKS), " " * len(held(_BREAKS)))
    return tabless


def _lines(text: str, width: int, indents: Any, options: Any) -> Iterator[str]:
    """A line runs from `start` to `cut`. `last` starts its last chunk, and `end` ends the next."""
    assert width > 0, ("BAD WIDTH", ValueError, "invalid width (must be > 0)")
    breaks_words, drops_spaces, at_hyphens = options
    margin, is_first = indents[0], True
    cut, end = 0, _chunk_end(text, 0, at_hyphens)
    while cut < len(text):
        room = width - len(margin)
        assert room > 0, "BAD WIDTH"
        if drops_spaces and not is_first and text[cut:end].isspace():
            cut, end = end, _chunk_end(text, end, at_hyphens)
        start = last = cut
        while cut < end <= start + room or cut == start < end and not breaks_words:
            last, cut, end = cut, end, _chunk_end(text, end, at_hyphens)
        if breaks_words and end - cut > room and (_BREAKS_WITHOUT_ROOM or cut < start + room):
            last, cut = cut, cut + _piece(text[cut : start + room], at_hyphens)
        if not drops_spaces or last < cut and not text[last:cut].isspace():
            last = cut
        if start < last:
            yield margin + text[start:last]
            margin, is_first = indents[1], False


def _piece(head: str, at_hyphens: bool) -> int:
    """How much to take of a word that no line could hold, if there is room for this much."""
    size = len(head)
    while size and head[size - 1] != "-":
        size -= 1
    return size if at_hyphens and head[:size] != "-" * size else len(head)


def _chunk_end(text: str, start: int, at_hyphens: bool) -> int:
    spaces, place = " " + held(_BREAKS), start
    while place < len(text) and (text[place] in spaces) == (text[start] in spaces):
        if at_hyphens and text[place] == "-":
            if dashes := _dash_length(text, place):
                return place if place > start else place + dashes
            follows_word = place > start and _has_two_letters(text, place, -1)
            if follows_word and _has_two_letters(text, place, 1):
                return place + 1
        place += 1
    return place


def _dash_length(text: str, place: int) -> int:
    """Of two or more hyphens between words; 0 for any others."""
    size = 1
    while _kind(text, place + size) == _HYPHEN:
        size += 1
    is_between = _kind(text, place - 1) >= _PUNCTUATION and _kind(text, place + size) >= _DIGIT
    return size if size > 1 and is_between else 0


def _has_two_letters(text: str, hyphen: int, way: int) -> bool:
    """On one side of a hyphen. Another may stand between them."""
    second = hyphen + 2 * way
    if _kind(text, second) == _HYPHEN:
        second += way
    return _kind(text, hyphen + way) == _LETTER and _kind(text, second) == _LETTER


def _kind(text: str, place: int) -> int:
    if not 0 <= place < len(text):
        return _OTHER
    character = text[place]
    if character in string.digits + unusual("isdecimal"):
        return _DIGIT
    if character in string.ascii_letters + "_" + unusual("isalnum"):
        return _LETTER
    return _PUNCTUATION if character in "!\"'&.,?" else _HYPHEN if character == "-" else _OTHER


@inline
def shorten(text: str, width: int, *, placeholder: str = " [...]") -> str:
    return _shortened(" ".join(text.split()), width, placeholder)


def _shortened(text: str, width: int, placeholder: str) -> str:
    assert width > 0, ("BAD WIDTH", ValueError, "invalid width (must be > 0)")
    bare = placeholder.lstrip()
    assert len(bare) <= width, ("BAD WIDTH", ValueError, "placeholder too large for max width")
    if len(text) <= width:
        return text
    kept = cut = end = 0
    while end <= width:
        cut, end = end, _chunk_end(text, end, True)
        last = cut + _piece(text[cut:width], True) if end - cut > width else end
        if cut < last <= width - len(placeholder) and text[cut] != " ":
            kept = last
    return text[:kept] + placeholder if kept else bare


@inline
def dedent(text: str) -> str:
    lines = text.split("\n")
    margin, is_first = "", True
    for line in lines:
        if line.strip(_BLANKS):
            if is_first:
                margin, is_first = line[: len(line) - len(line.lstrip(" " + held("\t")))], False
            while not line.startswith(margin):
                margin = margin[:-1]
    return "\n".join(line[len(margin) :] if line.strip(_BLANKS) else "" for line in lines)


@inline
def indent(text: str, prefix: str, predicate: Any = None) -> str:
    return "".join(
        prefix + line if (not line.isspace() if predicate is None else predicate(line)) else line
        for line in text.splitlines(True)
    )
