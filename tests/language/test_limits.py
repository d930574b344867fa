"""Compiled code assumes that values fit, so the host must see every place where one does not."""

import textwrap

import pytest

from retrobuild_targets import testing

PRELUDE = """
from dataclasses import dataclass, replace
from typing import Annotated
from retrobuild import Capacity, i16, u8
Short = Annotated[str, Capacity(80)]
@dataclass
class Hero:
    health: u8
def wide() -> tuple[int, int]:
    return 70000, 1
def scale(small: u8, by: int = 100) -> int:  # scale
    return small * by
def pair(n: int) -> tuple[u8, int]:
    both = n, n
    return both  # pair
def grown(n: int) -> Short:
    if not n:
        return ""
    return grown(n - 1) + "AB"  # grown
def pass_on(n: int, text: Short) -> int:
    return pass_on(n - 1, text + "AB") if n else len(text)  # pass_on
def main() -> None:
    n: i16 = 300
    small: list[u8] = [0]
"""


def play(folder, body):
    source = PRELUDE + textwrap.indent(body, "    ") + "  # main\n"
    (folder / "game.py").write_text(source)
    return source.splitlines(), testing.run(folder / "game.py", "", target="host")


@pytest.mark.parametrize(
    ("body", "place", "message"),
    [
        ("small.append(n)", "main", "300 is outside u8"),
        ("small.insert(0, n)", "main", "300 is outside u8"),
        ("small.extend(range(n))", "main", "256 is outside u8"),
        ("small = [n] * 3", "main", "300 is outside u8"),
        ("small = list(range(n))", "main", "256 is outside u8"),
        ("n, m = wide()", "main", "70,000 is outside i16"),
        ("small[0], m = wide()", "main", "70,000 is outside u8"),
        ("for n in wide(): pass", "main", "70,000 is outside i16"),
        ("replace(Hero(1), health=n)", "main", "300 is outside u8"),
        (
            "for i, _ in enumerate('AB', 2**31 - 1): print(i)",
            "main",
            "2,147,483,648 is outside int",
        ),
        ("m = -(2**31)\nprint(divmod(m, -1))", "main", "2,147,483,648 is outside int"),
        ("print(2 ** (n - 301))", "main", "a negative power"),
        ("pair(n)", "pair", "300 is outside u8"),
        ("scale(*(n, 1))", "scale", "300 is outside u8"),
        ("s = 'A'\nwhile n: s += s", "main", "32,768 characters; none can have more"),
        ("while n: small = small + small", "main", "32,768 items; none can have more"),
        ("while n: small += small", "main", "32,768 items; none can have more"),
        ("print(len(grown(n)))", "grown", "past its capacity"),
        ("pass_on(n, '')", "pass_on", "past its capacity"),
    ],
)
def test_the_host_names_the_line(body, place, message, tmp_path):
    lines, trace = play(tmp_path, body)
    line = next(number for number, text in enumerate(lines, 1) if text.endswith(f"# {place}"))
    assert f"game.py:{line}:" in trace.error
    assert message in trace.error


def test_a_narrow_parameter_does_not_limit_the_result(tmp_path):
    _, trace = play(tmp_path, "print(scale(n // 100))")
    assert (trace.error, trace.printed) == (None, ("300",))
