"""CPython plays a game's DOS side too: its own code, its graphics, and games for DOS alone."""

from dataclasses import replace

import pytest

from retrobuild_targets import testing
from retrobuild_targets.common.keyscript import KEYPAD, key_name
from retrobuild_targets.dos import build as dos
from support.games import write_game
from support.tools import require_program

PC = "from retrobuild.pc import Input, Mode, draw_text, fill, set_mode, wait_event"
PAINTER = """
set_mode(Mode.CGA)
while (event := wait_event()).kind is not Input.ESCAPE:
    fill(0, 0, 200, 8, 0)
    draw_text(0, 0, f"RIGHT {int(event.kind)} {event.character}", 1)
"""


def test_every_key_is_the_same_event_and_picture_as_in_dosbox(tmp_path, monkeypatch):
    require_program("dosbox")
    path = write_game(tmp_path, PAINTER, PC)
    keys = [name for name in map(key_name, KEYPAD) if name != "CLEAR"]
    testing.verify(path, " ".join(["IDLE", *keys, *"HRWZ", "CLEAR"]), target="dos")
    finish = dos.finish_build

    def faulty(*arguments):
        executable = finish(*arguments)
        return replace(executable, exe=executable.exe.replace(b"RIGHT", b"WRONG"))

    monkeypatch.setattr(dos, "finish_build", faulty)
    with pytest.raises(testing.Mismatch, match=r"(?s)after key 2 \(IDLE A\).*640x200 "):
        testing.verify(path, "IDLE A", target="dos")


def test_a_letter_is_not_the_sign_that_shares_its_calculator_key(tmp_path):
    path = write_game(tmp_path, "print(wait_event().character, wait_event().character)", PC)
    assert testing.run(path, "R *", target="host").printed == ("r *",)


def test_overflow_in_code_for_dos_alone_is_found(tmp_path):
    require_program("dosbox")
    path = write_game(
        tmp_path, "if TARGET == 'dos':\n    seed(randint(9, 9) * 900_000_000 // 2)\nprint(1)"
    )
    testing.verify(path, "", target="ti83", model="ti83p")
    with pytest.raises(
        testing.Mismatch, match="(?s)as on DOS.*game.py:4:.*overflow: 8,100,000,000"
    ):
        testing.verify(path, "", model="ti83p")


def test_the_host_plays_a_game_for_dos_alone(tmp_path):
    path = write_game(
        tmp_path, "n = ord(wait_event().character) * 20_000_000\nprint(TARGET, n)", PC
    )
    assert testing.run(path, "A", target="host").printed == ("dos 1940000000",)
    assert "overflow: 2,200,000,000" in testing.run(path, "N", target="host").error
    with pytest.raises(testing.UserError, match="--target dos"):
        testing.run(path)


def test_a_slip_in_such_a_game_is_not_buried_under_the_calculators_refusals(tmp_path):
    path = write_game(tmp_path, "set_mode(Mode.CGA)\nprint(1j)", PC)
    with pytest.raises(testing.UserError, match="complex") as refusal:
        testing.run(path, target="host")
    assert "set_mode" not in str(refusal.value)


def test_the_host_finds_overflow_behind_a_click(tmp_path):
    path = write_game(tmp_path, "set_mode(Mode.CGA)\nn = wait_event().x * 7_000_000\nprint(n)", PC)
    assert testing.drive(path, [testing.click(300, 0)], target="host").printed == ("2100000000",)
    error = testing.drive(path, [testing.click(400, 0)], target="host").error
    assert "overflow: 2,800,000,000" in error
