"""DOS's file calls, made so that a disk error is just a failure."""

from typing import Final

from retrobuild import i16, i32, u8, u16
from retrobuild_targets.dos.intrinsics import address, byte_of, data_segment, interrupt, signed
from retrobuild_targets.dos.runtime.bios import DOS
from retrobuild_targets.dos.runtime.guard import catch_disk_errors, had_disk_error

FAILED: Final = -1
CREATE, OPEN, CLOSE, READ, WRITE = 0x3C00, 0x3D00, 0x3E00, 0x3F00, 0x4000
DELETE, SEEK, RENAME = 0x4100, 0x4200, 0x5600
_PATH_BYTES: Final = 80

_paths: list[u8] = [0] * (2 * _PATH_BYTES)


def path(name: str, slot: i16 = 0) -> u16:
    """The address of a copy of the name that ends in a zero. One that is too long is left empty."""
    start = slot * _PATH_BYTES
    length = len(name) if len(name) < _PATH_BYTES else 0
    for place in range(length):
        _paths[start + place] = byte_of(name[place])
    _paths[start + length] = 0
    return address(_paths) + start


def call(function: u16, handle: i16 = 0, count: i32 = 0, data: i32 = 0, other: u16 = 0) -> i16:
    """What DOS answers, without its top bit, or `FAILED`."""
    catch_disk_errors()
    answer = interrupt(DOS, function, handle, count, data, di=other, es=data_segment())
    return FAILED if answer.carry or had_disk_error() else signed(answer.ax & 0x7FFF)
