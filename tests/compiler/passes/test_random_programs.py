"""Every transformation keeps a random program's output, and its promises."""

import pytest

from retrobuild.compiler.analysis.ranges import narrow
from retrobuild.compiler.expand import expand
from retrobuild.compiler.ir.validate import validate
from retrobuild.compiler.passes import optimise
from retrobuild.compiler.target import Tuning
from support.interpreter import Failed, interpret
from support.random_ir import random_program

FOR_LISTS = Tuning(inline_size=6, inline_size_in_loops=40, whole_lists=True)
FOR_LOOPS = Tuning(inline_size=100, share=True)
TRANSFORMATIONS = {
    "narrow": narrow,
    "expand": expand,
    "whole lists": lambda program: optimise(program, FOR_LISTS),
    "loops": lambda program: optimise(expand(optimise(program, FOR_LOOPS)), FOR_LOOPS),
}
SEEDS = range(60)


def outcome(program):
    try:
        return interpret(program, limit=200_000), None
    except Failed as failure:
        return failure.printed, failure.reason


def sound_programs(seeds):
    for seed in seeds:
        program = random_program(seed)
        try:
            yield seed, program, outcome(program)
        except AssertionError:
            continue  # It overflows, so it promises nothing.


@pytest.fixture(scope="module")
def programs():
    found = list(sound_programs(SEEDS))
    assert len(found) > len(SEEDS) * 0.7
    return found


@pytest.mark.parametrize("name", TRANSFORMATIONS)
def test_output_is_kept(programs, name):
    for seed, program, expected in programs:
        transformed = TRANSFORMATIONS[name](program)
        validate(transformed)
        assert outcome(transformed) == expected, f"seed {seed}"
