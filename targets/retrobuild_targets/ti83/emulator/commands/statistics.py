"""Summary statistics and regressions, which leave their results in the statistics variables."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from retrobuild_targets.ti83.emulator import algebra, costs, fitting, variables
from retrobuild_targets.ti83.emulator.cursor import END
from retrobuild_targets.ti83.emulator.errors import CalculatorError
from retrobuild_targets.ti83.emulator.formatting import format_number
from retrobuild_targets.ti83.emulator.machine import VM
from retrobuild_targets.ti83.emulator.memory import EQUATIONS, STATISTICS
from retrobuild_targets.ti83.emulator.numbers import Real, subtract, to_real
from retrobuild_targets.ti83.emulator.program import Command, Statement, Thunk
from retrobuild_targets.ti83.emulator.samples import Sample, square_root
from retrobuild_targets.ti83.emulator.values import (
    Expression,
    Value,
    as_list,
    cells_of,
    integer,
    real,
)
from retrobuild_targets.ti83.tokens.table import CODES

Results = dict[str, Fraction]
Lists = Sequence[list[Real]]

_COEFFICIENTS = "𝖺𝖻𝖼𝖽𝖾"


def _summary(sample: Sample, axis: str) -> Results:
    present = [item for item, weight in zip(sample.items, sample.weights) if weight]
    results = {
        {"x": "x̄", "y": "ȳ"}[axis]: sample.mean(),
        f"Σ{axis}": sample.total(sample.items),
        f"Σ{axis}²": sample.total([item * item for item in sample.items]),
        **({f"S{axis}": sample.deviation()} if sample.count > 1 else {}),
        f"σ{axis}": square_root(sample.scatter() / sample.count),
        "𝗇": sample.count,
    }
    return results | {f"min{axis.upper()}": min(present), f"max{axis.upper()}": max(present)}


def _one_variable(lists: Lists) -> Results:
    sample = Sample(*lists)
    lower, upper = sample.quartiles()
    return _summary(sample, "x") | {"Q₁": lower, "Med": sample.median(), "Q₃": upper}


def _pair(lists: Lists) -> tuple[Sample, Sample]:
    if len(lists[0]) != len(lists[1]):
        raise CalculatorError("DIM MISMATCH")
    return Sample(lists[0], *lists[2:]), Sample(lists[1], *lists[2:])


def _two_variables(lists: Lists) -> Results:
    x, y = _pair(lists)
    products = [a * b for a, b in zip(x.items, y.items)]
    return _summary(x, "x") | _summary(y, "y") | {"Σxy": x.total(products)}


def _least_squares(x: Sample, y: Sample, degree: int) -> list[Fraction]:
    """The coefficients of the best polynomial, highest power first."""
    if len(x.items) <= degree:
        raise CalculatorError("STAT" if degree == 1 else "DOMAIN")
    powers = range(degree, -1, -1)
    rows = [
        [x.total([item ** (i + j) for item in x.items]) for j in powers]
        + [x.total([a**i * b for a, b in zip(x.items, y.items)])]
        for i in powers
    ]
    if not algebra.eliminate(rows, reduced=True):
        raise CalculatorError("DIVIDE BY 0" if degree == 1 else "SINGULAR MAT")
    return [row[-1] for row in rows]


def _logarithms(sample: Sample) -> None:
    if min(sample.items) <= 0:
        raise CalculatorError("DOMAIN")
    sample.items = [Fraction(math.log(item)) for item in sample.items]


@dataclass(frozen=True)
class _Regression:
    equation: tuple[str, ...]  # tokens, with the coefficients' variables in place of their values
    degree: int = 1
    constant_first: bool = False
    log_x: bool = False
    log_y: bool = False

    def __call__(self, lists: Lists) -> Results:
        x, y = _pair(lists)
        for sample, is_logged in ((x, self.log_x), (y, self.log_y)):
            if is_logged:
                _logarithms(sample)
        fit = _least_squares(x, y, self.degree)
        errors = [
            (b - sum(c * a**power for power, c in enumerate(reversed(fit)))) ** 2
            for a, b in zip(x.items, y.items)
        ]
        quality = {}
        if y.scatter():
            explained = 1 - x.total(errors) / y.scatter()
            signed = square_root(explained) * (-1 if fit[0] < 0 else 1)
            quality = {"[r²]": explained, "𝗋": signed} if self.degree == 1 else {"[R²]": explained}
        if self.log_y:
            fit = [fit[0] if self.log_x else _exponential(fit[0]), _exponential(fit[1])]
        coefficients = dict(zip(_COEFFICIENTS, fit[::-1] if self.constant_first else fit))
        return coefficients | quality | _two_variables(lists)


def _exponential(value: Fraction) -> Fraction:
    return Fraction(math.exp(min(float(value), 300)))


def _median_median(lists: Lists) -> Results:
    x, y = _pair(lists)
    points = sorted(zip(lists[0], lists[1], map(to_real, x.weights)))
    if len(points) < 3:
        raise CalculatorError("STAT")
    outer = (len(points) + 1) // 3
    thirds = points[:outer], points[outer:-outer], points[-outer:]
    xs, ys = (
        [Sample([p[axis] for p in third], [p[2] for p in third]).median() for third in thirds]
        for axis in (0, 1)
    )
    if xs[0] == xs[2]:
        raise CalculatorError("DIVIDE BY 0")
    slope = (ys[2] - ys[0]) / (xs[2] - xs[0])
    medians = dict(zip(("x₁", "x₂", "x₃", "y₁", "y₂", "y₃"), xs + ys))
    return {"𝖺": slope, "𝖻": (sum(ys) - slope * sum(xs)) / 3} | medians


def _curve(fit: Callable[[], Sequence[float]]) -> Results:
    try:
        return dict(zip(_COEFFICIENTS, map(Fraction, fit())))
    except (OverflowError, ValueError):
        raise CalculatorError("OVERFLOW") from None


def _logistic(lists: Lists) -> Results:
    x, y = _pair(lists)
    columns = ([*map(float, column)] for column in (x.items, y.items, x.weights))
    return _curve(lambda: fitting.logistic(*columns))


def _sine(lists: Lists) -> Results:
    xs, ys = ([*map(float, sample.items)] for sample in _pair(lists[:2]))
    return _curve(lambda: fitting.sine(xs, ys, float(lists[2][0]) if lists[2:] else None))


def _with_frequencies(values: list[Value], count: int) -> Lists:
    """The data, and perhaps a list of frequencies, for which 1 may stand."""
    if len(values) not in (count, count + 1):
        raise CalculatorError("ARGUMENT")
    return [as_list(value) for value in values[: count + (values[-1] != 1)]]


def _with_period(values: list[Value], count: int) -> Lists:
    """SinReg's data may follow a number of iterations, and be followed by a period."""
    if not isinstance(values[0], list):
        integer(values.pop(0), 1, 16)
    if len(values) not in (count, count + 1):
        raise CalculatorError("ARGUMENT")
    return [*map(as_list, values[:count]), *([real(period)] for period in values[count:])]


