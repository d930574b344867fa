"""A float that has two values: the machine's, which the game follows, and CPython's.

Wherever the two would lead to different things, that is noted with its line.
"""

import math
import operator
import re
import traceback
from collections.abc import Callable, Container
from decimal import MAX_PREC, ROUND_HALF_EVEN, Context, Decimal
from typing import Any

from retrobuild.compiler import ir
from retrobuild_targets.common.digits import INFINITY, alike_to_ten_digits
from retrobuild_targets.common.reference import Arithmetic, Rounding
from retrobuild_targets.host.faults import Fault

_EXACT = Context(MAX_PREC, ROUND_HALF_EVEN)
_FORMAT = re.compile(r"(?:\.(\d+))?([eEfFgG%]?)$")


class Unit:
    """One run's arithmetic."""

    def __init__(self, arithmetic: Arithmetic, game_files: Container[str]) -> None:
        self.roundings: dict[bool, Rounding] = {}
        """The first that changes only what is shown, and the first that changes more."""
        self._arithmetic = arithmetic
        self._files = game_files

    def number(self, value: float) -> "Number":
        if isinstance(value, Number):
            return value
        if math.isnan(value):
            raise Fault("the calculator has no NaN")
        digits = INFINITY.copy_sign(Decimal(value)) if math.isinf(value) else Decimal(repr(+value))
        return Number(self, self._own("store", digits), value)

    def work_out(self, function: Callable[..., Any], *operands: float) -> "Number":
        """A function from `operator` or `math`, in both kinds of arithmetic."""
        name, numbers = function.__name__, [self.number(each) for each in operands]
        try:
            double = function(*(each.double for each in numbers))
        except (ArithmeticError, ValueError) as error:
            double = error
        if isinstance(double, complex):
            raise Fault("this power is a complex number", "keep its base at 0 or more")
        try:
            own = self._own(name, *(each.own for each in numbers))
        except (ZeroDivisionError, ValueError) as error:
            if isinstance(double, Exception):
                raise double from None
            self.note(f"`{name}`", type(error).__name__, double)
            raise
        if isinstance(double, Exception):
            self.note(f"`{name}`", own, type(double).__name__)
            double = float(own)
        elif not math.isfinite(double) and abs(own) < INFINITY:
            raise Fault(
                f"this gives {double} in Python, but on a calculator infinity is only 1e99",
                "use math.inf to compare with, and to add to",
            )
        return Number(self, own, double)

    def holds(self, symbol: str, test: Callable[[Any, Any], bool], *operands: float) -> bool:
        left, right = map(self.number, operands)
        answer = bool(self._own(test.__name__, left.own, right.own))
        what = f"{left.double!r} {symbol} {right.double!r}"
        self.note(what, answer, test(left.double, right.double))
        return answer

    def note(self, what: str, own: object, python: object, is_only_shown: bool = False) -> None:
        if own != python and is_only_shown not in self.roundings:
            frames = traceback.walk_stack(None)
            places = ((frame.f_code.co_filename, line) for frame, line in frames)
            if place := next((it for it in places if it[0] in self._files), None):
                told = f"{what} gives {python} in CPython, but {own} on a calculator"
                self.roundings[is_only_shown] = Rounding(*place, told)

    def _own(self, name: str, *operands: Decimal) -> Decimal:
        try:
            return self._arithmetic(name, *operands)
        except OverflowError:
            raise Fault("overflow: a calculator's floats stop short of 1e100") from None


def _operator(function: Callable[[Any, Any], Any], is_reflected: bool = False) -> Any:
    def method(self: "Number", other: object) -> Any:
        if not isinstance(other, int | float):
            return NotImplemented
        operands = (other, self) if is_reflected else (self, other)
        if function in (operator.floordiv, operator.mod):
            self.unit.work_out(operator.floordiv, *operands).whole("`//`", float)
        return self.unit.work_out(function, *operands)

    return method


def _comparison(symbol: str, test: Callable[[Any, Any], bool]) -> Any:
    def method(self: "Number", other: object) -> Any:
        if not isinstance(other, int | float):
            return NotImplemented
        return self.unit.holds(symbol, test, self, other)

    return method


