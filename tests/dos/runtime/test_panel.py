"""The 16x8 screen, the keys and the ways out."""

import pytest

from retrobuild import Key
from retrobuild.compiler.target import Options
from retrobuild_targets import host
from retrobuild_targets.common.keyscript import parse_script
from retrobuild_targets.dos import dosbox
from retrobuild_targets.dos.build import build
from support.dos_programs import PROGRAMS, exe, strokes
from support.games import write_game
from support.tools import require_program
from support.unicorn_pc import Pc

ACTIVE = {Key.NONE, Key.ONE, Key.TWO, Key.THREE, Key.FOUR, Key.FIVE, Key.CLEAR, Key.ALPHA}
EVERY_KEY = " ".join(f"@{int(key)}" for key in Key if key not in ACTIVE)
LONG_ENTRY = "2 " + "7 8 9 " * 9 + "CLEAR 6 6 ENTER"
CTRL_C, CTRL_BREAK = 0x2E03, 0


def play(*scripts, **settings):
    require_program("dosbox")
    return dosbox.play(exe("notes"), scripts, name="NOTES", **settings)


@pytest.mark.parametrize("machine", dosbox.MACHINES)
def test_screens_equal_the_hosts(machine):
    texts = [EVERY_KEY, f"1 1 1 IDLE 1 {LONG_ENTRY} 3 IDLE 3 UP CLEAR", "1 DEL 2 ENTER 1", ""]
    scripts = [parse_script(text).keys for text in texts]
    typed = [dosbox.Invocation([*map(dosbox.keystroke_for_key, keys)]) for keys in scripts]
    for keys, playback in zip(scripts, play(*typed, machine=machine)):
        expected = host.run(PROGRAMS / "notes.py", keys)
        for field in ("screens", "last_screen", "printed", "finished", "error"):
            assert getattr(playback.trace, field) == getattr(expected, field), field


def test_lines_printed_before_the_panel_opens_are_in_it():
    (playback,) = play(dosbox.Invocation([], [*"ABCDEFGHI", "/LONGER_THAN_ONE_ROW"]))
    rows = [row.rstrip() for row in playback.trace.last_screen]
    assert rows == [*"DEFGHI", "/LONGER_THAN_ON…", ""]


def test_the_fake_prompt():
    (playback,) = play(dosbox.Invocation(strokes("1\tdir\rx\b\bver\ryahtzee\r..\b\r")))
    hidden = [row.rstrip() for row in playback.displays[-2]]
    assert hidden[1] == "C:\\SCHOOL>dir" and "ALGEBRA  TXT" in "".join(hidden)
    assert "MS-DOS Version 5.00" in hidden
    assert hidden[hidden.index("C:\\SCHOOL>yahtzee") + 1] == "Bad command or file name"
    assert "".join(playback.displays[2]).strip() == "C:\\SCHOOL>"
    assert playback.trace.last_screen == (" " * 16,) * 7 + ("AGAIN".rjust(16),)


def test_each_ending_is_told_apart():
    scripts = [dosbox.Invocation(strokes(text)) for text in ("4", "5", "6\x1b", "6")]
    failed, hung, ended, waiting = play(*scripts, limit=20_000_000)
    assert failed.status == 1 and "DIVISION BY ZERO (notes.py:" in failed.trace.error
    assert failed.trace.printed == () and failed.trace.last_screen[7].strip() == "82"
    assert len(failed.displays[-1][0]) == 80
    assert (hung.trace.error, hung.status) == ("limit", None)
    assert ended.trace.finished and ended.status == 0
    assert not waiting.trace.finished and waiting.trace.error is None


@pytest.mark.parametrize("last_key, status", [(CTRL_C, 130), (CTRL_BREAK, 130), (0x011B, 0)])
@pytest.mark.parametrize("keys", ["1", "1\t", "2A"])
def test_dos_gets_its_screen_back(keys, last_key, status):
    if status == 0 and keys != "1":
        keys += "\x1b.\r"
    pc = Pc(exe("notes"), [*strokes(keys), last_key], console=True)
    before = bytes(range(200)) * 20
    pc.write(0xB800, 0, before)
    division = pc.vector(0)
    result = pc.run()
    assert (result.status, result.output) == (status, b"")
    assert (pc.mode, pc.cursor, pc.read(0xB800, 0, 4000)) == (3, 0x0500, before)
    assert pc.vector(0) == division


def test_ctrl_c_while_printing_ends_the_program_in_good_order(tmp_path):
    path = write_game(tmp_path, "for n in range(9):\n    print(n)")
    result = Pc(build(path, Options()).exe, faults={0x40: [None] * 4 + ["break"]}).run()
    assert (result.lines, result.status) == (["0", "1", "2"], 130)


def test_a_program_that_only_prints_links_almost_nothing(tmp_path):
    body = "total = 0\nfor n in range(100):\n    total += n * n % 7\nprint(total)"
    built = build(write_game(tmp_path, body), Options())
    pc = Pc(built.exe)
    assert pc.run().lines == [str(sum(n * n % 7 for n in range(100)))] and not pc.modes
    assert len(built.exe) <= 600
