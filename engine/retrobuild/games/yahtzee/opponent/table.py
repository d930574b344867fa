"""How many points a card has still to come, from a table that `make opponent` fits.

The grid's 404,352 values would not fit an XT, so each is rebuilt from six factors of its row
and six of its column. `table.bin` holds the rows' factors as bytes with 128 added, then the
columns' factors and the columns' biases as little-endian 16-bit numbers.
"""

import struct
from pathlib import Path
from typing import Final

from retrobuild import i16

from .grid import COLUMNS, ROWS

RANK: Final = 6
POINT: Final = 16
"""Values are in sixteenths of a point."""

_TABLE: Final = Path(__file__).with_name("table.bin").read_bytes()
ROW_FACTORS: Final = _TABLE[: ROWS * RANK]
_WORDS: Final[tuple[int, ...]] = struct.unpack(f"<{COLUMNS * (RANK + 1)}h", _TABLE[ROWS * RANK :])
COLUMN_FACTORS: Final = _WORDS[: COLUMNS * RANK]
BIASES: Final = _WORDS[COLUMNS * RANK :]


def still_to_come(row: int, column: int) -> i16:
    total = 0
    for factor in range(RANK):
        total += (ROW_FACTORS[RANK * row + factor] - 128) * COLUMN_FACTORS[RANK * column + factor]
    return max(0, BIASES[column] + ((total + 128) >> 8))