class Number(float):
    unit: Unit
    own: Decimal
    double: float

    def __new__(cls, unit: Unit, own: Decimal, double: float) -> "Number":
        self = super().__new__(cls, own if abs(own) < INFINITY else math.copysign(math.inf, own))
        self.unit, self.own, self.double = unit, own, float(double)
        return self

    __add__, __radd__ = _operator(operator.add), _operator(operator.add, True)
    __sub__, __rsub__ = _operator(operator.sub), _operator(operator.sub, True)
    __mul__, __rmul__ = _operator(operator.mul), _operator(operator.mul, True)
    __truediv__, __rtruediv__ = _operator(operator.truediv), _operator(operator.truediv, True)
    __floordiv__, __rfloordiv__ = _operator(operator.floordiv), _operator(operator.floordiv, True)
    __mod__, __rmod__ = _operator(operator.mod), _operator(operator.mod, True)
    __pow__, __rpow__ = _operator(operator.pow), _operator(operator.pow, True)
    __eq__, __ne__ = _comparison("==", operator.eq), _comparison("!=", operator.ne)
    __lt__, __le__ = _comparison("<", operator.lt), _comparison("<=", operator.le)
    __gt__, __ge__ = _comparison(">", operator.gt), _comparison(">=", operator.ge)

    def __divmod__(self, other: float) -> tuple[float, float]:
        return self // other, self % other

    def __rdivmod__(self, other: float) -> tuple[float, float]:
        return other // self, other % self

    def __neg__(self) -> float:
        return Number(self.unit, -self.own, -self.double)

    def __abs__(self) -> float:
        return Number(self.unit, abs(self.own), abs(self.double))

    def __pos__(self) -> float:
        return self

    def __copy__(self) -> float:
        return self

    def __deepcopy__(self, memo: object) -> float:
        return self

    def __hash__(self) -> int:
        return hash(float(f"{float(self):.10g}"))

    def __bool__(self) -> bool:
        return self.unit.holds("!=", operator.ne, self, 0)

    def whole(self, name: str, function: Callable[[float], Any]) -> Any:
        """What a function that can jump, such as `int`, makes of it."""
        answer = function(float(self))
        if type(answer) is int and not ir.I32.low <= answer <= ir.I32.high:
            raise Fault(f"overflow: {answer:,} is outside an int's 32 bits", "keep it as a float")
        if math.isfinite(self.double):
            self.unit.note(name.format(self.double), answer, function(self.double))
        return answer

    def __int__(self) -> Any:
        return self.whole("int({!r})", int)

    __trunc__ = __int__

    def __floor__(self) -> Any:
        return self.whole("floor({!r})", math.floor)

    def __ceil__(self) -> Any:
        return self.whole("ceil({!r})", math.ceil)

    def is_integer(self) -> Any:
        return self.whole("{!r}.is_integer()", float.is_integer)

    def __round__(self, places: Any = None) -> Any:
        if places is None:
            return self.whole("round({!r})", round)
        rounded = Number(self.unit, self._to_places(places), round(self.double, places))
        if not alike_to_ten_digits(repr(float(rounded)), repr(rounded.double)):
            self.unit.note(f"round({self.double!r}, {places})", float(rounded), rounded.double)
        return rounded

    def __repr__(self) -> str:
        return format(self, "")

    def __format__(self, spec: str) -> str:
        return format(self.as_shown(spec), spec)

    def as_shown(self, spec: str) -> float:
        """A plain float with the digits that the machine shows in this format."""
        found = _FORMAT.search(spec)
        assert found
        precision, kind = int(found[1] or 6), found[2].lower()
        if kind in ("f", "%"):
            digits = self._to_places(precision + 2 * (kind == "%"))
        elif found[0]:
            digits = self._to_places(max(precision + (kind == "e"), 1) - 1 - self.own.adjusted())
        else:
            power = self.own.adjusted()
            digits = self._to_places(max(9 - power, 1) if power < 16 else 9 - power)
        shown = float(self if math.isinf(self) else digits if self.own else 0)
        own, python = format(shown, found[0]), format(self.double, found[0])
        if not alike_to_ten_digits(own, python):
            self.unit.note(f"showing {self.double!r}", own, python, is_only_shown=True)
        return shown

    def _to_places(self, places: int) -> Decimal:
        return _EXACT.quantize(self.own, Decimal(1).scaleb(-places))
