"""Finds each `float(input(...))`, for which `lower/float_input.py` has far shorter code."""

from collections import Counter
from dataclasses import replace
from functools import partial

from retrobuild.compiler import ir
from retrobuild.compiler.ir import walk
from retrobuild_targets.ti83.codegen.lines import uses

_ASKING = {"read_line": "ask_float", "read_after_held": "ask_float_after_held"}


def ask_for_floats(program: ir.Program) -> ir.Program:
    """A program that has to read floats from other text too uses that routine for all."""
    if not uses(program, "float_parse"):
        return program

    def function(old: ir.Function) -> ir.Function:
        reads = Counter(it.variable for it in walk.nodes(old.body) if isinstance(it, ir.Read))
        return old.with_body(_body(old.body, reads))

    asking = walk.map_functions(program, function)
    return program if uses(asking, "float_parse", "float_try_parse") else asking


def _body(body: ir.Body, reads: Counter[ir.Variable]) -> ir.Body:
    done: list[ir.Statement] = []
    for statement in body:
        match done[-1] if done else None, statement:
            case (
                ir.Intrinsic(name, _, (line,)) as reading,
                ir.Intrinsic("float_parse", (ir.Read(text),), results),
            ) if name in _ASKING and line is text and reads[line] == 1:
                done[-1] = replace(reading, name=_ASKING[name], results=results)
                _join(done)
            case _:
                done.append(walk.map_bodies(statement, partial(_body, reads=reads)))
    return tuple(done)


def _join(done: list[ir.Statement]) -> None:
    """Makes the last question one with those before it. Copies of their answers can wait."""
    last, place = done[-1], len(done) - 2
    while place >= 0 and _is_copy(done[place]):
        place -= 1
    if place < 0 or not _is_plain(first := done[place]) or not _is_plain(last):
        return
    assert isinstance(first, ir.Intrinsic) and isinstance(last, ir.Intrinsic)
    copies = done[place + 1 : -1]
    named = {getattr(it, "variable", None) for it in walk.nodes(copies)}
    if last.results[0] not in {*first.results, *named}:
        both = first.arguments + last.arguments, first.results + last.results
        done[place:] = ir.Intrinsic("ask_floats", *both, span=first.span), *copies


def _is_copy(statement: ir.Statement) -> bool:
    return isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Read)


def _is_plain(statement: ir.Statement) -> bool:
    match statement:
        case ir.Intrinsic("ask_float" | "ask_floats", (ir.TextConstant(), *_)):
            return True
    return False
