"""However the player leaves, the game is saved, or says that it is not."""

import pytest

from retrobuild.pc import Input
from retrobuild_targets.common.pcscript import Hasty, Shot, click, press, typed
from retrobuild_targets.host import pc as host
from support.golden import difference
from support.shuffle import FILES, GAME, MENU, START, executable, item, on_host, row
from support.unicorn_pc import OUT_OF_KEYS, Pc

CTRL_C, CTRL_BREAK, ESCAPE, ENTER = 0x2E03, 0, 27, 13
MOVES = [Input.RIGHT, Input.DOWN]
CREATE = 0x3C


def saved_after(steps, arguments=START):
    saves = {}
    assert on_host(steps, arguments, saves=saves).finished
    return saves


def shipped(*keys, arguments="/SEED:1", **settings):
    """With no pictures, which is quicker. Esc first skips the titles."""
    strokes = [ESCAPE, *(move << 8 for move in MOVES), *keys]
    if "CALC" in arguments:
        strokes[0] = ord("3")
    pc = Pc(executable().exe, strokes, arguments=arguments, **settings)
    return pc.run(), pc.files


@pytest.mark.parametrize("way", [[], typed("g"), [MENU, item("size")]])
def test_ctrl_c_saves_from_anywhere(way):
    moves = [*map(press, MOVES)]
    saves = saved_after([*moves, *way, press(Input.CTRL_C)])
    assert saves == saved_after([*moves, *typed("\x1b")]) and saves["puzzle"][2] == 2


def test_ctrl_c_quits_from_the_titles():
    assert saved_after([Hasty(press(Input.CTRL_C))], [])


@pytest.mark.parametrize("arguments", ["/SEED:1", "/SEED:1 /CALC"])
def test_the_executable_saves_at_ctrl_c_but_not_at_ctrl_break(arguments):
    result, files = shipped(CTRL_C, arguments=arguments)
    assert files and (result, files) == shipped(ESCAPE, arguments=arguments)
    result, files = shipped(CTRL_BREAK, arguments=arguments)
    assert (result.status, files) == (130, {})


def test_a_failed_save_can_be_tried_again():
    assert shipped(CTRL_C, faults={CREATE: "disk"})[0].status == OUT_OF_KEYS
    assert shipped(CTRL_C, ENTER, ENTER, faults={CREATE: ["disk", "disk"]}) == shipped(ESCAPE)


@pytest.mark.parametrize("arguments", ["", "/CALC"])
def test_quitting_without_a_save_leaves_a_message(arguments):
    result, files = shipped(ESCAPE, CTRL_C, arguments=arguments, faults={CREATE: "disk"})
    assert (result.status, files) == (1, {}) and "not saved" in result.lines[-1]


def test_a_stray_click_does_not_quit_without_a_save():
    steps = [*typed("\x1b"), click(20, 20)]
    session = host.drive(GAME, steps, arguments=START, files=FILES, write_protected=True)
    assert not session.finished and session.error is None


def test_a_protected_disk_is_mentioned_once_in_play_and_again_at_the_end():
    switch = [MENU, item("mode"), MENU]
    steps = [Shot("board"), *switch, Shot("told"), row(1, 2), *switch, Shot("left alone")]
    steps += [*typed("\x1b"), Shot("asked"), row(1, 2)]
    session = host.drive(GAME, steps, arguments=START, files=FILES, write_protected=True)
    changed = [bool(difference(shot, session.shots["board"])) for shot in session.shots.values()]
    assert changed == [False, True, False, True] and "not saved" in session.error
