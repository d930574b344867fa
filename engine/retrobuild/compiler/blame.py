"""Which line a statement answers to, where it is ours and not the author's."""

from typing import Final

from retrobuild import api
from retrobuild.compiler import ir, library
from retrobuild.compiler.ir import walk

FOLDERS: Final = (*api.__path__, *library.__path__)
"""A line in these would tell a game's author nothing."""


def without_borrowed_lines(program: ir.Program) -> ir.Program:
    """The checker gives a function of ours the line of its first call, which suits a refusal.

    At run time that may be the wrong call, so its statements go back to the function's own line.
    """

    def with_own(function: ir.Function) -> ir.Function:
        def placed(statement: ir.Statement) -> ir.Body:
            return (walk.changed(statement, {"span": function.span}),)

        if not function.span.file.startswith(FOLDERS):
            return function
        return function.with_body(walk.rewrite_body(function.body, placed))

    return walk.map_functions(program, with_own)
