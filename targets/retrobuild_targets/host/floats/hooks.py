"""What a game calls, once `instrument` has been over it, to turn its floats into `Number`s."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from retrobuild_targets.common.reference import Arithmetic
from retrobuild_targets.host.floats.instrument import FLOATS
from retrobuild_targets.host.floats.numbers import Number, Unit
from retrobuild_targets.host.monitor import Monitor

_FUNCTIONS = (
    *("sqrt", "cbrt", "exp", "log2", "log10", "pow", "hypot", "radians", "degrees"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"),
)
_CONVERSION = re.compile(r"%[-+ #0]*(\*|\d*)(?:\.(\*|\d*))?(.)")


class Hooks:
    """What a build evaluates is left alone, since CPython did that."""

    def __init__(self, arithmetic: Arithmetic, monitor: Monitor) -> None:
        self.unit = Unit(arithmetic, monitor.files)
        self._monitor = monitor

    def value(self, value: Any) -> Any:
        if type(value) is float and self._monitor.compiled:
            return self.unit.number(value)
        return float if value is Number else value

    def divisor(self, value: Any) -> Any:
        return _Divisor(value, self) if type(value) is int and self._monitor.compiled else value

    def template(self, value: Any) -> Any:
        return _Template(value) if type(value) is str else value

    def converter(self, function: Any) -> Any:
        return self._float if function is float and self._monitor.compiled else function

    def _float(self, given: Any = 0.0) -> float:
        number = given if isinstance(given, Number) else float(given)
        if isinstance(given, str) and re.search("[_nN]", given):  # Nor are inf and nan.
            self.unit.note(f"float({given!r})", "ValueError", number)
            raise ValueError(f"could not convert string to float: {given!r}")
        return number

    def built_in_names(self) -> dict[str, object]:
        return {FLOATS: self, "min": partial(_extreme, min), "max": partial(_extreme, max)}

    def math(self) -> dict[str, object]:
        """The functions that the machine has its own of, or builds on its own arithmetic."""

        def log(number: float, base: float | None = None) -> Any:
            natural = self._call(math.log, number)
            return natural if base is None else natural / log(base)

        def dist(start: Any, end: Any) -> Any:
            sides = (one - other for one, other in zip(start, end, strict=True))
            return self._call(math.hypot, *sides)

        own = {it: partial(self._call, getattr(math, it)) for it in _FUNCTIONS}
        return own | {"log": log, "dist": dist, "fmod": self._fmod, "modf": self._modf}

    def _fmod(self, number: float, divisor: float) -> float:
        exact = math.fmod(number, divisor)  # It raises what is due.
        if not self._monitor.compiled:
            return exact
        size = abs(self.unit.number(number)) % abs(divisor)
        return -size if number < 0 else size

    def _modf(self, number: float) -> tuple[float, float]:
        if not self._monitor.compiled or math.isinf(number):
            return math.modf(number)
        part = self._fmod(number, 1)
        return part, number - part

    def _call(self, function: Callable[..., float], *operands: Any) -> Any:
        if self._monitor.compiled:
            return self.unit.work_out(function, *operands)
        return function(*operands)


def _extreme(function: Callable[..., Any], *items: Any, **options: Any) -> Any:
    """These look at every digit, unlike a comparison."""
    if options.get("key") is None:
        options["key"] = lambda item: item.own if type(item) is Number else item
    return function(*items, **options)


class _Divisor(int):
    """An int that makes a `Number` of an int that it divides."""

    hooks: Hooks

    def __new__(cls, value: int, hooks: Hooks) -> "_Divisor":
        self = super().__new__(cls, value)
        self.hooks = hooks
        return self

    def __rtruediv__(self, other: Any) -> Any:
        return other / self.hooks.unit.number(int(self)) if self else other / 0


class _Template(str):
    """`%` asks a float for no text of its own."""

    def __mod__(self, given: Any) -> str:
        items, place = list(given) if isinstance(given, tuple) else [given], 0
        for found in _CONVERSION.finditer(self):
            width, precision, kind = found.groups()
            place += (width, precision).count("*") + (kind != "%")
            if kind in "eEfFgG" and place <= len(items) and type(items[place - 1]) is Number:
                places = items[place - 2] if precision == "*" else precision
                spec = kind if places is None else f".{places or 0}{kind}"
                items[place - 1] = items[place - 1].as_shown(spec)
        return str(self) % (tuple(items) if isinstance(given, tuple) else items[0])
