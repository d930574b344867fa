"""A program that only prints and asks, as a plain DOS command."""

import subprocess
import sys

import pytest

from retrobuild.compiler.target import Options
from retrobuild_targets.dos import dosbox
from retrobuild_targets.dos.build import build
from retrobuild_targets.dos.dosbox import launch
from support.dos_programs import PROGRAMS, exe, strokes
from support.games import write_game
from support.tools import require_program
from support.unicorn_pc import Pc

FILES = {
    "LF": b"one\n\n  two, 3  \nstop\n",
    "CRLF": b"one\r\n\r\n\r\ntwo\r\nstop\r\n",
    "CR": b"one\r\rtwo\rstop\r",
    "MIXED": b"one\r\n\ntwo\n\rthree\nstop\nleft over\n",
    "OPEN": b"one\nstop",
    "CTRLZ": b"one\r\nstop\x1aunseen\r\n",
    "LONG": b"x" * 255 + b"\r\n" + b"y" * 128 + b"\nstop\n",
    "SIGNS": b'$ \t"\\ \x07\x00\xff\nstop\n',
    "CODES": "codes\nzé░ñÿ\ncodes\n░\nstop\n".encode("cp437"),
    "EXIT": b"exit\n",
    "SULK": b"one\nsulk\n",
}
ENDED = {"EMPTY": b"", "SHORT": b"one\r\n", "CUT": b"one\x1a\r\nstop\r\n"}


def in_cpython(typed):
    """Its standard output as a DOS file, with standard input read as a text file."""
    text = typed.decode("cp437").partition("\x1a")[0].replace("\r\n", "\n").replace("\r", "\n")
    command = [sys.executable, "-X", "utf8", PROGRAMS / "parrot.py"]
    result = subprocess.run(command, input=text.encode(), capture_output=True, timeout=60)
    return result.stdout.decode().replace("\n", "\r\n").encode("cp437")


@pytest.fixture(scope="module")
def redirected():
    """What `PARROT < NAME.IN > NAME.OUT` writes at DOSBox's own prompt, by NAME."""
    require_program("dosbox")
    inputs = FILES | ENDED | {"TOOLONG": b"one\n" + b"x" * 256 + b"\nstop\n"}
    files = {f"{name}.IN": data for name, data in inputs.items()}
    with launch.scratch_folder() as folder:
        launch.place_files(folder / "c", files | {"PARROT.EXE": exe("parrot")})
        commands = [f"parrot < {name}.in > {name}.out" for name in inputs]
        launch.run_headless(folder, commands, "vga", 50_000, seconds=60)
        written = launch.collect_files(folder / "c")
    return {name: written[f"{name}.OUT"] for name in inputs}


@pytest.mark.parametrize("name", FILES)
def test_redirected_it_writes_what_cpython_writes(redirected, name):
    assert redirected[name] == in_cpython(FILES[name])


@pytest.mark.parametrize("name", ENDED)
def test_the_end_of_input_stops_it_with_a_line_of_its_own(redirected, name):
    message = b"\r\nEOFError: END OF INPUT (parrot.py:6)\r\n"
    assert redirected[name] == in_cpython(ENDED[name]) + message


def test_a_line_that_does_not_fit_is_never_cut(redirected):
    assert redirected["TOOLONG"].startswith(in_cpython(b"one\n") + b"\r\nError: INPUT LINE TOO")


def test_at_the_keyboard_it_has_80_columns_and_line_editing():
    require_program("dosbox")
    wrapped = "w" * 90 + "\b" * 20 + "!\r"
    left_arrow, ctrl_z = 0x4B00, 0x2C1A
    scripts = [
        dosbox.Invocation(
            [*strokes(f"Ab\b\b\bc{wrapped}gone\x1bkept"), left_arrow, *strokes("\r")]
        ),
        dosbox.Invocation([*strokes("a"), ctrl_z, *strokes("\r"), ctrl_z]),
        dosbox.Invocation(strokes("exit\r")),
    ]
    edited, ended, left = dosbox.play(exe("parrot"), scripts, name="PARROT", console=True)
    line = "c" + "w" * 70 + "!"
    assert edited.output == in_cpython(f"{line}\nkept\n".encode())
    assert edited.trace.printed == ("╔═ café ═╗", f"<{line}> 72", "<kept> 4")
    shown = f"        a tab say? {line}"
    rows = ["╔═ café ═╗", shown[:80], shown[80:], f"<{line}> 72", "say? kept", "<kept> 4", "say?"]
    assert [row.rstrip() for row in edited.trace.last_screen[:8]] == [*rows, ""]
    assert ended.trace.printed[-1] == "<a> 1" and "END OF INPUT" in ended.trace.error
    assert (left.trace.status, left.trace.finished, left.trace.error) == (3, True, None)


def test_it_needs_only_dos_2_and_leaves_the_screen_alone():
    pc = Pc(exe("parrot"), standard_input=FILES["CRLF"])
    assert pc.run().output == in_cpython(FILES["CRLF"]) and not pc.modes and not pc.typed


def test_handlers_get_the_end_of_the_input_and_ctrl_c(tmp_path):
    body = """
        try:
            while True:
                print(len(input()))
        except EOFError as error:
            print(error)
        except KeyboardInterrupt:
            print("interrupted")
        input()
    """
    program = build(write_game(tmp_path, body), Options()).exe
    ended = Pc(program, standard_input=b"abc\n").run()
    assert ended.lines[:2] == ["3", "EOF when reading a line"] and ended.status == 1
    ctrl_c, ctrl_break = 0x2E03, 0
    twice = Pc(program, [*strokes("a\r"), ctrl_c, ctrl_c], keyboard=True).run()
    assert (twice.lines, twice.status) == (["1", "interrupted"], 130)
    broken = Pc(program, [ctrl_break], keyboard=True).run()
    assert (broken.lines, broken.status) == ([], 130)


def test_a_full_disk_is_not_taken_for_success():
    pc = Pc(exe("parrot"), standard_input=FILES["LF"], faults={0x40: [None, "full"]})
    assert pc.run().status == 1 and b"Error: DISK FULL" in pc.typed


def test_a_long_list_of_typed_lines_takes_only_the_room_that_they_need(tmp_path):
    body = """
        names: Annotated[list[str], Capacity(500)] = []
        while name := input():
            names.append(name)
        print([len(name) for name in names])
    """
    program = build(write_game(tmp_path, body), Options()).exe
    lines = Pc(program, standard_input=b"x" * 64 + b"\n" + b"y" * 255 + b"\n\n").run().lines
    assert lines == ["[64, 255]"]


def test_changing_the_case_of_typed_text_needs_no_stand_ins(tmp_path):
    game = write_game(tmp_path, "print(input().upper().lower(), input().isalpha())")
    assert not build(game, Options()).warnings
