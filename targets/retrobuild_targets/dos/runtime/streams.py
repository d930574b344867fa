"""Standard input and output, as text files with DOS's line ends."""

from typing import Annotated, Final

from retrobuild import Capacity, i16, u8, u16
from retrobuild.api.directives import inline, intrinsic
from retrobuild_targets.dos.intrinsics import (
    Feature,
    address,
    byte_of,
    character_of,
    interrupt,
    shown_byte,
    table_address,
    text_address,
    uses,
)
from retrobuild_targets.dos.runtime.bios import CTRL_Z, DOS, ENTER, LINE_FEED
from retrobuild_targets.dos.runtime.guard import check_break

LONGEST_LINE: Final = 255
Line = Annotated[str, Capacity(LONGEST_LINE)]

_INPUT, _OUTPUT, _ERRORS = 0, 1, 2
_WRITE_MESSAGE, _READ, _WRITE, _DESCRIBE = 0x0900, 0x3F00, 0x4000, 0x4400
_REDIRECT = 0x4600
_DEVICE_AND_KEYBOARD, _DEVICE_AND_SCREEN = 0x81, 0x82
_LINE_END: Final = b"\r\n"

_byte: list[u8] = [0]
_last_read: u8 = 0
_line_is_open = False


@intrinsic()
def has_failed() -> bool:
    raise NotImplementedError


@intrinsic()
def write_line_end() -> None:
    raise NotImplementedError


def input_is_the_keyboard() -> bool:
    """The script player takes this question for the start of an `input`."""
    kind = interrupt(DOS, ax=_DESCRIBE, bx=_INPUT).dx
    return kind & _DEVICE_AND_KEYBOARD == _DEVICE_AND_KEYBOARD


def output_is_the_screen() -> bool:
    kind = interrupt(DOS, ax=_DESCRIBE, bx=_OUTPUT).dx
    return kind & _DEVICE_AND_SCREEN == _DEVICE_AND_SCREEN


def send_output_to_errors() -> None:
    """The script player skips this call, so that it gathers both streams."""
    interrupt(DOS, ax=_REDIRECT, bx=_ERRORS, cx=_OUTPUT)


def write_output(text: str) -> None:
    start = 0
    for place in range(len(text)):
        if text[place] == "\n":
            _write(text_address(text) + start, place - start)
            end_output_line()
            start = place + 1
        elif uses(Feature.STAND_INS) and shown_byte(text[place]) != byte_of(text[place]):
            _write(text_address(text) + start, place - start)
            _byte[0] = shown_byte(text[place])
            _write(address(_byte), 1)
            start = place + 1
    _write(text_address(text) + start, len(text) - start)


@inline
def write_digits_out(digits: str) -> None:
    _write(text_address(digits), len(digits))


def end_output_line() -> None:
    global _line_is_open
    _line_is_open = False
    write_line_end()
    check_break()


def end_typed_line() -> None:
    """Through DOS and not the BIOS, since DOS counts columns to expand tabs."""
    global _line_is_open
    interrupt(DOS, ax=_WRITE, bx=_ERRORS, cx=len(_LINE_END), dx=table_address(_LINE_END))
    if output_is_the_screen():
        _line_is_open = False


def note_line_end(text: str) -> None:
    """Of text that was written with no line end to follow it."""
    global _line_is_open
    if text:
        _line_is_open = text[-1] != "\n"


@inline
def make_way_for_failure() -> None:
    """Its message gets a line of its own."""
    if _line_is_open and has_failed():
        interrupt(DOS, ax=_WRITE_MESSAGE, dx=table_address(_LINE_END + b"$"))


@inline
def _write(start: u16, count: i16) -> None:
    # Writing no bytes would cut a file short at this point.
    if count:
        interrupt(DOS, ax=_WRITE, bx=_OUTPUT, cx=count, dx=start)


def read_input_line() -> Line:
    """From a file, whose lines may end in CR LF, LF or CR. It ends at a Ctrl-Z, if it has one."""
    follows_return = _last_read == ENTER
    code = _read_byte()
    if code == LINE_FEED and follows_return:
        code = _read_byte()
    assert code != CTRL_Z, ("END OF INPUT", EOFError, "EOF when reading a line")
    line: Line = ""
    while code not in (ENTER, LINE_FEED, CTRL_Z):
        assert len(line) < LONGEST_LINE, "INPUT LINE TOO LONG"
        assert can_hold(code), "BAD CHARACTER"
        line += character_of(code)
        code = _read_byte()
    return line


@inline
def can_hold(code: u8) -> bool:
    """False for a byte that the program has lent to a character from outside code page 437."""
    return not uses(Feature.STAND_INS) or shown_byte(character_of(code)) == code


def _read_byte() -> u8:
    """One at a time, so that a batch file's next program gets the lines that are left."""
    global _last_read
    if _last_read != CTRL_Z:
        answer = interrupt(DOS, ax=_READ, bx=_INPUT, cx=1, dx=address(_byte))
        _last_read = CTRL_Z if answer.carry or answer.ax == 0 else _byte[0]
        check_break()
    return _last_read
