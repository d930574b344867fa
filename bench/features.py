"""What each feature of the language costs, as the table in docs/language.md.

python bench/features.py

Each is run in a loop on random inputs. The figures are those of one use, less a loop without it.
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from retrobuild.compiler.target import Options
from retrobuild_targets.dos import build as dos
from retrobuild_targets.ti83 import build as ti83
from retrobuild_targets.ti83 import emulator
from support.clocks_8088 import measure

PASSES = 40
CLOCKS_PER_MS = 4773
PROGRAM = """
import math
from dataclasses import dataclass
from retrobuild import i32, randint

@dataclass
class Piece:
    x: int

items = [0] * 10
results = [-9999] * 10
grid = [[0] * 10 for _ in range(10)]
pieces = [Piece(n) for n in range(10)]
NAMES = ("ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN")
SPARSE = {{n * n * 9: n for n in range(10)}}

table = {{n * 7: n for n in range(10)}}
seen = set(range(0, 100, 10))
queue = [0]

class Walker:
    def step(self, n):
        return n + 1

class Runner(Walker):
    def step(self, n):
        return n + 2

movers = [Walker(), Runner()] * 5
moves = [lambda n: n + 1, lambda n: n + 2] * 5

def counted(key):
    table[key] += 1
    return table[key]

def visit(n):
    seen.add(n)
    return len(seen)

def odd(n):
    if n % 2:
        raise ValueError
    return n

def tried(n):
    try:
        return odd(n)
    except ValueError:
        return 0

def adder(n):
    return lambda more: n + more

def both(n):
    yield n
    yield -n

def grown(n):
    while len(queue) < 2 or queue[-1] != n:
        queue.append(n)
    return len(queue)

def countdown(n: int) -> int:
    return 0 if n == 0 else countdown(n - 1) + n

def main() -> None:
    total = 0
    for _ in range({passes}):
        a, b, s = randint(0, 999), randint(0, 9), randint(-99, 99)
        items[b] = grid[b][9 - b] = pieces[b].x = a
        total = (total + a + s + items[3] + grid[3][6] + pieces[3].x) % 1000
        results[b] = {expression}
    print(total, total in results)
"""
FEATURES = {
    "`a * b`": "a * b",
    "`a % b`": "a % (b + 1)",
    "`a & 15`, with a constant mask": "a & 15",
    "`a ^ b`, of ten bits": "a ^ total",
    "32-bit multiplication and `%`": "i32(a) * total % 997",
    "`items[i]`": "items[b]",
    "`items[i]`, where `i` may be negative": "items[s // 10]",
    "`grid[y][x]`": "grid[b][b]",
    "`pieces[i].x`": "pieces[b].x",
    "`sum(items)`, of ten": "sum(items)",
    "`items.count(a)`, of ten": "items.count(a)",
    "A filtered comprehension, of ten": "[n for n in items if n >= a][0]",
    "`sorted(items)`, of ten": "sorted(items)[b]",
    "`sorted(items, key=...)`, of ten": "sorted(items, key=lambda n: n % 7)[b]",
    "A sparse dict of ten": "SPARSE[b * b * 9]",
    "`NAMES[i]` and `in`": "int('E' in NAMES[b])",
    "`str(a)`": "int('1' in str(a))",
    "Five recursive calls": "countdown(4 + b // 9)",
    "`table[key] += 1`, in a dict of ten": "counted(b * 7)",
    "`add`, to a set of ten": "visit(b * 10)",
    "A method that a subclass overrides": "movers[b].step(a)",
    "A call of a function value": "moves[b](a)",
    "Making a closure, and calling it": "adder(a)(b)",
    "`try`, around a call that raises half the time": "tried(a)",
    "A generator with two `yield`s, summed": "sum(both(a)) + a",
    "`append`, to a list with no bound": "grown(a)",
    "`a * 0.75 + b`, as an int": "int(a * 0.75 + b)",
    "`math.sqrt(a)`, as an int": "int(math.sqrt(a))",
    '`f"{a / 8:.3f}"`': "len(f'{a / 8:.3f}')",
}


def costs(folder, expression):
    path = folder / "feature.py"
    path.write_text(PROGRAM.format(passes=PASSES, expression=expression))
    calculator, executable = ti83.build(path, Options(seed=1)), dos.build(path, Options(seed=1))
    ran, clocked = emulator.run(calculator.data), measure(executable)
    if ran.printed != clocked.lines:
        sys.exit(f"{expression}: the machines disagree")
    return len(calculator.data), ran.ms / PASSES, executable.code_bytes, clocked.clocks / PASSES


def main():
    with tempfile.TemporaryDirectory() as scratch:
        least = costs(Path(scratch), "a")
        print("| Feature | Calculator bytes | ms | DOS bytes | ms |\n|---|--:|--:|--:|--:|")
        for name, expression in FEATURES.items():
            size, ms, code, clocks = (
                a - b for a, b in zip(costs(Path(scratch), expression), least)
            )
            print(f"| {name} | {size} | {ms:.0f} | {code} | {clocks / CLOCKS_PER_MS:.2f} |")


if __name__ == "__main__":
    main()
