"""Outgrowing a declared capacity stops compiled code, and the host names the line."""

import pytest

from retrobuild_targets import host
from support.interpreter import Failed, interpret

PROGRAM = """
Short = Annotated[str, Capacity(3)]
Few = Annotated[list[int], Capacity(3)]

@dataclass
class Tag:
    text: Short

def shout(text: Short) -> str:
    return text + "!!!"

def shorten(number: int) -> Short:
    return str(number)

def main() -> None:
    n = 1
    while n * n < 20:
        n += 1
    {}
"""
FULL, LONG = "LIST FULL", "TEXT TOO LONG"


def program(*lines):
    return PROGRAM.format("\n    ".join(lines))


@pytest.mark.parametrize(
    ("lines", "reason", "capacity"),
    [
        (("xs: Few = [0]", "for i in range(n): xs.insert(0, i)"), FULL, 3),
        (("xs: Few = [0]", "xs.extend([1, 2, 3])"), FULL, 3),
        (("xs: Few = [0]", "xs += [1, 2, 3]"), FULL, 3),
        (("xs: Few = [0]", "xs[:] = [1, 2, 3, 4]"), FULL, 3),
        (("xs: Few = [0] * n",), FULL, 3),
        (("xs: Few = [i for i in range(n) if i]",), FULL, 3),
        (("s: Short = str(n * 1000)",), LONG, 3),
        (("s: Short = shout('a')",), LONG, 3),
        (("shout(str(n * 1000))",), LONG, 3),
        (("shorten(n * 1000)",), LONG, 3),
        (("Tag(str(n * 1000))",), LONG, 3),
        (("tag = Tag('a')", "tag.text = str(n * 1000)"), LONG, 3),
        (("words: list[Short] = []", "words.append(str(n * 1000))"), LONG, 3),
    ],
)
def test_outgrown(lay_out, lines, reason, capacity):
    layout = lay_out(program(*lines))
    with pytest.raises(Failed, match=reason):
        interpret(layout.program)
    assert f"past its capacity of {capacity}" in host.run(layout.path, program=layout.program).error


@pytest.mark.parametrize(
    "lines",
    [
        ("xs = [0]", "while xs[-1] < 998: xs.append(xs[-1] + 1)", "print(len(xs))"),
        ("xs: Few = [0] * (n - 2)", "print(len(xs))"),
        ("xs: Annotated[list[int], Capacity(200)] = []", "while sum(xs) < 200: xs.append(1)"),
        ("s = ''", "while len(s) != 3000: s += 'x'", "print(s + s + '!')"),
        ("words = ['', '']", "while len(words[0]) != 900: words[0] += 'x'", "print(words[0])"),
        ("xs: Few = [0]", "ys = [0]", "for i in range(n * n): (ys if i else xs).append(i)"),
        ("s = str(n * n * n)", "print(shout(s))"),
        ("words: list[Short] = []", "for i in range(n): words.append(str(n * n * n))"),
        ("xs = [0]", "while sum(xs) < 64: xs.append(1)", "print(len(xs + xs))"),
    ],
)
def test_full_to_the_brim(lay_out, lines):
    layout = lay_out(program(*lines))
    assert layout.agrees_with_python()
    assert host.run(layout.path, program=layout.program).error is None
