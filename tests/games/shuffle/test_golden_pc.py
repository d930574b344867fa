"""The shipped executable in DOSBox. Every shot is also compared with the host's."""

from pathlib import Path

import pytest
from PIL import Image

from retrobuild.games.shuffle.command_line import CommandLine
from retrobuild.pc import Input
from retrobuild_targets.common.pcscript import Hasty, Shot, click, double_click, press, typed
from retrobuild_targets.dos.pictures import read_lbm
from support.golden import check_picture, difference
from support.lbm import make_lbm, on_vga
from support.shuffle import (
    FILES,
    MENU,
    board_after,
    cell,
    choose_size,
    click_on,
    in_dosbox,
    in_unicorn,
    item,
    on_both,
    on_host,
    read_board,
    row,
    shows,
)
from support.sliding import arrows, is_solvable, pushed, solution, solved

GOLDEN = Path(__file__).with_name("golden")
BALLOONS = on_vga(read_lbm(FILES["BALLOONS.LBM"]))


def check_golden(session, *names):
    for name in names:
        check_picture(GOLDEN / f"{name}.png", session.shots[name])


def same(session, one, other):
    return difference(session.shots[one], session.shots[other]) is None


def test_from_the_titles_to_a_win_by_mouse_alone():
    opening = [Shot("title"), click(9, 9), Shot("controls"), click(9, 9)]
    board = board_after(opening, arguments=["/SEED:1"])
    pushes = [click_on(place, 4) for place in solution(board)]
    ending = [Shot("won"), click(9, 9), Shot("next"), MENU, item("size"), Shot("sizes"), MENU]
    steps = [*opening, Shot("board"), *pushes, *ending, item("quit")]
    session = on_both(steps, ["/SEED:1"])
    assert session.finished
    check_golden(session, "title", "controls", "board", "won", "sizes")
    assert read_board(session.shots["board"], BALLOONS, 4) == board
    above_the_banner = (0, 0, 320, 162)
    won = session.shots["won"].crop(above_the_banner)
    assert difference(won, BALLOONS.crop(above_the_banner)) is None
    assert read_board(session.shots["next"], BALLOONS, 4) not in (board, solved(4))


def test_a_win_by_keyboard_with_no_mouse_driver_in_211_kb():
    setting_up = typed("ms\n5\n")
    board = board_after(setting_up, 5)
    keys = [press(Input[name]) for name in arrows(board, solution(board))]
    steps = [*setting_up, *keys, Shot("won"), press(Input.LEFT), Shot("still"), *typed("\x1b")]
    session = on_both(steps, mouse=False, reserved_kb=420)
    assert session.finished and same(session, "won", "still")
    assert read_board(session.shots["won"], BALLOONS, 5)[:20] == solved(5)[:20]


def test_every_size_in_both_modes():
    steps = []
    for size in range(4, 11):
        last = size * size - 1
        left, top, _, _ = cell(last - 1, size)
        _, _, right, bottom = cell(last - 1 - size, size)
        steps += [MENU, item("mode"), MENU, *choose_size(size), Shot(f"{size} dealt")]
        steps += [click_on(0, size), click_on(last - 1 - size, size), click_on(last, size)]
        steps += [click(left, top), click(right - 1, bottom - 1), Shot(f"{size} moved")]
    session = on_both(steps)
    for size in range(4, 11):
        last = size * size - 1
        board = read_board(session.shots[f"{size} dealt"], BALLOONS, size)
        assert sorted(board) == list(range(size * size)) and is_solvable(board)
        expected = pushed(pushed(board, last - 1), last - 1 - size)
        assert read_board(session.shots[f"{size} moved"], BALLOONS, size) == expected


def test_every_other_item_of_the_menu():
    steps = [Shot("start"), MENU, Shot("menu"), MENU, Shot("closed")]
    steps += [MENU, item("goal"), Shot("goal"), click(1, 1), Shot("after goal")]
    steps += [MENU, item("grid"), click(1, 1), Shot("no grid")]
    steps += [MENU, item("shuffle"), Shot("stirred"), MENU, item("new"), Shot("new")]
    steps += [MENU, item("numbers"), item("grid"), item("picture"), row(2, 4)]
    steps += [*choose_size(7), Shot("numbers"), MENU, item("picture"), row(0, 4), Shot("empty")]
    steps += [*choose_size(4), MENU, item("goal"), Shot("empty-goal")]
    session = on_both(steps)
    check_golden(session, "menu", "numbers", "empty", "empty-goal")
    assert same(session, "start", "closed") and same(session, "start", "after goal")
    assert difference(session.shots["goal"], BALLOONS) is None

    start, stirred, new = (
        read_board(session.shots[name], BALLOONS, 4) for name in ("start", "stirred", "new")
    )
    assert len({start, stirred, new, solved(4)}) == 4 and is_solvable(stirred)
    for place, piece in enumerate(start[:-1]):
        shown = session.shots["no grid"].crop(cell(place, 4))
        assert difference(shown, BALLOONS.crop(cell(piece - 1, 4))) is None


