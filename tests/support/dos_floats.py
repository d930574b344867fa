"""Evaluates expressions in floats under DOS, on many cases at a time, and makes such cases.

An expression may use the floats `x` and `y`, the int `n`, the string `text` and `math`. It gives a
float, or else a string if it starts with `f"`. A case is a tuple of those four arguments.
"""

import math
import struct
from decimal import Context, Decimal
from functools import cache
from itertools import product

from retrobuild.compiler.target import Options
from retrobuild_targets.dos.build import build
from support.unicorn_dos import HEAP, Dos

_DRIVER = """\
import math
from retrobuild import u16
from retrobuild.api.directives import intrinsic
from retrobuild.compiler.library.internals import from_words, words_of

@intrinsic()
def interrupt(number: int) -> tuple[u16, u16]: ...
@intrinsic()
def peek_word(segment: int, offset: u16) -> u16: ...
@intrinsic()
def poke_word(segment: int, offset: u16, word: u16) -> None: ...

def number(at: u16) -> float:
    low, second = peek_word({heap}, at), peek_word({heap}, at + 2)
    return from_words(low, second, peek_word({heap}, at + 4), peek_word({heap}, at + 6))

def answer(at: u16, result: float) -> None:
    for place, word in enumerate(words_of(result)):
        poke_word({heap}, at + 2 * place, word)

def main() -> None:
    while (batch := interrupt(0x60))[1]:
        at: u16 = 0
        while at < batch[1]:
            x, y, n = number(at), number(at + 8), (peek_word({heap}, at + 16) & 4095) - 2048
            end = at + 20 + peek_word({heap}, at + 18)
            text = ""
            for place in range(at + 20, end):
                text += chr(peek_word({heap}, place) & 127)
{branches}
            at = end
"""
_BATCH_BYTES = 30_000


def _is_text(expression):
    return expression.startswith('f"')


def driver(folder, expressions):
    branches = [
        f"            if batch[0] == {number}: "
        + (f"print({it})" if _is_text(it) else f"answer(at, {it})")
        for number, it in enumerate(expressions)
    ]
    path = folder / "driver.py"
    path.write_text(_DRIVER.format(heap=HEAP, branches="\n".join(branches)))
    return build(path, Options())


class Evaluation(Dos):
    """At each INT 60h it takes a batch's answers, which are over the cases, and gives the next."""

    def __init__(self, executable, number, cases):
        super().__init__(executable.exe)
        self.numbers = []
        self._number, self._cases, self._starts = number, iter(cases), []

    def int_60(self):
        answers = self.read(HEAP, 0, 0x8000)
        self.numbers += [struct.unpack_from("<d", answers, at)[0] for at in self._starts]
        self._starts, batch = [], bytearray()
        while len(batch) < _BATCH_BYTES and (case := next(self._cases, None)):
            self._starts.append(len(batch))
            x, y, n, text = case
            batch += struct.pack("<ddHH", x, y, n + 2048, len(text)) + text.encode("ascii")
        self.write(HEAP, 0, batch)
        self.ax, self.bx = self._number, len(batch)


def on_dos(executable, expressions, expression, cases):
    machine = Evaluation(executable, expressions.index(expression), cases)
    result = machine.run(seconds=3600)
    assert result.status == 0, result.lines[-1]
    return result.lines if _is_text(expression) else machine.numbers


def on_cpython(expression, cases):
    """The cases for which it has a real answer, and the answers."""
    function, kept, answers = eval(f"lambda x, y, n, text: {expression}"), [], []
    for case in cases:
        try:
            answer = function(*case)
        except (ArithmeticError, ValueError):
            continue
        if not isinstance(answer, complex):
            kept.append(case)
            answers.append(answer)
    return kept, answers


def units_apart(one, other):
    """In the last place. Signs must agree, even those of zeros."""
    if isinstance(one, str):
        return 0 if one == other else math.inf
    if math.isnan(one) or math.isnan(other):
        return 0 if math.isnan(one) and math.isnan(other) else math.inf
    first, second = struct.unpack("<2q", struct.pack("<2d", one, other))
    return abs(first - second)


# Cases


@cache
def edges():
    sizes = [5e-324, 1.5e-323, 2.0**-1022, 2.0**-537, 0.5, 1.0, 2.0**31, 2.0**52, 2.0**53, 1e23]
    sizes += [math.nextafter(it, way) for it in sizes for way in (0, math.inf)]
    sizes += [0.1, 1.5, 2.0, 2.5, 3.0, 10.0, math.pi, 709.7, 1e300, 1.7976931348623157e308]
    return [*(sign * it for it in sorted({*sizes, math.inf}) for sign in (1, -1)), math.nan]


def edge_cases(expression):
    names = compile(expression, "", "eval").co_names
    rights = edges() if "y" in names else [0.0]
    counts = (-308, -1, 0, 1, 17, 323, 1100) if "n" in names else [0]
    return [(*case, "") for case in product(edges(), rights, counts)]


def everyday(chance):
    return chance.uniform(-10, 10) * 10 ** chance.randint(-3, 3)


def _mantissa(chance):
    """Long runs of zeros or ones make ties, carries and bad guesses at a quotient."""
    if chance.random() < 0.5:
        return chance.getrandbits(52)
    bits = 0
    for _ in range(chance.randrange(5)):
        bits ^= (1 << chance.randrange(53)) - 1
    return bits


def any_float(chance):
    kind = chance.randrange(8)
    if kind < 2:
        return everyday(chance)
    if kind == 2:
        return chance.randint(-99999, 99999) / chance.choice((1, 2, 8, 10, 100, 1000))
    low, high = ((0, 2046), (0, 60), (1010, 1035), (1010, 1035), (960, 1085))[kind - 3]
    bits = chance.getrandbits(1) << 63 | chance.randint(low, high) << 52 | _mantissa(chance)
    return struct.unpack("<d", struct.pack("<Q", bits))[0]


def any_case(chance):
    x, y = any_float(chance), any_float(chance)
    if chance.random() < 0.1:
        y = x * (1 + chance.randint(-9, 9) * 2.0 ** -chance.randint(1, 53))
    return x, y, chance.randint(-3, 20), ""


def any_decimal(chance):
    """As a case. Many are at or just beside a point that is halfway between two doubles."""
    x, kind = any_float(chance), chance.randrange(8)
    if kind < 2:
        exact = Context(prec=800)
        half = exact.divide(exact.add(Decimal(x), Decimal(math.nextafter(x, 0))), 2)
        figures, _, power = f"{half:e}".partition("e")
        figures = (figures, figures[:-1], f"{figures}{1:0{chance.randint(1, 40)}}")
        text = f"{chance.choice(figures)}e{power}"
    elif kind < 7:
        text = repr(x) if kind < 4 else f"{x:.{chance.randint(0, 20)}{chance.choice('eEg')}}"
    else:
        text = f"{chance.randint(0, 999999)}e{chance.randint(-335, 312)}"
    return 0.0, 0.0, 0, text
