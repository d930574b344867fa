"""Whichever top-level statements the loader runs during the build, the output is Python's."""

import os
import random

from support import interpreter
from support.targets import on_cpython

COUNT = int(os.environ.get("RETROBUILD_PROGRAMS", "12"))
START = """
from dataclasses import dataclass
@dataclass
class Box:
    n: int
    items: list[int]
    def poke(self) -> int:
        self.n += a
        return self.n
a = b = 1
xs = [1]
ys = zs = [2]
box = Box(3, xs)
rows = [xs, [4]]
TABLE = {0: [5], 1: ys}
def peek() -> int:
    return b + len(zs)
def bump() -> int:
    global a
    a = a % 5 + 1
    return a
def keep(n: int, seen: list[int] = [0]) -> int:
    seen[0] = (seen[0] + n) % 50
    return seen[0]
def show(n: int) -> int:
    if n % 3 == 0:
        print("SHOW", n)
    return n
"""
NUMBERS = "a b c 7 peek() bump() box.n box.poke() len({L}) {L}[-1] keep({N}) show({N})"
LISTS = "xs ys zs box.items rows[0] rows[1] TABLE[0] TABLE[1] [{N}]"
STATEMENTS = [
    *(f"{name} = {{N}} % 9" for name in "abc"),
    *(f"{name} = {{L}}" for name in ("xs", "ys", "zs", "box.items", "rows[1]")),
    *("{L}.append({N} % 9)", "{L}[0] = {N} % 9", "box.n = {N} % 9", "print({N})", "print({L})"),
    *("for c in range({N} % 3):\n    {S}\n    {S}", "if {N} % 2:\n    {S}"),
]


def expand(chance, template):
    class Parts(dict):
        def __missing__(self, kind):
            choices = {"N": NUMBERS.split(), "L": LISTS.split(), "S": STATEMENTS[:-2]}[kind]
            return expand(chance, chance.choice(choices))

    return template.format_map(Parts())


def test_random_scripts(tmp_path):
    for seed in range(COUNT):
        chance = random.Random(seed)
        lines = [expand(chance, chance.choice(STATEMENTS)) for _ in range(chance.randint(4, 12))]
        path = tmp_path / f"script{seed}.py"
        path.write_text("\n".join([START, "c = 0", *lines, "print(a, b, c, xs, zs, box, rows)\n"]))
        assert interpreter.run(path) == on_cpython(path), path.read_text()
