"""Commands that draw on the graph screen."""

import cmath
import math
from collections.abc import Callable

from retrobuild_targets.ti83.emulator import costs, fonts, graphing
from retrobuild_targets.ti83.emulator.commands.forms import bare, taking_values
from retrobuild_targets.ti83.emulator.display import LCD_WIDTH, nearest
from retrobuild_targets.ti83.emulator.errors import CalculatorError
from retrobuild_targets.ti83.emulator.formatting import format_number, format_typed
from retrobuild_targets.ti83.emulator.functions import FUNCTIONS
from retrobuild_targets.ti83.emulator.functions.calculus import derivative
from retrobuild_targets.ti83.emulator.graphing import canvas, draw_line, locate
from retrobuild_targets.ti83.emulator.machine import VM
from retrobuild_targets.ti83.emulator.memory import PICTURES
from retrobuild_targets.ti83.emulator.numbers import Real
from retrobuild_targets.ti83.emulator.program import Command, Statement, Thunk
from retrobuild_targets.ti83.emulator.signature import check_count
from retrobuild_targets.ti83.emulator.values import Expression, Value, integer, real, string_of

_AROUND = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1)]
_BOX = [offset for offset in _AROUND if offset != (0, 0)]
CROSS = [offset for offset in _AROUND if 0 in offset]
_MARKS: dict[Real, list[tuple[int, int]]] = {2: _BOX, 3: CROSS, 6: _BOX, 7: CROSS}
_CIRCLE = [cmath.rect(1, math.tau * corner / 96) for corner in range(97)]


def _pixel(ink: int | None) -> Command:
    def draw(m: VM, row: Value, column: Value) -> None:
        screen = canvas(m)
        screen.plot(integer(row, 0, screen.height - 1), integer(column, 0, screen.width - 1), ink)
        graphing.show(m)

    return taking_values(draw, costs.PIXEL)


def _point(ink: int | None) -> Command:
    def draw(m: VM, x: Value, y: Value, mark: Value = 1) -> None:
        screen = canvas(m)
        row, column = map(nearest, locate(m, real(x), real(y)))
        for down, across in _MARKS.get(real(mark), [(0, 0)]):
            screen.plot(row + down, column + across, ink)
        graphing.show(m)

    return taking_values(draw)


def _line(m: VM, x1: Value, y1: Value, x2: Value, y2: Value, ink: Value = 1) -> None:
    canvas(m)
    ends = locate(m, real(x1), real(y1)), locate(m, real(x2), real(y2))
    draw_line(m, *ends, ink=1 if real(ink) else 0)
    graphing.show(m)


def _horizontal(m: VM, y: Value) -> None:
    _line(m, m.memory.reals["Xmin"], y, m.memory.reals["Xmax"], y)


def _vertical(m: VM, x: Value) -> None:
    _line(m, x, m.memory.reals["Ymin"], x, m.memory.reals["Ymax"])


def _circle(s: Statement) -> Thunk:
    # A last argument of {𝑖} asks for the same circle, drawn by symmetry and so sooner.
    tail = "".join(s.names[s.at :]).rstrip("})")
    is_fast = tail.endswith(",{𝑖") and s.m.model.level > 0
    if is_fast:
        s.names[len(s.names) - s.names[::-1].index("{") - 2 :] = [""]

    def draw(m: VM, x: Value, y: Value, radius: Value) -> None:
        canvas(m)
        across, up, size = (float(real(value)) for value in (x, y, radius))
        points = [locate(m, across + size * at.real, up + size * at.imag) for at in _CIRCLE]
        for start, end in zip(points, points[1:]):
            draw_line(m, start, end)
        graphing.show(m)

    return taking_values(draw, costs.CIRCLE * (0.3 if is_fast else 1))(s)


def _text(m: VM, first: Value, second: Value, third: Value, *rest: Value) -> None:
    screen = canvas(m)
    is_large = first == -1 and m.model.level > 0
    row, column, *values = (second, third, *rest) if is_large else (first, second, third, *rest)
    top = integer(row, 0, screen.height - 6 - is_large)
    left = integer(column, 0, screen.width - 1)
    text = "".join(format_typed(v if isinstance(v, str) else real(v), m.modes) for v in values)
    glyph, count = fonts.line(text[:LCD_WIDTH], is_large, LCD_WIDTH - left)
    if count:
        screen.stamp(top, left, glyph)
    m.ms += count * costs.TEXT_CELL
    graphing.show(m)


def _clear(m: VM) -> None:
    m.canvas.stale = True
    m.put("Y", 0)
    if m.on_graph:
        graphing.show(m)


def numbered(s: Statement, names: tuple[str, ...]) -> str:
    """A picture or a graph database, given by its token or its digit."""
    digits = tuple("1234567890")
    name = s.take() if s.next in names else names[digits.index(s.one_of(digits, "DATA TYPE"))]
    if s.next in digits:
        raise CalculatorError("DATA TYPE")
    s.finish()
    s.cost += costs.PICTURE
    return name


