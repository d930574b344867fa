"""Stopping the program where a list or a string would outgrow its capacity, or the machine."""

from retrobuild.compiler import ir
from retrobuild.compiler.diagnostics import Span

LIST_FULL = "LIST FULL"
TEXT_TOO_LONG = "TEXT TOO LONG"
OUT_OF_MEMORY = "OUT OF MEMORY"


def fail_if(condition: ir.Expression, reason: str, span: Span) -> ir.If:
    return ir.If(condition, (ir.Fail(reason, span=span),), span=span)


class Checks:
    """The lengths that the host is to check: declared capacities, and the most that any can be.

    The second keeps a list that doubles for ever from taking all the memory that CPython can get.
    """

    def __init__(self) -> None:
        self._limits: dict[ir.Limit, None] = {}

    @property
    def limits(self) -> tuple[ir.Limit, ...]:
        return tuple(self._limits)

    def report(self, span: Span, measure: ir.Measure, capacity: int, *path: ir.Selector) -> None:
        """The host measures the value at the span, or the list that the code there changes."""
        self._limits[ir.Limit(span, measure, ir.Int(0, capacity), path)] = None
