"""Reading a file, and listing the current folder."""

from typing import Annotated, Final

from retrobuild import Capacity, i16, i32, u8, u16
from retrobuild.api.directives import inline
from retrobuild.api.pc.files import LONGEST_LISTING
from retrobuild_targets.dos.intrinsics import (
    address,
    character_of,
    interrupt,
    peek,
    peek_word,
    psp_segment,
)
from retrobuild_targets.dos.runtime.bios import DOS, ENVIRONMENT
from retrobuild_targets.dos.runtime.disk import CLOSE, FAILED, OPEN, READ, SEEK, call, path

_SET_TRANSFER_AREA, _FIND_FIRST, _FIND_NEXT = 0x1A00, 0x4E00, 0x4F00
_FOUND_NAME: Final = 30
_FAR_PAST_ANY_END: Final = 0x7FFF_0000
_LONGEST_FOLDER: Final = 67
Name = Annotated[str, Capacity(12)]
Names = Annotated[list[Name], Capacity(LONGEST_LISTING + 1)]
Folder = Annotated[str, Capacity(_LONGEST_FOLDER)]

_handle = FAILED
_found: list[u8] = [0] * 43


def open_file(name: str, beside_program: bool = False) -> bool:
    global _handle
    close_file()
    _handle = call(OPEN, data=path(name))
    if _handle == FAILED and beside_program and (folder := _own_folder()):
        _handle = call(OPEN, data=path(folder + name))
    # A name such as CON or AUX opens a device, which would wait for ever.
    if _handle != FAILED and interrupt(DOS, ax=0x4400, bx=_handle).dx & 0x80:
        close_file()
    return _handle != FAILED


@inline
def read_file(buffer: list[u8]) -> i16:
    return FAILED if _handle == FAILED else call(READ, _handle, len(buffer), address(buffer))


def seek_file(position: i32) -> None:
    if _handle != FAILED:
        place = position if position >= 0 else _FAR_PAST_ANY_END
        call(SEEK, _handle, place >> 16, place)


def close_file() -> None:
    global _handle
    if _handle != FAILED:
        call(CLOSE, _handle)
        _handle = FAILED


def list_files(extension: str, beside_program: bool = False) -> list[str]:
    names: Names = []
    _add_matches("*." + extension, names)
    if beside_program and (folder := _own_folder()):
        _add_matches(folder + "*." + extension, names)
    return names


def _add_matches(pattern: str, names: Names) -> None:
    # The usual transfer area is also the command line.
    interrupt(DOS, ax=_SET_TRANSFER_AREA, dx=address(_found))
    answer = call(_FIND_FIRST, data=path(pattern))
    while answer != FAILED:
        name = _found_name()
        place = len(names)
        while place > 0 and name < names[place - 1]:
            place -= 1
        if place == 0 or name != names[place - 1]:
            names.insert(place, name)
        if len(names) > LONGEST_LISTING:
            names.pop()
        answer = call(_FIND_NEXT)


def _own_folder() -> Folder:
    """From DOS 3.0 on, the environment is followed by a count and the program's path."""
    environment = peek_word(psp_segment(), ENVIRONMENT)
    folder: Folder = ""
    if interrupt(DOS, ax=0x3000).ax & 0xFF < 3 or not environment:
        return folder
    start: u16 = 0
    while peek_word(environment, start):
        start += 1
    while len(folder) < _LONGEST_FOLDER and (code := peek(environment, start + 4 + len(folder))):
        folder += character_of(code)
    return folder[: max(folder.rfind("\\"), folder.rfind(":")) + 1]


def _found_name() -> str:
    name: Name = ""
    while len(name) < 12 and _found[_FOUND_NAME + len(name)]:
        name += character_of(_found[_FOUND_NAME + len(name)])
    return name
