"""The DOS benchmark's kernels, their peers' figures, and how ours are measured."""

import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from retrobuild.compiler import ir
from retrobuild.compiler.ir import make, walk
from retrobuild.compiler.lower import lower
from retrobuild.compiler.memory import lay_out
from retrobuild.compiler.passes import optimise
from retrobuild.compiler.pipeline import check_game
from retrobuild.compiler.target import Options
from retrobuild_targets.dos.build import TARGET, build, finish_build
from support.clocks_8088 import measure

FOLDER = Path(__file__).parents[2] / "bench" / "dos"
KERNELS = {path.stem: path for path in sorted(FOLDER.glob("*.py")) if path.stem != "baseline"}

# The same work in C: instructions executed in DOSBox 0.74, and bytes, less an empty program's.
# Open Watcom v2 (7c523b6), -0 -ms -s -otexan
WATCOM = {
    "sieve": (148_909, 71),
    "sort": (504_486, 146),
    "fib": (284_620, 40),
    "crc": (344_543, 79),
    "dice": (2_242_818, 300),
}
# bcc 0.16.17, -Md -ansi -O: instructions
BCC = {
    "sieve": 247_388,
    "sort": 1_061_888,
    "fib": 295_622,
    "crc": 455_413,
    "dice": 3_451_347,
}


class Figures(NamedTuple):
    lines: list[str]
    instructions: int
    clocks: int
    size: int

    def less(self, other):
        return Figures(self.lines, *(a - b for a, b in zip(self[1:], other[1:])))


def _measured(executable):
    cost = measure(executable)
    return Figures(cost.lines, cost.instructions, cost.clocks, executable.code_bytes)


@cache
def baseline():
    """Its number is swapped for one that the optimiser cannot know, and so turn into text."""
    program = lower(check_game(FOLDER / "baseline.py", TARGET, Options()))
    number = ir.Variable("number", ir.Int(0, ir.I16.high))

    def hide(statement):
        hidden = walk.rewrite(
            statement, lambda node: make.read(number) if node == ir.Constant(12345) else node
        )
        fetch = ir.Intrinsic("data_segment", (), (number,), span=statement.span)
        return (statement,) if hidden is statement else (fetch, hidden)

    program = walk.map_functions(
        program, lambda f: replace(f, body=walk.rewrite_body(f.body, hide))
    )
    program = optimise(TARGET.prepare(lay_out(program, TARGET)), TARGET.tuning)
    return finish_build(program, Options())


def figures(name, checked=True):
    """Less those of the baseline."""
    return _measured(build(KERNELS[name], Options(checked=checked))).less(_measured(baseline()))


def in_cpython(name):
    command = [sys.executable, "-B", "-c", f"import {name}; {name}.main()"]
    return subprocess.check_output(command, cwd=FOLDER, text=True).split()
