"""Ctrl-C and disk errors. Left to DOS, either would end the program without `finish`.

A break only sets a flag, and a disk error fails its call. DOS puts both vectors back by itself
when the program ends.
"""

from typing import Final

from retrobuild import u16
from retrobuild.api.directives import inline, intrinsic
from retrobuild.compiler.library.internals import catches
from retrobuild_targets.dos.intrinsics import exit_program, peek, poke

BREAK_STATUS: Final = 130
CTRL_C: Final = 0x2E03
_BIOS_BREAK: Final = 0x471
"""DOS reports Ctrl-Break as Ctrl-C, but only Ctrl-Break makes the BIOS set this byte's top bit."""

_game_takes_ctrl_c = False
_ctrl_c_waits = False


@intrinsic()
def catch_break() -> None:
    raise NotImplementedError


@intrinsic()
def take_break() -> bool:
    """Whether DOS has seen Ctrl-C since the last call."""
    raise NotImplementedError


@intrinsic()
def catch_disk_errors() -> None:
    raise NotImplementedError


@intrinsic()
def had_disk_error() -> bool:
    """Whether DOS would have asked "Abort, Retry, Ignore?" since `catch_disk_errors`."""
    raise NotImplementedError


def catch_ctrl_c() -> None:
    global _game_takes_ctrl_c
    check_break()
    _game_takes_ctrl_c = True
    forget_breaks()


def forget_breaks() -> None:
    take_break()
    if _game_takes_ctrl_c:
        poke(0, _BIOS_BREAK, 0)


@inline
def check_break() -> None:
    """Act on a break that DOS took out of the keyboard's buffer."""
    global _ctrl_c_waits
    if take_break():
        if catches(KeyboardInterrupt) and not _game_takes_ctrl_c and not _was_ctrl_break():
            raise KeyboardInterrupt
        if not _game_takes_ctrl_c or _was_ctrl_break():
            exit_program(BREAK_STATUS)
        _ctrl_c_waits = _game_takes_ctrl_c


@inline
def _was_ctrl_break() -> bool:
    return peek(0, _BIOS_BREAK) & 0x80 != 0


@inline
def check_keystroke(keystroke: u16) -> None:
    """Ctrl-Break arrives as 0. No handler gets that, so there is always a way out."""
    if catches(KeyboardInterrupt) and is_ctrl_c(keystroke) and not _game_takes_ctrl_c:
        raise KeyboardInterrupt
    if keystroke == 0 or (is_ctrl_c(keystroke) and not _game_takes_ctrl_c):
        exit_program(BREAK_STATUS)


@inline
def is_ctrl_c(keystroke: u16) -> bool:
    return keystroke & 0xFF == CTRL_C & 0xFF


@inline
def is_caught(keystroke: u16) -> bool:
    return _game_takes_ctrl_c and is_ctrl_c(keystroke)


@inline
def take_ctrl_c() -> bool:
    """Whether DOS has seen a Ctrl-C that is the game's to read."""
    global _ctrl_c_waits
    if not _game_takes_ctrl_c:
        return False
    check_break()
    waited, _ctrl_c_waits = _ctrl_c_waits, False
    return waited
