"""Drawing a Deluxe Paint picture, centred and cropped to the screen.

The file is a series of chunks: a tag, a length, and data padded to an even length. BMHD describes
the pixels, CMAP has the colours, and BODY has the rows. In the form PBM a row has a byte for each
pixel; in ILBM it has a plane for each bit of the colour number. Nothing in the file is trusted.
"""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Annotated, Final

from retrobuild import Capacity, i16, u8, u16
from retrobuild.pc import close_file, draw_row, merge_plane, open_file

from .palette import BLACK, COLORS, Color, Palette
from .reader import Reader
from .shapes import HEIGHT, SCREEN, WIDTH

LARGEST_SIDE: Final = 4096
LONGEST_FILE: Final = 0x2000_0000
HEADER_BYTES: Final = 20
MASK_PLANE: Final = 1
HOLD_AND_MODIFY: Final = 0x800
HALF_BRIGHT_PLANES, HALF_BRIGHT_COLORS = 6, 32
NO_RUN: Final = 128
LONGEST_RUN: Final = 129

Row = Annotated[list[u8], Capacity(LARGEST_SIDE)]
"""As it is stored: a byte for each pixel, or one plane of bits."""
Pixels = Annotated[list[u8], Capacity(WIDTH + 8)]
"""What shows of a planar row, widened to whole bytes of a plane."""


class Problem(IntEnum):
    NONE = 0
    MISSING = auto()
    DISK = auto()
    FOREIGN = auto()
    TRUNCATED = auto()
    BAD_CHUNK = auto()
    BAD_HEADER = auto()
    BAD_ROWS = auto()
    PACKING = auto()
    HAM = auto()
    TRUE_COLOR = auto()
    TOO_DEEP = auto()
    ROW_PALETTES = auto()
    TOO_LARGE = auto()


EXPLANATIONS: Final = {
    Problem.MISSING: "The file cannot be opened.",
    Problem.DISK: "The disk cannot be read.",
    Problem.FOREIGN: "It is not a Deluxe Paint file.",
    Problem.TRUNCATED: "The file is truncated.",
    Problem.BAD_CHUNK: "It is corrupt: a bad chunk length.",
    Problem.BAD_HEADER: "It is corrupt: a bad header.",
    Problem.BAD_ROWS: "It is corrupt: bad pixel data.",
    Problem.PACKING: "Its compression is unknown.",
    Problem.HAM: "HAM pictures cannot be shown.",
    Problem.TRUE_COLOR: "24-bit pictures cannot be shown.",
    Problem.TOO_DEEP: "It has more than 8 planes.",
    Problem.ROW_PALETTES: "It has a palette for each row.",
    Problem.TOO_LARGE: f"It is over {LARGEST_SIDE} pixels a side.",
}


def cure(problem: Problem) -> str:
    """For what is wrong with the file itself. Some files are past converting."""
    if problem in (Problem.MISSING, Problem.DISK):
        return ""
    if problem in (Problem.FOREIGN, Problem.HAM, Problem.TRUE_COLOR):
        return 'Convert it with "retrobuild picture".'
    return 'Remake it with "retrobuild picture".'


