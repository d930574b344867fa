"""`print` and `input`: on the standard streams, or in the panel of a program that also draws."""

from typing import Annotated, Final

from retrobuild import Capacity, i32, u8
from retrobuild.api.directives import inline
from retrobuild_targets.dos.intrinsics import Feature, character_of, declare, imports_api, uses
from retrobuild_targets.dos.runtime import panel
from retrobuild_targets.dos.runtime.bios import (
    CTRL_Z,
    ENTER,
    TAB,
    erased_by,
    rub_out,
    take_keystroke,
    type_code,
)
from retrobuild_targets.dos.runtime.display import Owner, owner
from retrobuild_targets.dos.runtime.streams import (
    LONGEST_LINE,
    Line,
    can_hold,
    end_output_line,
    end_typed_line,
    input_is_the_keyboard,
    note_line_end,
    output_is_the_screen,
    read_input_line,
    write_digits_out,
    write_output,
)

LONGEST_ENTRY: Final = 64
Entry = Annotated[str, Capacity(LONGEST_ENTRY)]

_DELETE: Final = 127


def write_text(text: str) -> None:
    if _has_screen():
        panel.show_text(text)
    if _output_is_free():
        write_output(text)
        note_line_end(text)


def print_text(text: str) -> None:
    if _has_screen():
        panel.show_text(text)
    if _output_is_free():
        write_output(text)
    _end_line(panel.Side.LEFT)


def print_number(number: i32) -> None:
    digits = str(number)
    is_alone = imports_api() and not panel.holds_text()
    if _has_screen():
        panel.show_text(digits)
    if _output_is_free():
        write_digits_out(digits)
    _end_line(panel.Side.RIGHT if number >= 0 and is_alone else panel.Side.LEFT)


@inline
def _end_line(side: panel.Side) -> None:
    if _has_screen():
        panel.show_held_line(side)
    if _output_is_free():
        end_output_line()


@inline
def _has_screen() -> bool:
    return imports_api() and uses(Feature.SCREEN)


@inline
def _output_is_free() -> bool:
    """Whether writing to it would leave the game's screen unspoilt."""
    return not _has_screen() or owner() is Owner.DOS or not output_is_the_screen()


def input_line(prompt: str) -> str:
    declare(Feature.TYPED_TEXT)
    if _has_screen():
        panel.show_panel()
    write_text(prompt)
    is_typed = input_is_the_keyboard()
    if _has_screen():
        return _type_in_panel()
    return _type_at_cursor() if is_typed else read_input_line()


def _type_at_cursor() -> Line:
    """DOS's own editor stops at 127 characters, and DOSBox's takes arrow keys for letters."""
    line: Line = ""
    while (code := _take_code()) != ENTER:
        assert code != CTRL_Z or line, ("END OF INPUT", EOFError, "EOF when reading a line")
        if _is_text(code) and len(line) < LONGEST_LINE:
            type_code(max(code, ord(" ")))
            line += character_of(code)
        for _ in range(erased_by(code, len(line))):
            line = line[:-1]
            rub_out()
    end_typed_line()
    return line


def _type_in_panel() -> Entry:
    indent = panel.show_prompt()
    entry: Entry = ""
    while (code := _take_code()) != ENTER:
        if _is_text(code) and len(entry) < LONGEST_ENTRY:
            panel.echo(indent + len(entry), max(code, ord(" ")))
            entry += character_of(code)
        for _ in range(erased_by(code, len(entry))):
            entry = entry[:-1]
            panel.echo(indent + len(entry), ord(" "))
        panel.cursor_to(indent + len(entry))
    panel.end_entry(indent + len(entry))
    return entry


def _take_code() -> u8:
    return take_keystroke() & 0xFF


def _is_text(code: u8) -> bool:
    return (code >= ord(" ") or code == TAB) and code != _DELETE and can_hold(code)
