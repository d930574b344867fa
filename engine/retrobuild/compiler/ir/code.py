"""Writing flat IR by hand, in the order in which it runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from retrobuild.compiler import ir
from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.ir import make


class Code:
    def __init__(self, span: Span) -> None:
        self.span = span
        self.body: list[ir.Statement] = []

    def emit(self, kind: Callable[..., ir.Statement], *fields: object) -> None:
        self.body.append(kind(*fields, span=self.span))

    @contextmanager
    def within(self, kind: Callable[..., ir.Statement], *fields: object) -> Iterator[None]:
        """What is emitted meanwhile becomes the statement's next field."""
        outer, self.body = self.body, []
        yield
        inner, self.body = tuple(self.body), outer
        self.emit(kind, *fields, inner)

    @contextmanager
    def when(self, condition: ir.Expression) -> Iterator[None]:
        if condition == make.TRUE:
            yield
        else:
            with self.within(ir.If, condition):
                yield

    @contextmanager
    def counting(
        self, start: ir.Expression, stop: ir.Expression, step: int = 1
    ) -> Iterator[ir.Read]:
        first, end = make.bounds(start), make.bounds(stop)
        low, high = (first.low, end.high - 1) if step > 0 else (end.low + 1, first.high)
        counter = ir.Variable("at", ir.Int(low, max(low, high)))
        with self.within(ir.For, counter, start, stop, step):
            yield make.read(counter)

    def let(self, name: str, value: ir.Expression, type: ir.Type | None = None) -> ir.Read:
        """A new local, which has this value for now."""
        variable = ir.Variable(name, type or value.type)
        self.emit(ir.Assign, variable, value)
        return make.read(variable)

    def set(self, variable: ir.Read, value: ir.Expression) -> None:
        self.emit(ir.Assign, variable.variable, value)

    def function(
        self, name: str, parameters: tuple[ir.Read, ...] = (), results: tuple[ir.Type, ...] = ()
    ) -> ir.Function:
        variables = tuple(parameter.variable for parameter in parameters)
        return ir.Function(name, variables, results, tuple(self.body), self.span)
