"""What is true of a whole program's floats."""

from retrobuild.compiler import ir
from retrobuild.compiler.ir import rewriting, walk
from retrobuild_targets.ti83.codegen.float_constants import holds_infinity
from retrobuild_targets.ti83.codegen.lines import Widths, uses


def has_floats(program: ir.Program) -> bool:
    nodes = (node for each in program.functions.values() for node in walk.nodes(each.body))
    return any(getattr(node, "type", None) == ir.REAL for node in nodes)


def settle(program: ir.Program) -> ir.Program:
    """Answers what the runtime asks, so that the optimiser can act on it."""
    if not uses(program, "is_mid_line", "has_infinity"):
        return program
    widths, has_infinity = Widths(program, columns=0), holds_infinity(program)

    def answered(old: ir.Statement, new: ir.Statement) -> ir.Body:
        match old:
            case ir.Intrinsic("has_infinity", _, (answer,)):
                return (ir.Assign(answer, ir.Constant(int(has_infinity)), span=old.span),)
            case ir.Intrinsic("is_mid_line", _, (answer,)) if not widths.before(old):
                return (ir.Assign(answer, ir.Constant(0), span=old.span),)
        return (new,)

    return rewriting.edit(program, answered)
