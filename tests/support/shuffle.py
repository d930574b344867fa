"""Playing Shuffle on the host, in DOSBox and in unicorn, and where things are on its screen."""

from functools import cache

from PIL import Image

from retrobuild.compiler.target import Options
from retrobuild.pc import Input
from retrobuild_targets.common.catalogue import data_files, find_game
from retrobuild_targets.common.pcscript import click, colored, right_click, typed
from retrobuild_targets.dos import dosbox
from retrobuild_targets.dos.build import build
from retrobuild_targets.host import pc as host
from support.golden import difference
from support.lbm import on_vga
from support.tools import require_program
from support.unicorn_pc import OUT_OF_KEYS, Pc

GAME = find_game("shuffle")
FILES = data_files(GAME)
START = ("BALLOONS.LBM", "/SEED:1")
ITEMS = ("goal", "picture", "size", "numbers", "grid", "mode", "shuffle", "new", "quit")
MENU = right_click(5, 5)


def executable(checked=None):
    return _built(Options(checked=checked))


@cache
def _built(options):
    return build(GAME, options)


def on_host(steps, arguments=START, files=FILES, **settings):
    session = host.drive(GAME, steps, arguments=arguments, files=files, **settings)
    assert session.error is None
    return session


def in_dosbox(steps, arguments=START, files=FILES, **settings):
    require_program("dosbox")
    exe = executable().exe
    session = dosbox.drive(exe, steps, name="SHUFFLE", arguments=arguments, files=files, **settings)
    assert session.error is None
    return session


def on_both(steps, *arguments, reserved_kb=0, **settings):
    """The session in DOSBox, every shot of which the host matched."""
    expected = on_host(steps, *arguments, **settings)
    session = in_dosbox(steps, *arguments, reserved_kb=reserved_kb, **settings)
    assert (session.finished, list(session.shots)) == (expected.finished, list(expected.shots))
    for name, shot in expected.shots.items():
        assert difference(session.shots[name], shot) is None, name
    return session


def in_unicorn(keys, arguments, files, checked=None, **settings):
    """The PC once the keys have run out."""
    strokes = [key << 8 if isinstance(key, Input) else ord(key) for key in keys]
    exe = executable(checked).exe
    pc = Pc(exe, strokes, arguments=arguments, files=files, **settings)
    result = pc.run(seconds=10)
    assert result.status == OUT_OF_KEYS, result.output
    return pc


def screenshot(pc):
    levels, at = bytearray(768), 0
    for port, value in pc.ports:
        if port == 0x3C8:
            at = 3 * value
        elif port == 0x3C9:
            levels[at], at = value, at + 1
    return colored(Image.frombytes("L", (320, 200), pc.read(0xA000, 0, 64000)), bytes(levels))


def shows(screen, picture):
    """Whether the picture is in the middle of the screen, with one colour all around it."""
    x, y = (int((room - side) / 2) for room, side in zip(screen.size, picture.size))
    expected = Image.new("RGB", screen.size, screen.getpixel((319, 199)))
    expected.paste(on_vga(picture), (x, y))
    return difference(screen, expected) is None


def row(index, rows):
    """A click on a row of a menu that shows so many."""
    return click(150, 106 - 6 * rows + 12 * index)


def item(name):
    return row(ITEMS.index(name), len(ITEMS))


def choose_size(size):
    return [MENU, item("size"), row(size - 4, 7)]


def cell(place, size):
    width, height = 320 // size, 200 // size
    x, y = 320 % size // 2 + place % size * width, 200 % size // 2 + place // size * height
    return x, y, x + width, y + height


def click_on(place, size):
    left, top, right, bottom = cell(place, size)
    return click((left + right) // 2, (top + bottom) // 2)


def read_board(screen, goal, size):
    """Which piece of the goal each cell shows, within the grid's lines; 0 if none."""

    def inside(picture, place):
        left, top, right, bottom = cell(place, size)
        return picture.crop((left + 1, top + 1, right - 1, bottom - 1)).tobytes()

    pieces = {inside(goal, place): place + 1 for place in range(size * size - 1)}
    return tuple(pieces.get(inside(screen, place), 0) for place in range(size * size))


def board_after(steps, size=4, **settings):
    goal = on_host(typed("g")).last_shot
    return read_board(on_host(steps, **settings).last_shot, goal, size)
