"""What a player can trip over: plain pictures, the pointer, and pictures that are elsewhere."""

import io
import random

import pytest
from PIL import Image, ImageChops

from retrobuild.pc import Input
from retrobuild_targets.common.pcscript import Shot, click, move, press, typed
from retrobuild_targets.dos.pictures import read_lbm, to_vga, write_lbm
from retrobuild_targets.host.pc.video import VideoCard
from support.golden import difference
from support.lbm import make_lbm
from support.shuffle import MENU, cell, in_unicorn, item, on_both, on_host, row, screenshot, shows

BACKGROUND = (69, 130, 182)
SUBJECT = (110, 64, 210, 84)
# Pieces 6 and 7 have the subject. Only 7 is out of place, one push of the left arrow from home.
ALMOST = [3, 1, 2, 15, 14, 6, 0, 7, 4, 5, 8, 9, 10, 11, 13, 12]
LEFT, ESCAPE = press(Input.LEFT), press(Input.ESCAPE)


def badge():
    picture = Image.new("RGB", (320, 200), BACKGROUND)
    picture.paste(Image.linear_gradient("L").resize((100, 20)).convert("RGB"), SUBJECT)
    return picture


def as_lbm(picture):
    return write_lbm(to_vga(picture))


def photographed(picture):
    """Larger, with a sensor's noise, and through JPEG, so that no two pieces are the same."""
    size, file = (640, 480), io.BytesIO()
    noise = Image.frombytes("RGB", size, random.Random(1).randbytes(3 * 640 * 480))
    ImageChops.add(picture.resize(size), noise.point(lambda n: n // 32)).save(file, "JPEG")
    return Image.open(file)


def resumed(picture, steps, pieces=ALMOST, moves=20, numbers=False):
    """The best result after these steps, in a game that had got this far; and the session."""
    saves = {"puzzle": [1, 4, moves, *[0] * 8, *pieces], "options": [1, numbers, 1, 1]}
    session = on_host([ESCAPE, *steps], [], {"A.LBM": as_lbm(picture)}, saves=saves)
    return saves["puzzle"][4], session


@pytest.mark.parametrize("treat", [Image.Image.copy, photographed])
def test_a_picture_that_looks_solved_is_solved(treat):
    assert resumed(treat(badge()), [press(Input.UP), press(Input.DOWN), ESCAPE])[0] == 0
    assert resumed(treat(badge()), [LEFT])[0] == 21


def test_numbers_tell_the_pieces_apart_until_they_are_turned_off():
    assert resumed(badge(), [LEFT, ESCAPE], numbers=True)[0] == 0
    assert resumed(badge(), [LEFT, MENU, item("numbers"), MENU], numbers=True)[0] == 21


def test_choosing_a_plainer_picture_does_not_end_the_game():
    marked = badge()
    marked.putpixel((40, 25), (255, 255, 255))
    saves = {"puzzle": [1, 4, 20, *[0] * 8, *ALMOST], "options": [1, 0, 1, 1]}
    steps = [ESCAPE, LEFT, MENU, item("picture"), *typed("b\n"), ESCAPE]
    session = on_host(steps, [], {"A.LBM": as_lbm(marked), "B.LBM": as_lbm(badge())}, saves=saves)
    assert session.finished and saves["puzzle"][2:5] == [21, 0, 0]


def test_one_clear_pixel_tells_two_pieces_apart():
    picture = badge()
    picture.putpixel((40, 25), (255, 255, 255))
    assert resumed(picture, [LEFT, ESCAPE])[0] == 0


def test_a_deal_that_looks_solved_is_dealt_again_and_sets_no_record():
    whole = [*ALMOST[:6], 7, 0, *ALMOST[8:]]
    steps = [Shot("dealt"), *typed("g"), Shot("goal"), ESCAPE, ESCAPE]
    best, session = resumed(badge(), steps, whole, moves=0)
    dealt, goal = (shot.crop((110, 64, 150, 84)) for shot in session.shots.values())
    assert best == 0 and session.finished and difference(dealt, goal)


def test_the_executable_judges_as_the_host_does():
    """Only piece 15 is marked. This seed deals it near its home, and the gap walks it there."""
    picture = Image.new("RGB", (320, 200), BACKGROUND)
    picture.paste((255, 255, 255), (180, 160, 220, 190))
    files = {"A.LBM": as_lbm(picture)}
    steps = [press(key) for key in (Input.DOWN, Input.RIGHT, Input.UP, Input.LEFT) * 2]
    shots = on_both([Shot("dealt"), *steps, Shot("won")], ["A.LBM", "/SEED:2"], files).shots
    above_the_banner = (0, 0, 320, 160)
    assert len(shots["dealt"].crop(above_the_banner).getcolors()) > 1
    assert shots["won"].crop(above_the_banner).getcolors() == [(320 * 160, BACKGROUND)]


def test_a_picture_with_no_features_gets_numbers():
    files = {"A.LBM": as_lbm(Image.new("RGB", (320, 200), BACKGROUND))}
    board = on_host([], ["A.LBM"], files).last_shot
    assert len({board.crop(cell(place, 4)).tobytes() for place in range(16)}) == 16


def test_the_highlight_follows_the_pointer():
    def onto(step):
        return move(step.x, step.y)

    by_mouse = [onto(item("quit")), MENU, Shot("opened"), onto(item("size")), move(9, 9)]
    by_mouse += [Shot("size"), *typed("\n"), onto(row(3, 7)), Shot("7x7"), click(9, 9), MENU]
    by_keys = [MENU, Shot("opened"), *typed("s"), Shot("size"), *typed("\n7"), Shot("7x7")]
    assert on_both(by_mouse).shots == on_host(by_keys).shots


@pytest.mark.parametrize("folder", ["C:\\FUN\\", "C:"])
def test_pictures_are_found_beside_the_program(folder):
    a, b, hidden = (make_lbm((32, 20), colors=9, seed=seed) for seed in range(3))
    files = {folder + "A.LBM": a, "B.LBM": b, folder + "B.LBM": hidden}

    def goal(keys, arguments="", version=3):
        settings = {"version": version, "program": folder + "SHUFFLE.EXE"}
        return screenshot(in_unicorn([*keys, "g"], arguments, files, **settings))

    assert shows(goal("\x1b"), read_lbm(a))
    assert shows(goal([*"mp\r", Input.END, Input.UP, "\r"], "B"), read_lbm(a))
    assert shows(goal("", "B"), read_lbm(b)) and shows(goal("\x1b", version=2), read_lbm(b))


@pytest.mark.parametrize(
    "files, cures",
    [
        ({"A.LBM": b"\x89PNG" + bytes(99)}, ['Convert it with "retrobuild picture".']),
        ({"A.LBM": make_lbm((32, 20))[:-99]}, ['Remake it with "retrobuild picture".']),
        ({}, []),
    ],
)
def test_a_refused_picture_names_the_cure(monkeypatch, files, cures):
    texts, draw = [], VideoCard.draw_text
    monkeypatch.setattr(VideoCard, "draw_text", lambda *call: texts.append(call[3]) or draw(*call))
    on_host([], ["A.LBM"], files)
    assert [text for text in texts if "retrobuild" in text] == cures
