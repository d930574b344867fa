"""What a script asks of `sys` and `time`, and `random.seed`."""

from collections.abc import Callable
from typing import Any

from retrobuild.api.system import pause
from retrobuild.compiler import ir
from retrobuild.compiler.check.builtins import formatting, printing
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    NOTHING,
    Known,
    Operand,
    Value,
    is_none,
    is_optional,
)
from retrobuild.compiler.check.operations import conversions, exceptions
from retrobuild.compiler.check.refusals import NoValue, Refused
from retrobuild.compiler.library import random, sys, time
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import Type

_TICKS_A_SECOND = 18


def exit(b: Builder, expected: Type | None, code: Operand = NOTHING, /) -> Operand:
    if isinstance(code, Value) and is_optional(code):
        code = b.hold(code)
        with b.when(make.has_value(code)):
            exit(b, None, make.content(code))
        code = NOTHING
    if is_none(code):
        exceptions.exit(b, None)
    elif not types.is_number(conversions.type_of(b, code)):
        exceptions.exit(b, None, formatting.show(b, code))
    else:
        status = conversions.as_int(b, code)
        lowest_byte = make.arithmetic("%", status, make.number(256), types.U8)
        exceptions.exit(b, None if make.number_in(status) == 0 else lowest_byte, code=code)
    raise NoValue


def _sleep(b: Builder, expected: Type | None, seconds: Operand, /) -> Operand:
    if isinstance(seconds, Known) and isinstance(seconds.constant, int | float):
        if not 0 <= seconds.constant * _TICKS_A_SECOND <= ir.I32.high:
            raise Refused("a sleep lasts from 0 seconds to three years", "use a loop for more")
        ticks = make.number(round(seconds.constant * _TICKS_A_SECOND))
    elif types.is_real(conversions.type_of(b, seconds)):
        ticks = conversions.as_int(b, b.call(time.ticks, seconds, Known(_TICKS_A_SECOND)))
    else:
        count = b.hold(conversions.as_int(b, seconds))
        b.require(make.compare(">=", count, make.ZERO), "BAD SLEEP", ValueError)
        ticks = b.fitting("*", types.INT, count, make.number(_TICKS_A_SECOND))
    return NOTHING if make.number_in(ticks) == 0 else b.call(pause, ticks)


def _seed(b: Builder, expected: Type | None, a: Operand = NOTHING) -> Operand:
    """With no number, the game stays as unforeseeable as it was, unless the build has a seed."""
    if is_none(a):
        return NOTHING if b.unit.options.seed is None else b.call(random.restart, Known(0))
    number = b.hold(conversions.as_int(b, a))
    b.require(make.compare(">=", number, make.ZERO), "BAD SEED")
    return b.call(random.restart, number)


def _write(b: Builder, expected: Type | None, text: Operand, /) -> Operand:
    kept = b.keep(conversions.coerce(b, text, types.STR))
    printing.write(b, kept)
    return make.length(kept)


COMPILERS: dict[Any, Callable[..., Operand]] = {
    random.seed: _seed,
    sys.exit: exit,
    SystemExit: exit,  # Nothing is ever done with one but to raise it.
    sys.flush: lambda b, expected, /: NOTHING,
    sys.setrecursionlimit: lambda b, expected, limit, /: NOTHING,
    sys.write: _write,
    time.sleep: _sleep,
}
