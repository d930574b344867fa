"""Every file in programs/ prints on each target what it prints in CPython."""

from pathlib import Path

import pytest

from retrobuild_targets import testing
from retrobuild_targets.builds import Builds
from retrobuild_targets.ti83.machine import Calculator
from retrobuild_targets.ti83.models import TI83, TI83P
from support import interpreter
from support.targets import on_cpython, on_dos, on_emulator

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.py"))

each_program = pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
both_ways = pytest.mark.parametrize("optimise", [True, False], ids=["optimised", "O0"])


@each_program
def test_on_the_host(path):
    trace = testing.run(path, "", target="host")
    assert (trace.error, list(trace.printed)) == (None, on_cpython(path))


@each_program
def test_the_ir_keeps_its_promises(path):
    assert interpreter.run(path) == on_cpython(path)


@each_program
@both_ways
def test_on_a_calculator(path, optimise):
    """The plain TI-83, which shows only capitals, is given the code that was made for the Plus."""
    builds, expected = Builds(path, optimise=optimise), on_cpython(path)
    assert on_emulator(builds.build(Calculator(TI83P))) == expected
    if optimise:
        assert on_emulator(builds.build(Calculator(TI83))) == [line.upper() for line in expected]


@each_program
@both_ways
def test_under_dos(path, optimise):
    assert on_dos(path, optimise) == on_cpython(path)
