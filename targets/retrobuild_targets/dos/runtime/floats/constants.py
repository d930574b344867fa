"""The numbers that functions.py needs, which CPython works out from their series."""

from collections.abc import Iterable
from math import factorial
from typing import Final

from retrobuild import i16
from retrobuild_targets.dos.runtime.floats.wide import Wide

_BITS: Final = 1232
_UNIT: Final = 1 << _BITS
"""The private numbers here are in fixed point, with this for 1."""


def _arctangent(inverse: i16, sign: i16 = -1) -> i16:
    """Of `1 / inverse`. With a sign of 1, it is the hyperbolic one."""
    total, power, term = 0, _UNIT // inverse, 0
    while power:
        total += sign**term * (power // (2 * term + 1))
        power, term = power // inverse**2, term + 1
    return total


def _wide(numerator: i16, denominator: i16 = _UNIT) -> Wide:
    scaled = (numerator << 128) // denominator
    spare = scaled.bit_length() - 80
    words = [scaled >> spare + 16 * place & 0xFFFF for place in range(5)]
    return Wide._make([*words, scaled.bit_length() - 128 & 0xFFFF, 0])


def _series(divisors: Iterable[int]) -> bytes:
    """Each coefficient is halved to make it a fraction of 80 bits. The last comes first."""
    return b"".join((2**79 // each).to_bytes(10, "little") for each in reversed([*divisors]))


_EIGHTH_TURN: Final = 4 * _arctangent(5) - _arctangent(239)
_LN_2: Final = 2 * _arctangent(3, 1)
_LN_10: Final = 3 * _LN_2 + 2 * _arctangent(9, 1)

ZERO: Final = Wide(0, 0, 0, 0, 0, -0x3000 & 0xFFFF, 0)
ONE: Final = _wide(1, 1)
TWO: Final = _wide(2, 1)
THIRD: Final = _wide(1, 3)
PI: Final = _wide(4 * _EIGHTH_TURN)
HALF_PI: Final = _wide(2 * _EIGHTH_TURN)
LN_2: Final = _wide(_LN_2)
LOG2_E: Final = _wide(_UNIT, _LN_2)
LOG10_E: Final = _UNIT / _LN_10
LOG10_2_HEAD: Final = (_LN_2 << 41) // _LN_10 / 2**41
"""Short enough that its product with any exponent is exact."""
LOG10_2_TAIL: Final = (_LN_2 << 41) % _LN_10 / (_LN_10 << 41)
ARCTANGENTS: Final = (_wide(_EIGHTH_TURN), *(_wide(_arctangent(it)) for it in (2, 4, 8)))
"""Of 1, 1/2, 1/4 and 1/8."""
TWO_OVER_PI: Final = ((_UNIT << 16 * 73) // (2 * _EIGHTH_TURN)).to_bytes(2 * 79, "little")
"""73 words of fraction, under six of zeros."""

# Each has enough terms for 72 bits, wherever it is used.
EXPONENTIAL: Final = _series(factorial(term + 1) for term in range(16))
"""(exp(x) - 1) / x, at x"""
SINE: Final = _series(factorial(2 * term + 1) for term in range(10))
"""sin(x) / x, at -x * x"""
COSINE: Final = _series(factorial(2 * term) for term in range(11))
"""cos(x), at -x * x"""
ARCTANGENT: Final = _series(2 * term + 1 for term in range(14))
"""atan(x) / x, at -x * x; and atanh(x) / x, at x * x"""