@dataclass
class Loader:
    file: Reader
    palette: Palette
    is_planar: bool = False
    width: u16 = 0
    height: u16 = 0
    planes: u8 = 0
    masking: u8 = 0
    packing: u8 = 0
    amiga_mode: u16 = 0
    color_count: int = 0
    has_row_palettes: bool = False
    body: int = 0
    body_end: int = 0

    def load(self) -> Problem:
        if problem := self.read_form() or self.read_chunks() or self.check_header():
            return problem
        self.complete_palette()
        if self.width < WIDTH or self.height < HEIGHT:
            SCREEN.paint(self.palette.darkest())
        if self.is_planar:
            return self.draw_body((self.width + 15) // 16 * 2)
        # Some programs pad a row of odd length and some do not. Only the right guess can succeed.
        if self.width % 2 and not self.draw_body(self.width + 1):
            return Problem.NONE
        return self.draw_body(self.width)

    # The chunks

    def read_form(self) -> Problem:
        file = self.file
        if not file.has(4) or file.tag() != "FORM":
            return Problem.FOREIGN
        if not file.has(8):
            return Problem.TRUNCATED
        file.long()  # The form's length, which is often wrong.
        form = file.tag()
        self.is_planar = form == "ILBM"
        return Problem.NONE if form in ("ILBM", "PBM ") else Problem.FOREIGN

    def read_chunks(self) -> Problem:
        file = self.file
        while not (self.body and self.color_count) and file.has(8):
            tag, length = file.tag(), file.long()
            if not 0 <= length <= LONGEST_FILE - file.position:
                return Problem.NONE if self.body else Problem.BAD_CHUNK
            end = file.position + length
            if tag == "BMHD" and length >= HEADER_BYTES and file.has(HEADER_BYTES):
                self.read_header()
            elif tag == "CAMG" and length >= 4 and file.has(4):
                self.amiga_mode = file.long() & 0xFFFF
            elif tag == "CMAP" and not self.read_colors(min(length // 3, COLORS)):
                return Problem.TRUNCATED
            elif tag in ("CTBL", "PCHG", "SHAM"):
                self.has_row_palettes = True
            elif tag == "BODY":
                self.body, self.body_end = file.position, end
            file.seek(end + length % 2)
        return Problem.NONE if self.body else Problem.TRUNCATED

    def read_header(self) -> None:
        file = self.file
        self.width, self.height = file.word(), file.word()
        file.long()  # The picture's place on its page.
        self.planes, self.masking, self.packing = file.byte(), file.byte(), file.byte()

    def read_colors(self, count: int) -> bool:
        file = self.file
        if not file.has(3 * count):
            return False
        for number in range(count):
            color = Color(file.byte() >> 2, file.byte() >> 2, file.byte() >> 2)
            self.palette.colors[number] = color
        self.color_count = count
        return True

    def check_header(self) -> Problem:
        if self.planes in (24, 32):
            return Problem.TRUE_COLOR
        if not (self.width and self.height and self.planes):
            return Problem.BAD_HEADER
        if self.planes > 8:
            return Problem.TOO_DEEP
        if self.is_planar and self.amiga_mode & HOLD_AND_MODIFY:
            return Problem.HAM
        if self.has_row_palettes:
            return Problem.ROW_PALETTES
        if max(self.width, self.height) > LARGEST_SIDE:
            return Problem.TOO_LARGE
        return Problem.PACKING if self.packing > 1 else Problem.NONE

    def complete_palette(self) -> None:
        colors = self.palette.colors
        if not self.color_count:
            last = (1 << self.planes) - 1 if self.is_planar else COLORS - 1
            for number in range(last + 1):
                level = (number * 255 + last // 2) // last
                colors[number] = Color(level >> 2, level >> 2, level >> 2)
        elif self.planes == HALF_BRIGHT_PLANES and self.color_count <= HALF_BRIGHT_COLORS:
            # On an Amiga the sixth plane halves the brightness. Not every file says so.
            for number in range(HALF_BRIGHT_COLORS):
                colors[HALF_BRIGHT_COLORS + number] = BLACK.blend(colors[number], 1, 2)

    # The pixels

    def draw_body(self, row_bytes: i16) -> Problem:
        width: i16 = self.width
        height: i16 = self.height
        shown = min(width, WIDTH)
        x, cropped = (WIDTH - shown) // 2, (width - shown) // 2
        top = (HEIGHT - height) // 2 if height < HEIGHT else -((height - HEIGHT) // 2)
        row: Row = [0] * row_bytes
        pixels: Pixels = [0] * ((cropped % 8 + shown + 7) // 8 * 8)
        self.file.seek(self.body)
        for y in range(top, top + height):
            is_shown = 0 <= y < HEIGHT
            if self.is_planar:
                problem = self.read_planes(row, cropped // 8, pixels, is_shown)
            else:
                problem = self.read(row)
            if self.file.position > self.body_end:
                return Problem.BAD_ROWS
            if problem:
                return problem
            if is_shown and self.is_planar:
                draw_row(x, y, pixels, cropped % 8, shown)
            elif is_shown:
                draw_row(x, y, row, cropped, shown)
        return Problem.NONE

    def read_planes(self, row: Row, first: int, pixels: Pixels, is_shown: bool) -> Problem:
        """The pixels start at byte `first` of each plane."""
        for index in range(len(pixels)):
            pixels[index] = 0
        for plane in range(self.planes + (self.masking == MASK_PLANE)):
            if problem := self.read(row):
                return problem
            if is_shown and plane < self.planes:
                if first:
                    for index in range(len(pixels) // 8):
                        row[index] = row[first + index]
                merge_plane(pixels, row, 1 << plane)
        return Problem.NONE

    def read(self, row: Row) -> Problem:
        if self.packing:
            return self.unpack(row)
        if not self.file.has(len(row)):
            return Problem.TRUNCATED
        self.file.copy(len(row), row, 0)
        return Problem.NONE

    def unpack(self, row: Row) -> Problem:
        """A run is a code and then, below 128, bytes to copy or, above it, one byte to repeat."""
        file = self.file
        filled = 0
        while filled < len(row):
            if file.ready < LONGEST_RUN and not self.has_run():
                return Problem.TRUNCATED
            code = file.byte()
            if code < NO_RUN:
                if filled + code >= len(row):
                    return Problem.BAD_ROWS
                file.copy(code + 1, row, filled)
                filled += code + 1
            elif code > NO_RUN:
                end = filled + 257 - code
                if end > len(row):
                    return Problem.BAD_ROWS
                value = file.byte()
                for index in range(filled, end):
                    row[index] = value
                filled = end
        return Problem.NONE

    def has_run(self) -> bool:
        """Whether a whole run follows. If so it is in the window."""
        file = self.file
        return file.slide_window() >= 2 and (file.next >= NO_RUN or file.ready >= file.next + 2)


def load(name: str, palette: Palette) -> Problem:
    """Draw the picture, and fill in a black palette. A problem may leave both half done."""
    if not open_file(name, beside_program=True):
        return Problem.MISSING
    file = Reader()
    problem = Loader(file, palette).load()
    close_file()
    return Problem.DISK if file.has_failed else problem
