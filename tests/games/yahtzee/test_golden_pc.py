"""Whole games of the shipped executable in DOSBox show the host's pixels, and the stored ones."""

from pathlib import Path

import pytest

from retrobuild.pc import Input
from retrobuild_targets.common.pcscript import Shot, double_click, press, typed
from support.golden import check_picture, difference
from support.yahtzee_pc import (
    BOXES,
    CODES,
    DICE,
    FELT,
    HEIGHTS,
    ICONS,
    clicks,
    in_dosbox,
    on_host,
    pixel,
    plain_rounds,
)

GOLDEN = Path(__file__).with_name("golden")
SPEED = press(Input.F3)
"""From normal to fast, to slow, and back to normal."""


def keyboard_game():
    return [
        Shot("welcome"),
        *typed("2\nAnn\nBob\nY"),
        SPEED,
        *plain_rounds("123456HSL", players=2),
        SPEED,
        SPEED,
        *typed("R25?"),
        Shot("hint"),
        *typed("\nS"),
        Shot("scoring"),
        press(Input.F1),
        Shot("help"),
        *typed("\x1bTN"),
        SPEED,
        *plain_rounds("T"),
        *plain_rounds("FCY", players=2),
        Shot("standings"),
        *typed("n"),
    ]


def mouse_game(machine):
    """One player and the computer, and not a key."""
    steps = clicks(machine, (140, 131), (320, 131), (284, 131), ICONS["speed"])
    for number, code in enumerate(CODES):
        if number % 2:
            places = ICONS["roll"], DICE[0], ICONS["undo"], DICE[4], ICONS["roll"], ICONS["score"]
            after = ICONS["next"]
        else:
            places = FELT, DICE[0], DICE[4], DICE[0], FELT, BOXES["1"]
            after = DICE[2]
        steps += [*clicks(machine, *places, BOXES[code]), Shot(code), *clicks(machine, after)]
    return [*steps, Shot("end"), double_click(*pixel(ICONS["quit"], machine))]


def assert_alike(session, expected):
    assert session.finished and expected.finished
    assert session.shots.keys() == expected.shots.keys()
    for name, picture in expected.shots.items():
        assert difference(session.shots[name], picture) is None, name


@pytest.mark.parametrize("machine", HEIGHTS)
def test_a_game_by_keyboard_in_100_kb(machine):
    expected = on_host(keyboard_game(), machine)
    for name, picture in expected.shots.items():
        check_picture(GOLDEN / f"{machine}-{name}.png", picture)
    assert_alike(in_dosbox(keyboard_game(), machine, reserved_kb=532, mouse=False), expected)


@pytest.mark.parametrize("machine", HEIGHTS)
def test_a_game_by_mouse_shows_what_the_keys_would(machine):
    steps = [*typed("1\n\ny"), SPEED]
    for code in CODES:
        steps += [*typed(f"r5rs{code}"), Shot(code), *typed("n")]
    expected = on_host([*steps, Shot("end"), *typed("qy")], machine)
    assert_alike(in_dosbox(mouse_game(machine), machine), expected)