def _write_equation(m: VM, template: Sequence[str]) -> str:
    """Coefficients keep all 14 digits, which makes this the way from a number to a string."""
    names: list[str] = []
    for name in template:
        is_number = name in _COEFFICIENTS
        names += format_number(m.memory.reals[name], m.modes, 14) if is_number else [name]
    return "".join(chr(CODES[name]) for name in names)


def _command(
    analyse: Callable[[Lists], Results],
    count: int,
    template: Sequence[str] = (),
    arrange: Callable[[list[Value], int], Lists] = _with_frequencies,
) -> Command:
    def command(s: Statement) -> Thunk:
        m, title = s.m, s.names[s.at - 1].split("(")[0].strip()
        s.cost += costs.REGRESSION
        sources: list[Expression] = []
        target = None
        while s.next != END and not target:
            if sources:
                s.expect(",")
            if template and s.next in EQUATIONS and s.names[s.at + 1] == END:
                target = s.take()
            else:
                sources.append(s.expression())
        sources = sources or [variables.list_reader(m, name) for name in ("L₁", "L₂")[:count]]

        def run() -> None:
            lists = arrange([source() for source in sources], count)
            m.work(len(lists[0]), costs.ROOT)
            results = {name: to_real(value) for name, value in analyse(lists).items()}
            for name in STATISTICS:
                m.memory.reals.pop(name, None)
            m.memory.reals.update(results)
            if template:
                _keep_equation(m, template, target, lists)
            if s.number == s.listing.last:
                shown = [name for name in results if name in _COEFFICIENTS or not template]
                s.flow.answer = _report(m, title, shown), False

        return s.then_next(run)

    return command


def _keep_equation(m: VM, template: Sequence[str], target: str | None, lists: Lists) -> None:
    m.put("RegEQ", _write_equation(m, template))
    if target:
        variables.store_equation(m, target, m.get("RegEQ"))
    fitted = as_list(variables.evaluate_equation_at(m, "RegEQ", lists[0]))
    m.put("ʟRESID", list(map(subtract, lists[1], fitted)))


def _report(m: VM, title: str, names: Sequence[str]) -> list[str]:
    lines = [
        f" {cells_of(chr(CODES[name]))}={format_number(m.memory.reals[name], m.modes)}"
        for name in names
    ]
    return [title, *lines][: m.home.height - 1]


def _regression(model: _Regression) -> Command:
    return _command(model, 2, model.equation)


_LINE = _Regression((*"𝖺X+𝖻",))
_RISING = replace(_LINE, constant_first=True)

COMMANDS: dict[str, Command] = {
    "1-Var Stats ": _command(_one_variable, 1),
    "2-Var Stats ": _command(_two_variables, 2),
    "Med-Med ": _command(_median_median, 2, _LINE.equation),
    "LinReg(ax+b) ": _regression(_LINE),
    "LinReg(a+bx) ": _regression(replace(_RISING, equation=(*"𝖺+𝖻X",))),
    "QuadReg ": _regression(_Regression((*"𝖺X^2+𝖻X+𝖼",), 2)),
    "CubicReg ": _regression(_Regression((*"𝖺X^3+𝖻X^2+𝖼X+𝖽",), 3)),
    "QuartReg ": _regression(_Regression((*"𝖺X^4+𝖻X^3+𝖼X^2+𝖽X+𝖾",), 4)),
    "LnReg ": _regression(replace(_RISING, equation=(*"𝖺+𝖻", "ln(", *"X)"), log_x=True)),
    "Logistic ": _command(_logistic, 2, (*"𝖼/(1+𝖺", "𝑒^(", *"⁻𝖻X))")),
    "SinReg ": _command(_sine, 2, (*"𝖺*", "sin(", *"𝖻X+𝖼)+𝖽"), _with_period),
    "ExpReg ": _regression(replace(_RISING, equation=(*"𝖺*𝖻^X",), log_y=True)),
    "PwrReg ": _regression(replace(_RISING, equation=(*"𝖺*X^𝖻",), log_x=True, log_y=True)),
}
