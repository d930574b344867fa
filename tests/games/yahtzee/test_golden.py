"""Scripted games show the stored screens under CPython, and the same on every other target.

`make golden` rewrites the stored screens.
"""

from pathlib import Path

import pytest

from retrobuild import Key
from retrobuild_targets import host
from retrobuild_targets.builds import Builds
from retrobuild_targets.common.catalogue import script_files
from retrobuild_targets.common.keyscript import DEFAULT_LIMIT, key_name, read_script
from retrobuild_targets.dos import dosbox
from retrobuild_targets.machines import to_verify
from retrobuild_targets.ti83 import emulator, playback
from retrobuild_targets.ti83.emulator import Memory
from retrobuild_targets.ti83.machine import Calculator
from retrobuild_targets.ti83.models import TI83P
from retrobuild_targets.verify import Verifier
from support.golden import check_text
from support.tools import require_program
from support.yahtzee import GAME, keys, random_game, unseeded
from support.yahtzee_pc import shipped

GOLDEN = Path(__file__).with_name("golden")
SCRIPTS = {file.name.split(".")[1]: read_script(file) for file in script_files(GAME)}

# Starts of the game, one after another on the same machine. The second ends in the fake screen.
VISITS = [
    keys("ENTER F1 F5 ENTER ENTER 5 ENTER F3 F5 CLEAR"),
    keys("ENTER ENTER F1 ALPHA"),
    keys("ENTER 8 ENTER CLEAR"),
    keys("DEL CLEAR"),
]


def storyboard(pressed, screens):
    """The first screen, and each one after ENTER or DEL, with the keys that led to it."""
    frames, since = [], []
    for key, screen in zip([None, *pressed], screens):
        since += [key_name(key)] if key else []
        if key in (None, Key.ENTER, Key.DEL):
            caption = " ".join(since).replace("ENTER", "⏎")[-18:]
            frames.append([caption, f"+{'-' * 16}+", *(f"|{row}|" for row in screen), ""])
            since = []
    return "".join(
        "  ".join(row.ljust(18) for row in rows).rstrip() + "\n"
        for start in range(0, len(frames), 5)
        for rows in zip(*frames[start : start + 5])
    )


@pytest.mark.parametrize("name", SCRIPTS)
def test_screens(name):
    script = SCRIPTS[name]
    trace = host.run(GAME, script.keys, seed=script.seed)
    assert trace.finished
    check_text(GOLDEN / f"{name}.txt", storyboard(script.keys, trace.screens))


def test_every_target_shows_the_same():
    """Each seed takes a build for each target, so the other scripts are played below."""
    require_program("dosbox")
    scripts = [script for script in SCRIPTS.values() if script.seed == 1]
    for mismatch in Verifier(GAME, to_verify()).check([*scripts, random_game(1)]):
        assert mismatch is None, str(mismatch)


@pytest.mark.parametrize("name", [name for name in SCRIPTS if SCRIPTS[name].seed != 1])
def test_the_shipped_files_show_the_same(name):
    script = SCRIPTS[name]
    expected = host.run(GAME, script.keys, seed=script.seed).screens
    assert calculator_screens(script) == dict(enumerate(expected))
    [trace] = in_text_mode([script.keys], script.seed)
    assert trace.finished and trace.screens == expected


def calculator_screens(script):
    screens = {}
    result = emulator.run(
        unseeded().build(Calculator(TI83P)).data,
        script.keys,
        seed=script.seed,
        on_key=lambda read: screens.setdefault(read.index, read.screen),
    )
    assert result.finished
    return screens


def in_text_mode(visits, seed):
    require_program("dosbox")
    arguments = ["/CALC", f"/SEED:{seed}"]
    scripts = [
        dosbox.Invocation(
            [dosbox.keystroke_for_key(key) for key in visit], arguments, continues=True
        )
        for visit in visits
    ]
    return [playback.trace for playback in dosbox.play(shipped(), scripts, name="YAHTZEE")]


def visit_host():
    saves = {}
    return [host.run(GAME, visit, seed=1, saves=saves) for visit in VISITS]


def visit_calculator():
    build, memory = Builds(GAME, 1).build(Calculator(TI83P)), Memory()
    return [playback.play(build, visit, memory, DEFAULT_LIMIT, 0)[0] for visit in VISITS]


def visit_dos():
    return in_text_mode(VISITS, 1)


@pytest.mark.parametrize("visit", [visit_host, visit_calculator, visit_dos])
def test_resuming(visit):
    boards = [
        storyboard(pressed, trace.screens[: len(pressed)])
        for pressed, trace in zip(VISITS, visit())
    ]
    check_text(GOLDEN / "resume.txt", "".join(boards), rewritable=visit is visit_host)
