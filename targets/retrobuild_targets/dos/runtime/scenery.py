"""What surrounds the panel: its frame, the game's name and a legend of the keys.

A colour card shows it in 40 columns, where letters are twice as wide and a CGA makes no snow.
A monochrome card has only 80, and shows the same layout in the middle.
"""

from typing import Final

from retrobuild import HEIGHT, WIDTH, i16, u8, u16
from retrobuild.api.context import current_build
from retrobuild.api.directives import build_time, inline
from retrobuild_targets.dos.intrinsics import byte_of, fill_words, interrupt, poke_word, shown_byte
from retrobuild_targets.dos.runtime.bios import VIDEO, move_cursor, type_code, type_line
from retrobuild_targets.dos.runtime.display import (
    COLOR_40,
    MONOCHROME,
    Owner,
    is_monochrome,
    take_over,
    text_segment,
)

GLASS: Final = 0x7000
"""Black on light grey, which both kinds of card can show."""
BLANK: Final = GLASS + ord(" ")

_LEFT, _TOP = 12, 5
_TOP_EDGE, _SIDES, _BOTTOM_EDGE = (text.encode("cp437") for text in ("╔═╗", "║ ║", "╚═╝"))
_EDGES: Final = _TOP_EDGE + _SIDES + _BOTTOM_EDGE
_LOWER_HALF, _UPPER_HALF, _BLOCK = "▄▀█".encode("cp437")
_PC_KEYS: Final = ("F1-F5", "Enter", "  Tab", "  Esc", "Space", " Bksp", "   F6", "   F7")
_KEYPAD: Final = ("top row", "ENTER", "ALPHA", "CLEAR", "2ND", "DEL", "MODE", "(-)")

_segment: u16 = 0
_columns: u8 = 40


@inline
def segment() -> u16:
    return _segment


def cell(x: i16, y: i16) -> u16:
    """Where a cell is in video memory, counting from the panel's first."""
    return 2 * ((y + _TOP) * _columns + x + _LEFT + _columns // 2 - 20) & 0xFFF


def draw_scenery() -> None:
    global _segment, _columns
    monochrome = is_monochrome()
    take_over(Owner.PANEL, MONOCHROME if monochrome else COLOR_40)
    _segment, _columns = text_segment(), 80 if monochrome else 40
    hide_cursor()
    plain, bright = (0x0700, 0x0F00) if monochrome else (0x1700, 0x1E00)
    fill_words(_segment, 0, plain + ord(" "), 25 * _columns)
    write((WIDTH - len(_title())) // 2, -3, _title(), bright)
    for y in range(-1, HEIGHT + 1):
        for x in range(-2, WIDTH + 2):
            poke_word(_segment, cell(x, y), GLASS + _frame_code(x, y))
        if not monochrome:
            poke_word(_segment, cell(WIDTH + 2, y), 0x1000 + (_LOWER_HALF if y < 0 else _BLOCK))
    if not monochrome:
        fill_words(_segment, cell(-1, HEIGHT + 1), 0x1000 + _UPPER_HALF, WIDTH + 4)
    for number in range(len(_PC_KEYS)):
        x, y = number % 2 * 16 - 6, HEIGHT + 3 + number // 2
        write(x, y, _PC_KEYS[number], bright)
        write(x + 6, y, _KEYPAD[number], plain)
    write(2, HEIGHT + 8, "Ctrl-C", bright)
    write(9, HEIGHT + 8, "quits", plain)


@build_time
def _title() -> str:
    return " ".join(current_build().name)


def write(x: i16, y: i16, text: str, attribute: u16) -> None:
    place = cell(x, y)
    for number in range(len(text)):
        is_control = byte_of(text[number]) < ord(" ")
        code = ord(" ") if is_control else shown_byte(text[number])
        poke_word(_segment, place + 2 * number, attribute + code)


def _frame_code(x: i16, y: i16) -> u8:
    row = 0 if y < 0 else 3 if y < HEIGHT else 6
    return _EDGES[row + (0 if x == -2 else 1 if x <= WIDTH else 2)]


def type_framed(cells: list[u8]) -> None:
    """Write a copy of the panel at DOS's cursor."""
    for y in range(-1, HEIGHT + 1):
        for x in range(-2, WIDTH + 2):
            inside = 0 <= x < WIDTH and 0 <= y < HEIGHT
            type_code(cells[y * WIDTH + x] if inside else _frame_code(x, y))
        type_line("")


def show_cursor(x: i16, y: i16) -> None:
    row, column = divmod(cell(x, y) // 2, _columns)
    move_cursor(row * 256 + column)
    interrupt(VIDEO, ax=0x0100, cx=0x0607 if _columns == 40 else 0x0B0C)


def hide_cursor() -> None:
    interrupt(VIDEO, ax=0x0100, cx=0x2000)