def _store_picture(s: Statement) -> Thunk:
    m, name = s.m, numbered(s, PICTURES)
    return s.then_next(lambda: m.put(name, canvas(m).picture()))


def _recall_picture(s: Statement) -> Thunk:
    m, name = s.m, numbered(s, PICTURES)

    def recall() -> None:
        canvas(m).overlay(m.get(name))
        graphing.show(m)

    return s.then_next(recall)


def _of_formulas(draw: Callable[..., None], count: int) -> Command:
    """A command whose first arguments are formulas in X."""

    def command(s: Statement) -> Thunk:
        m, formulas = s.m, [s.formula()]
        while s.accept(","):
            formulas.append(s.formula())
        s.finish_call()
        check_count(draw, 1 + len(formulas))

        def run() -> None:
            canvas(m)
            draw(m, *formulas[:count], *[formula() for formula in formulas[count:]])
            graphing.show(m)

        return s.then_next(run)

    return command


def _function(m: VM, formula: Expression) -> None:
    graphing.draw_curves(m, graphing.function_curve(m, formula).samples())


def _inverse(m: VM, formula: Expression) -> None:
    if m.modes["graphing"] != "Func":
        raise CalculatorError("MODE")
    samples = graphing.function_curve(m, formula).samples()
    graphing.draw_curves(m, ([(y, x) for x, y in points] for points in samples))


def _tangent(m: VM, formula: Expression, at: Value) -> None:
    def height(x: Real) -> Real:
        m.put("X", x)
        return real(formula())

    _function(m, formula)
    x, y, slope = float(real(at)), float(height(real(at))), float(real(derivative(m, height, at)))
    edges = (float(m.memory.reals[name]) for name in ("Xmin", "Xmax"))
    start, end = (locate(m, edge, y + slope * (edge - x)) for edge in edges)
    draw_line(m, start, end)


def _shade(
    m: VM,
    lower: Expression,
    upper: Expression,
    left: Value | None = None,
    right: Value | None = None,
    pattern: Value = 1,
    spacing: Value = 1,
) -> None:
    hatching = integer(pattern, 1, 4), integer(spacing, 1, 8)
    _function(m, lower)
    _function(m, upper)
    for column, x in enumerate(graphing.columns(m)):
        if left is not None and x < real(left) or right is not None and x > real(right):
            continue
        for low, high in zip(*(graphing.sample(m, formula, "X", x) for formula in (lower, upper))):
            top, bottom = (locate(m, x, y)[0] for y in (high, low))
            if low < high:
                graphing.hatch(m, column, top, bottom, *hatching)


def _distribution(name: str) -> Command:
    """Shades under a density curve between two bounds, and writes the area below it."""
    density, cumulative = FUNCTIONS[name + "pdf("].call, FUNCTIONS[name + "cdf("].call

    def draw(m: VM, low: Value, high: Value, *shape: Value) -> None:
        check_count(cumulative, 3 + len(shape))
        area = cumulative(m, real(low), real(high), *shape)
        bottom = canvas(m).height - 6
        _shade(m, lambda: 0, lambda: density(m, m.get("X"), *shape), low, high)
        captions = ("Area=", area, 6, 0), ("low=", low, 0, 0), ("up=", high, 0, 46)
        for label, value, above, column in captions:
            figure = format_number(real(value), m.modes, 6)
            _text(m, bottom - above, column, string_of(label + figure))

    return taking_values(draw, costs.DISTRIBUTION * LCD_WIDTH)


COMMANDS: dict[str, Command] = {
    "Pxl-On(": _pixel(1),
    "Pxl-Off(": _pixel(0),
    "Pxl-Change(": _pixel(None),
    "Pt-On(": _point(1),
    "Pt-Off(": _point(0),
    "Pt-Change(": _point(None),
    "Line(": taking_values(_line),
    "Horizontal ": taking_values(_horizontal),
    "Vertical ": taking_values(_vertical),
    "Circle(": _circle,
    "Text(": taking_values(_text, costs.TEXT),
    "ClrDraw": bare(_clear),
    "DispGraph": bare(graphing.show, costs.PICTURE),
    "StorePic ": _store_picture,
    "RecallPic ": _recall_picture,
    "DrawF ": _of_formulas(_function, 1),
    "DrawInv ": _of_formulas(_inverse, 1),
    "Tangent(": _of_formulas(_tangent, 1),
    "Shade(": _of_formulas(_shade, 2),
    "ShadeNorm(": _distribution("normal"),
    "Shade_t(": _distribution("t"),
    "Shadeχ²(": _distribution("χ²"),
    "Shade𝙵(": _distribution("𝙵"),
}
