"""What was typed after SHUFFLE under DOS."""

from dataclasses import dataclass
from typing import Annotated, Final

from retrobuild import Capacity, arguments, i16

NO_SEED: Final = -1
LARGEST_SEED: Final = "32767"
LONGEST_PATH: Final = 64

FileName = Annotated[str, Capacity(LONGEST_PATH + len(".LBM"))]

USAGE: Final = (
    "A sliding puzzle made of any Deluxe Paint picture in this folder.",
    "",
    "SHUFFLE [NAME.LBM] [/SEED:n] [/CALC]",
    "",
    "  NAME.LBM  Starts on this picture, with no title screens.",
    "  /SEED:n   Fixes the shuffle: the same n, from 0 to 32767, gives the same one.",
    "  /CALC     Plays the TI-83 version, in text mode.",
    "  /?        Shows this help.",
)


@dataclass
class CommandLine:
    picture: FileName = ""
    seed: i16 = NO_SEED
    wants_calculator: bool = False
    wants_help: bool = False
    complaint: str = ""

    def read(self) -> None:
        for word in arguments():
            # DOS commands take A/B/C for A /B /C.
            start = 0
            while (end := word.find("/", start + 1)) > 0:
                self.take(word[start:end].upper())
                start = end
            self.take(word[start:].upper())

    def take(self, word: str) -> None:
        if word == "/?":
            self.wants_help = True
        elif word == "/CALC":
            self.wants_calculator = True
        elif word.startswith("/SEED:"):
            self.take_seed(word[len("/SEED:") :])
        elif word.startswith("/"):
            self.complaint = f"Unknown switch {word[:20]}"
        elif self.picture:
            self.complaint = "Name just one picture"
        elif len(word) > LONGEST_PATH:
            self.complaint = "The picture's name is too long"
        else:
            self.picture = word if word.rfind(".") > word.rfind("\\") else word + ".LBM"

    def take_seed(self, digits: str) -> None:
        width = len(LARGEST_SEED)
        if digits.isdigit() and len(digits) <= width and digits.zfill(width) <= LARGEST_SEED:
            self.seed = int(digits)
        else:
            self.complaint = f"/SEED: takes a number from 0 to {LARGEST_SEED}"
