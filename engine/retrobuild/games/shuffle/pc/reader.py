"""The open file, seen through a window, so that it may be of any size."""

from dataclasses import dataclass, field
from typing import Final

from retrobuild import i16, u8, u16
from retrobuild.pc import read_file, seek_file

WINDOW_BYTES: Final = 6144


@dataclass
class Reader:
    window: list[u8] = field(default_factory=lambda: [0] * WINDOW_BYTES)
    start: int = 0
    """Where in the file the window starts."""
    at: u16 = 0
    """Where in the window the next byte is."""
    end: u16 = 0
    has_failed: bool = False

    @property
    def position(self) -> int:
        return self.start + self.at

    @property
    def ready(self) -> u16:
        """How many bytes can be taken before the window has to slide."""
        return self.end - self.at

    @property
    def next(self) -> u8:
        return self.window[self.at]

    def seek(self, position: int) -> None:
        if self.start <= position < self.start + self.end:
            self.at = position - self.start
        else:
            self.start, self.at, self.end = position, 0, 0

    def has(self, count: u16) -> bool:
        """Whether this many bytes follow. If so they are in the window, ready to be taken."""
        return self.ready >= count or self.slide_window() >= count

    def slide_window(self) -> i16:
        """Start the window at the next byte, and return how many it then holds."""
        self.start, self.at = self.position, 0
        seek_file(self.start)
        count = read_file(self.window)
        self.end = max(count, 0)
        self.has_failed |= count < 0
        return count

    def byte(self) -> u8:
        value = self.window[self.at]
        self.at += 1
        return value

    def word(self) -> u16:
        high: u16 = self.byte()
        return high << 8 | self.byte()

    def long(self) -> int:
        """Big-endian and signed, as in all IFF files."""
        high = self.word()
        return ((high ^ 0x8000) - 0x8000) * 0x10000 + self.word()

    def tag(self) -> str:
        return chr(self.byte()) + chr(self.byte()) + chr(self.byte()) + chr(self.byte())

    def copy(self, count: u16, row: list[u8], start: u16) -> None:
        for index in range(count):
            row[start + index] = self.window[self.at + index]
        self.at += count
