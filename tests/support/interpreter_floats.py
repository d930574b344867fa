"""The interpreter's floats, which are CPython's own."""

import math
import operator
from decimal import Decimal

from retrobuild.api.directives import build_time, intrinsic
from retrobuild.api.sizes import i32


def _is_spelt(text):
    try:
        float(text)
    except ValueError:
        return False
    return True


def _digits(text):
    number = Decimal(text)
    digits = "".join(map(str, number.as_tuple().digits)).strip("0")
    return digits, number.adjusted() + 1 if digits else 1


_OPERATIONS = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "floor_divide": operator.floordiv,
    "modulo": operator.mod,
    "negative": operator.neg,
    "abs": abs,
    "equal": operator.eq,
    "less": operator.lt,
    "at_most": operator.le,
    "is_negative": lambda number: str(number).startswith("-"),
    "of": float,
    "whole": int,
    "floor": lambda number: number // 1 if math.isfinite(number) else number,
    "round": round,
    "nearest": lambda number: round(number, 0),
    "is_spelt": _is_spelt,
    "parse": float,
    "power": math.pow,
}
INTRINSICS = {
    "float_digits": lambda size, count, is_fixed: _digits(
        f"{size:.{count}f}" if is_fixed else f"{size:.{count - 1}e}"
    ),
    "float_shortest": lambda size: _digits(repr(size)),
}


def apply(name, *arguments):
    name = name.removeprefix("float_")
    try:
        return (_OPERATIONS.get(name) or getattr(math, name))(*arguments)
    except OverflowError:
        return math.inf


@build_time
def float_traps() -> bool:
    return False


@intrinsic("pure")
def float_add(left: float, right: float) -> float: ...


@intrinsic("pure")
def float_subtract(left: float, right: float) -> float: ...


@intrinsic("pure")
def float_multiply(left: float, right: float) -> float: ...


@intrinsic("pure")
def float_divide(left: float, right: float) -> float: ...


@intrinsic("pure")
def float_floor_divide(left: float, right: float) -> float: ...


@intrinsic("pure")
def float_modulo(left: float, right: float) -> float: ...


@intrinsic("pure")
def float_negative(number: float) -> float: ...


@intrinsic("pure")
def float_abs(number: float) -> float: ...


@intrinsic("pure")
def float_equal(left: float, right: float) -> bool: ...


@intrinsic("pure")
def float_less(left: float, right: float) -> bool: ...


@intrinsic("pure")
def float_at_most(left: float, right: float) -> bool: ...


@intrinsic("pure")
def float_is_negative(number: float) -> bool: ...


@intrinsic("pure")
def float_of(number: i32) -> float: ...


@intrinsic("partial")
def float_whole(number: float) -> i32: ...


@intrinsic("pure")
def float_floor(number: float) -> float: ...


@intrinsic("pure")
def float_round(number: float, places: int) -> float: ...


@intrinsic("pure")
def float_nearest(number: float) -> float: ...


@intrinsic()
def float_digits(size: float, count: int, is_fixed: bool) -> tuple[str, int]: ...


@intrinsic()
def float_shortest(size: float) -> tuple[str, int]: ...


@intrinsic("pure")
def float_is_spelt(text: str) -> bool: ...


@intrinsic("partial")
def float_parse(text: str) -> float: ...


@intrinsic()
def print_float(number: float) -> None: ...


@intrinsic()
def float_random() -> float: ...


@intrinsic("pure")
def float_power(left: float, right: float) -> float: ...


@intrinsic("pure")
def float_sqrt(number: float) -> float: ...


@intrinsic("pure")
def float_cbrt(number: float) -> float: ...


@intrinsic("pure")
def float_exp(number: float) -> float: ...


@intrinsic("pure")
def float_log(number: float) -> float: ...


@intrinsic("pure")
def float_log2(number: float) -> float: ...


@intrinsic("pure")
def float_log10(number: float) -> float: ...


@intrinsic("pure")
def float_sin(number: float) -> float: ...


@intrinsic("pure")
def float_cos(number: float) -> float: ...


@intrinsic("pure")
def float_tan(number: float) -> float: ...


@intrinsic("pure")
def float_asin(number: float) -> float: ...


@intrinsic("pure")
def float_acos(number: float) -> float: ...


@intrinsic("pure")
def float_atan(number: float) -> float: ...


@intrinsic("pure")
def float_sinh(number: float) -> float: ...


@intrinsic("pure")
def float_cosh(number: float) -> float: ...


@intrinsic("pure")
def float_tanh(number: float) -> float: ...


@intrinsic("pure")
def float_atan2(left: float, right: float) -> float: ...


@intrinsic("pure")
def float_hypot(left: float, right: float) -> float: ...
