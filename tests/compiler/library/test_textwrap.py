"""The library's `textwrap`, run by CPython, against Python's own."""

import random
import textwrap

import pytest

from retrobuild.compiler.library import alphabet
from retrobuild.compiler.library import textwrap as ours

PIECES = [*"aaabZé_17²    ----.,!'(\t\n\r\xa0", "word", "well-known", "--", "\n  ", "\n\t"]
SWITCHES = "replace_whitespace", "break_long_words", "drop_whitespace", "break_on_hyphens"


def layout(draw):
    indents = {name: ">" * draw.randrange(3) for name in ("initial_indent", "subsequent_indent")}
    width = draw.randint(1, 12) + max(map(len, indents.values()))
    return {"width": width, **indents, **{name: draw.random() < 0.8 for name in SWITCHES}}


OPTIONS = {
    "wrap": layout,
    "fill": layout,
    "shorten": lambda draw: {
        "width": draw.randint(5, 20),
        "placeholder": draw.choice([" [...]", "...", ""]),
    },
    "dedent": lambda draw: {},
    "indent": lambda draw: {"prefix": "> ", "predicate": draw.choice([None, str.islower])},
}


@pytest.mark.parametrize("name", OPTIONS)
def test_random_text(name):
    draw = random.Random(1)
    with alphabet.assuming(alphabet.Alphabet(True, frozenset("".join(PIECES)))):
        for _ in range(500):
            pieces = draw.sample(PIECES, draw.randint(3, 12))
            text, options = "".join(draw.choices(pieces, k=draw.randrange(20))), OPTIONS[name](draw)
            expected = getattr(textwrap, name)(text, **options)
            assert getattr(ours, name)(text, **options) == expected, (text, options)


def test_an_indent_that_leaves_no_room_stops_the_program():
    with alphabet.assuming(alphabet.Alphabet(True)), pytest.raises(AssertionError, match="WIDTH"):
        ours.fill("a b", 2, initial_indent="> ")
