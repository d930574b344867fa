"""Random flat IR prints the same on the 8086 as in the interpreter."""

import pytest

from retrobuild.compiler.expand import expand
from retrobuild.compiler.passes import optimise
from support import random_flat_ir, random_loops
from support.dos_ir import run_ir
from support.interpreter import interpret


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("generator", [random_flat_ir, random_loops], ids=["mixed", "loops"])
def test_output_matches(generator, seed):
    program = generator.random_program(seed)
    expected = interpret(program)
    assert run_ir(program).lines == expected
    assert run_ir(optimise(expand(program))).lines == expected
    assert run_ir(program, optimise=False).lines == expected