def test_a_long_list_of_pictures_scrolls():
    files = {f"P{number:02}.LBM": make_lbm((32, 20), colors=9, seed=number) for number in range(25)}
    down_arrow, up_arrow, low_on_the_track = click(250, 157), click(250, 42), click(250, 148)
    opening = [MENU, item("picture")]
    ways = {
        11: [down_arrow, down_arrow, down_arrow, down_arrow, up_arrow, row(9, 10)],
        24: [low_on_the_track, low_on_the_track, row(9, 10)],
        14: [press(Input.PAGE_UP), *typed("\n")],
        9: [press(Input.HOME), press(Input.PAGE_DOWN), *typed("\n")],
        23: [press(Input.HOME), press(Input.UP), press(Input.UP), Shot("pictures"), *typed("\n")],
    }
    steps = [
        step
        for number, way in ways.items()
        for step in [*opening, *way, *typed("g"), Shot(str(number)), *typed("g")]
    ]
    session = on_both(steps, ["P00.LBM", "/SEED:1"], files)
    check_golden(session, "pictures")
    for number in ways:
        assert shows(session.shots[str(number)], read_lbm(files[f"P{number:02}.LBM"])), number


def test_options_and_the_game_in_hand_are_remembered():
    choices = [MENU, item("numbers"), item("grid"), item("mode"), item("picture"), row(3, 4)]
    moves = [*choose_size(6), press(Input.RIGHT), MENU, Shot("menu"), MENU, Shot("board")]
    first = in_dosbox([*choices, *moves, *typed("\x1b")])
    second = in_dosbox([*typed("\x1b"), Shot("board"), MENU, Shot("menu")], [], first.files)
    assert second.shots == first.shots


def cube(corner):
    """256 different colours, as close together as the VGA allows."""
    steps = [(red, green, blue) for red in range(7) for green in range(6) for blue in range(7)]
    return bytes(corner + 4 * step for color in steps[:256] for step in color)


HARD_PALETTES = {
    "dark": {"palette": cube(0)},
    "grey": {"palette": cube(116)},
    "light": {"palette": cube(228)},
    "dark, with one repeat": {"palette": cube(0)[:-3] + cube(0)[45:48]},
    "grey, with one repeat": {"palette": cube(116)[:-3] + cube(116)[:3]},
    "one colour": {"palette": b"\0\0\xc0" * 256},
    "few and dark": {"palette": cube(0)[:48], "planes": 4},
}


@pytest.mark.parametrize("name", HARD_PALETTES)
def test_the_inks_contrast_on_any_palette_and_the_goal_is_exact(name):
    data = make_lbm(**HARD_PALETTES[name])
    picture = on_vga(read_lbm(data))
    steps = [*typed("g"), Shot("goal"), *typed("gmg\n"), Shot("menu"), *typed("m"), Shot("bare")]
    session = on_both(steps, ["A.LBM", "/SEED:1"], {"A.LBM": data})
    assert difference(session.shots["goal"], picture) is None
    darkest, lightest = session.shots["menu"].crop((66, 46, 140, 58)).convert("L").getextrema()
    assert lightest - darkest >= 135

    changed = []
    below_the_number = (0, 9 * (name in ("one colour", "few and dark")), 80, 50)
    for place, piece in enumerate(board_after([])[:-1]):
        shown = session.shots["bare"].crop(cell(place, 4)).crop(below_the_number).tobytes()
        true = picture.crop(cell(piece - 1, 4)).crop(below_the_number).tobytes()
        changed += [abs(a - b) for a, b in zip(shown, true) if a != b]
    is_crowded = name in ("dark", "grey", "light", "grey, with one repeat")
    assert len(changed) <= 500 * is_crowded and max(changed, default=0) <= 5


def test_an_impatient_player():
    """A key skips a title that is still moving, and a double click is two clicks."""
    hurried = on_host([Hasty(click(1, 1)), *typed(" ")], ["/SEED:1"])
    assert difference(hurried.last_shot, on_host([]).last_shot) is None
    goal = on_host([MENU, double_click(item("goal").x, item("goal").y)]).last_shot
    assert difference(goal, BALLOONS) is None


@pytest.mark.parametrize("name", ["size", "picture"])
def test_a_double_click_opens_a_list_and_chooses_nothing_from_it(name):
    twice = on_host([MENU, double_click(item(name).x, item(name).y)]).last_shot
    assert difference(twice, on_host([MENU, item(name)]).last_shot) is None


def test_the_seed_fixes_the_shuffle():
    one, again, other = (board_after([], arguments=[f"balloons/seed:{n}"]) for n in (7, 7, 8))
    assert one == again != other


def test_with_no_pictures_it_plays_with_numbers():
    with Image.open(GOLDEN / "empty-goal.png") as expected:
        assert difference(on_host(typed("\x1bg"), [], {}).last_shot, expected) is None


@pytest.mark.parametrize("machine", ["cga", "ega", "mono"])
def test_without_a_vga_it_says_so(machine):
    session = in_dosbox([], machine=machine)
    assert session.finished and "needs a VGA" in session.printed[0]


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        (["/?"], "A sliding puzzle"),
        (["/FAST"], "Unknown switch /FAST"),
        (["/SEED:32768"], "/SEED: takes a number"),
        (["/SEED:"], "/SEED: takes a number"),
        (["A", "B"], "Name just one"),
        (["A" * 100], "too long"),
    ],
)
def test_the_command_line(arguments, answer):
    session = on_host([], arguments)
    assert session.finished and answer in session.printed[0]


@pytest.mark.parametrize(
    ("word", "name"), [("A", "A.LBM"), ("A.BBM", "A.BBM"), (r"..\A", r"..\A.LBM")]
)
def test_a_picture_without_an_extension_gets_one(word, name):
    command = CommandLine()
    command.take(word)
    assert command.picture == name


@pytest.mark.parametrize("settings", [{"card": "mcga"}, {"mode": 7}])
def test_an_mcga_will_do_and_so_will_a_vga_in_monochrome_text(settings):
    assert in_unicorn("\x1b", "", {}, **settings).modes == [0x13]
