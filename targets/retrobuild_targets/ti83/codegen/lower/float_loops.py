"""Loops that only total floats, or find the least or the greatest, as whole-list operations.

The order in which `sum(` adds is not documented. `cumSum(` can only work from the left.
"""

from retrobuild.compiler import ir
from retrobuild.compiler.analysis.effects import reads
from retrobuild.compiler.ir import make
from retrobuild_targets.ti83.codegen import algebra
from retrobuild_targets.ti83.codegen.lower import reductions, series
from retrobuild_targets.ti83.codegen.lower.builder import Builder
from retrobuild_targets.ti83.codegen.tree import Variable, real

_STARTS = {"float_add": 0.0, "float_min": 1e99, "float_max": -1e99}
"""With what each leaves the first item as it is."""


def at_once(builder: Builder, before: ir.Statement | None, loop: ir.For) -> bool:
    """False, with nothing emitted, if it has to stay a loop."""
    match loop.body:
        case (ir.Assign(total, ir.Apply(name, (ir.Read(same), element))),) if name in _STARTS:
            items = ir.Series(loop.variable, loop.start, loop.stop, element)
        case _:
            return False
    if same is not total or loop.step != 1 or total in reads(items):
        return False
    start = make.constant(_STARTS[name], loop.span)
    is_fresh = isinstance(before, ir.Assign) and (before.variable, before.value) == (total, start)
    with builder.capture() as preparing:
        lowered = series.lower(builder, items, is_settled=True)
        values = series.as_list(builder, lowered)
    is_short = reductions.is_short(items)
    if name == "float_add":
        is_possible = is_fresh and is_short
    else:
        is_possible = is_short or isinstance(values, Variable)
    if values is None or not is_possible:
        return False
    builder.emit(*preparing)
    result = builder.place(total)
    with builder.when(lowered.has_items):
        if name == "float_add":
            sums = builder.temporary(algebra.apply("cumSum(", values))
            builder.store(result, algebra.item(sums, algebra.dim(sums)))
        else:
            symbol = name.removeprefix("float_") + "("
            best = algebra.apply(symbol, values)
            builder.store(result, best if is_fresh else real(symbol, result, best))
    return True
