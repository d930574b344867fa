"""Rectangles on the screen, centred text, and motion that is paced by the clock."""

from typing import Final, NamedTuple

from retrobuild import i16
from retrobuild.pc import CHARACTER_WIDTH, Mode, Surface, clock, copy_from, draw_text, fill

WIDTH: Final = Mode.VGA_256.width
HEIGHT: Final = Mode.VGA_256.height
ARRIVED: Final = 64


class Area(NamedTuple):
    x: i16
    y: i16
    width: i16
    height: i16

    @property
    def right(self) -> i16:
        return self.x + self.width

    @property
    def bottom(self) -> i16:
        return self.y + self.height

    def holds(self, x: i16, y: i16) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def inset(self, margin: i16) -> "Area":
        x, y, width, height = self
        return Area(x + margin, y + margin, width - 2 * margin, height - 2 * margin)

    def uncovered(self, x: i16, y: i16) -> "Area":
        """The part that this area leaves behind by going straight to x, y."""
        if y == self.y:
            width = min(abs(x - self.x), self.width)
            return Area(self.x if x > self.x else self.right - width, y, width, self.height)
        height = min(abs(y - self.y), self.height)
        return Area(x, self.y if y > self.y else self.bottom - height, self.width, height)

    def paint(self, color: i16) -> None:
        fill(self.x, self.y, self.width, self.height, color)

    def bevel(self, lit: i16, shaded: i16) -> None:
        """Draw the edges, as lit from the top left."""
        fill(self.x, self.y, self.width, 1, lit)
        fill(self.x, self.y, 1, self.height, lit)
        fill(self.x, self.bottom - 1, self.width, 1, shaded)
        fill(self.right - 1, self.y, 1, self.height, shaded)

    def copy(self, source: Surface) -> None:
        """Draw what `source` has in this same place."""
        self.copy_to(source, self.x, self.y)

    def copy_to(self, source: Surface, x: i16, y: i16) -> None:
        copy_from(source, self.x, self.y, self.width, self.height, x, y)

    def surroundings(self) -> list["Area"]:
        """The rest of the screen."""
        return [
            Area(0, 0, WIDTH, self.y),
            Area(0, self.y, self.x, self.height),
            Area(self.right, self.y, WIDTH - self.right, self.height),
            Area(0, self.bottom, WIDTH, HEIGHT - self.bottom),
        ]


SCREEN: Final = Area(0, 0, WIDTH, HEIGHT)


def centred(width: i16, height: i16) -> Area:
    return Area((WIDTH - width) // 2, (HEIGHT - height) // 2, width, height)


def write_centred(y: i16, text: str, color: i16) -> None:
    draw_text((WIDTH - CHARACTER_WIDTH * len(text)) // 2, y, text, color)


def progress(start: int, milliseconds: i16) -> i16:
    """How far a motion has come by now, from 0 to ARRIVED. It sets off briskly and lands softly."""
    left = ARRIVED - min(clock() - start, milliseconds) * ARRIVED // milliseconds
    return ARRIVED - left * left // ARRIVED


def between(start: i16, end: i16, done: i16) -> i16:
    return start + (end - start) * done // ARRIVED
