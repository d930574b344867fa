"""The choices that are remembered from one game to the next."""

from dataclasses import dataclass
from typing import Final

from retrobuild import load_list, save_list

SLOT: Final = "options"
VERSION: Final = 1
NAME_AT: Final = 4
LONGEST_NAME: Final = len("FILENAME.LBM")


@dataclass
class Options:
    numbers: bool = False
    grid: bool = True
    scrolls: bool = True
    picture: str = ""

    def store(self) -> None:
        switches = [VERSION, int(self.numbers), int(self.grid), int(self.scrolls)]
        save_list(SLOT, switches + [ord(character) for character in self.picture])

    def restore(self) -> None:
        saved = load_list(SLOT)
        if NAME_AT <= len(saved) <= NAME_AT + LONGEST_NAME and saved[0] == VERSION:
            self.numbers, self.grid, self.scrolls = bool(saved[1]), bool(saved[2]), bool(saved[3])
            self.picture = "".join(chr(saved[at] & 0xFF) for at in range(NAME_AT, len(saved)))
