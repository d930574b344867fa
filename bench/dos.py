"""Builds the kernels in dos/, runs them in unicorn, and compares them with two C compilers.

python bench/dos.py

bcc is run side by side if it is installed (`apt-get install bcc elks-libc`).
"""

import shutil
import sys
from statistics import geometric_mean

from tables import heading, row

from support import bcc
from support.dos_kernels import KERNELS, WATCOM, baseline, figures, in_cpython


def checked(name, measured):
    if measured.lines != in_cpython(name):
        sys.exit(f"{name} printed {measured.lines}, but {in_cpython(name)} in CPython")
    return measured


def compare(own, peers, *titles):
    """`peers` has the figures that `titles` name, for each kernel with a twin."""
    heading("Kernel", *(cell for title in titles for cell in (title, "Ours")))
    ratios = []
    for name, theirs in peers.items():
        ours = own[name]._asdict()
        ratios.append([ours[measure] / figure for measure, figure in theirs.items()])
        row(name, *(cell for pair in zip(theirs.values(), ratios[-1]) for cell in pair))
    row("geometric mean", *(cell for them in zip(*ratios) for cell in ("", geometric_mean(them))))


def main():
    own = {name: checked(name, figures(name)) for name in KERNELS}
    print(f"A program that prints one number: {len(baseline().exe)} bytes")
    heading("Kernel", "Instructions", "8088 clocks", "Bytes")
    for name, measured in own.items():
        row(name, *measured[1:])
    watcom = {name: dict(zip(("instructions", "size"), them)) for name, them in WATCOM.items()}
    unchecked = {name: checked(name, figures(name, checked=False)) for name in WATCOM}
    for title, ours in ("As built by default:", own), ("With --unchecked:", unchecked):
        print(f"\n{title}")
        compare(ours, watcom, "Open Watcom's instructions", "Its bytes")
    if not shutil.which("bcc"):
        print("\nbcc is not installed: apt-get install bcc elks-libc")
        return
    measured = {name: checked(name, bcc.figures(name))._asdict() for name in WATCOM}
    for theirs in measured.values():
        del theirs["lines"]
    compare(own, measured, "bcc's instructions", "Its clocks", "Its bytes")


if __name__ == "__main__":
    main()
