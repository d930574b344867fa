import textwrap
from dataclasses import dataclass, replace

import pytest

from retrobuild.compiler import ir
from retrobuild.compiler.ir import walk
from retrobuild.compiler.ir.validate import validate
from retrobuild.compiler.pipeline import compile_game
from retrobuild.compiler.target import ListMemory, Options, Tuning
from support.interpreter import TARGET, interpret
from support.targets import on_cpython

HEADER = """\
from dataclasses import dataclass
from typing import Annotated
from retrobuild import Capacity
"""
CALCULATOR = replace(TARGET, longest_list=999, tuning=Tuning(whole_lists=True))


@dataclass
class Layout:
    path: object
    program: ir.Program

    @property
    def lists(self):
        nodes = (node for it in self.program.functions.values() for node in walk.nodes(it.body))
        return list(dict.fromkeys(node.place for node in nodes if hasattr(node, "place")))

    @property
    def capacities(self):
        return sorted(place.capacity for place in self.lists)

    @property
    def collects(self):
        return any(name.startswith("new ") for name in self.program.functions)

    def agrees_with_python(self):
        return interpret(self.program) == on_cpython(self.path)


@pytest.fixture
def lay_out(tmp_path):
    """Compiles source as far as the flat stage, for a machine like the calculator."""

    def compile_source(source, whole_lists=True, spare=1 << 30, stress=False):
        path = tmp_path / "game.py"
        path.write_text(HEADER + textwrap.dedent(source))
        target = CALCULATOR if whole_lists else replace(CALCULATOR, tuning=Tuning())
        target = replace(target, list_memory=ListMemory(spare, item=1, stress=stress))
        program = compile_game(path, target, Options(optimise=False))
        validate(program)
        return Layout(path, program)

    return compile_source
