"""Draws at random in the mode that is named, reports events, and draws more at each Enter."""

from retrobuild import arguments, randint, seed, u8
from retrobuild.pc import (
    HALFTONE,
    Adapter,
    Input,
    Mode,
    Surface,
    adapter,
    bitmap,
    bitmap_height,
    bitmap_width,
    clock,
    copy_from,
    draw_bitmap,
    draw_on,
    draw_row,
    draw_text,
    fill,
    has_mouse,
    lettering,
    merge_plane,
    poll_event,
    set_color,
    set_mode,
    shell,
    tone,
    wait_event,
)

SHAPES = (bitmap("#"), bitmap("#.# .#. #.#"), bitmap(lettering("Ag", wide=3, tall=2)))
PRINTABLE = "".join(map(chr, range(32, 127)))
SURFACES = (Surface.SCREEN, Surface.PICTURE, Surface.SPARE)


def scribble(mode: Mode) -> None:
    last = mode.colors - 1
    for _ in range(40):
        width, height = randint(0, randint(1, 12) ** 2), randint(0, 40)
        x, y = randint(0, mode.width - width), randint(0, mode.height - height)
        fill(x, y, width, height, randint(0, max(last, HALFTONE)))
        shape = SHAPES[randint(0, 2)]
        x = min(randint(0, mode.width), mode.width - bitmap_width(shape))
        y = min(randint(0, mode.height), mode.height - bitmap_height(shape))
        draw_bitmap(x, y, shape, randint(0, last))
    for start in range(0, len(PRINTABLE), 10):
        x, y = randint(0, mode.width - 80), randint(0, mode.height - mode.character_height)
        draw_text(x, y, PRINTABLE[start : start + 10], randint(0, last))
    draw_text(mode.width - 8, mode.height - mode.character_height, "_", last)
    set_color(randint(0, last), randint(0, 63), randint(0, 63), randint(0, 63))


def shuffle_pixels() -> None:
    row: list[u8] = [0] * 64
    for number in range(16, 256):
        set_color(number, number // 4, number % 64, number * 7 % 64)
    for surface in SURFACES:
        draw_on(surface)
        scribble(Mode.VGA_256)
        bits: list[u8] = [randint(0, 255) for _ in range(8)]
        merge_plane(row, bits, 1 << randint(0, 7))
        draw_row(randint(0, 250), randint(0, 199), row, randint(0, 3), randint(59, 60))
    for _ in range(60):
        draw_on(SURFACES[randint(0, 2)])
        left, top = randint(2, 200), randint(2, 100)
        x, y = left + randint(-2, 2), top + randint(-1, 1)
        copy_from(SURFACES[randint(0, 2)], left, top, randint(0, 117), randint(0, 97), x, y)
    draw_on(Surface.SCREEN)


def main() -> None:
    seed(1)
    card = adapter()
    print(int(card))
    mode = Mode.VGA if card is Adapter.VGA else Mode.EGA if card is Adapter.EGA else Mode.CGA
    if len(arguments()) > 0:
        mode = Mode.VGA_256
    set_mode(mode)
    print(has_mouse())
    while (event := wait_event()).kind is not Input.ESCAPE:
        print(int(event.kind), event.character, event.x, event.y)
        if event.kind is Input.ENTER:
            if mode is Mode.VGA_256:
                shuffle_pixels()
            else:
                scribble(mode)
        elif event.kind is Input.CLICK:
            fill(event.x, event.y, 1, 1, 1)
        elif event.kind is Input.ALT_SPACE:
            print(int(shell()))
        elif event.character == "f":
            fill(0, 0, mode.width, mode.height, 1)
        elif event.character == "p":
            print(int(poll_event().kind))
        elif event.character == "t":
            start = clock()
            tone(440, 200)
            print(200 <= clock() - start < 400)
