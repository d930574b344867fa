"""The stretch of its function in which each local may be live."""

from typing import NamedTuple

from retrobuild.compiler import ir
from retrobuild.compiler.analysis import effects
from retrobuild.compiler.ir import walk


class Life(NamedTuple):
    """Positions among the function's statements, in source order."""

    first: int
    last: int


def lives_in(function: ir.Function) -> dict[ir.Variable, Life]:
    positions = {statement: at for at, statement in enumerate(function.statements)}
    lives = dict.fromkeys(function.parameters, Life(-1, -1))
    # For each variable, how far every path has passed its first assignment, and the loops there.
    starts: dict[ir.Variable, tuple[int, tuple[Life, ...]]]
    starts = dict.fromkeys(function.parameters, (len(positions), ()))

    def end_of(statement: ir.Statement) -> int:
        inner = [body for body in walk.bodies(statement) if body]
        return end_of(inner[-1][-1]) if inner else positions[statement]

    def visit(body: ir.Body, outer_loops: tuple[Life, ...]) -> None:
        for statement in body:
            at, loops = positions[statement], outer_loops
            if isinstance(statement, ir.While | ir.For):
                loops += (Life(at, end_of(statement)),)
            read = [it.variable for it in walk.parts(statement) if isinstance(it, ir.Read)]
            for variable in *read, *effects.assigned(statement):
                if variable not in lives:
                    lives[variable] = Life(at, at)
                    starts[variable] = -1 if variable in read else end_of(body[-1]), loops
                sure_until, first_loops = starts[variable]
                spans = [lives[variable], Life(at, at)]
                if at > sure_until:  # The value may be from an earlier pass of any of them.
                    spans += loops + first_loops
                else:
                    spans += loops[len(first_loops) :]
                lives[variable] = joined(spans)
            for inner in walk.bodies(statement):
                visit(inner, loops)

    visit(function.body, ())
    return lives


def joined(lives: list[Life]) -> Life:
    return Life(min(it.first for it in lives), max(it.last for it in lives))
