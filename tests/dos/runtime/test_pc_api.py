"""`retrobuild.pc`: the host and DOSBox must agree, and unicorn supplies the misfortunes."""

import pytest

from retrobuild.compiler.target import Options
from retrobuild.errors import UserError
from retrobuild.pc import Input, bitmap, lettering
from retrobuild_targets import testing
from retrobuild_targets.common.pcscript import (
    Hasty,
    Shot,
    click,
    double_click,
    press,
    right_click,
    typed,
)
from retrobuild_targets.dos import dosbox
from retrobuild_targets.dos.build import build
from retrobuild_targets.host import pc as host
from support.dos_programs import PROGRAMS, exe, strokes
from support.dosbox_window import dosbox_window, until
from support.games import write_game
from support.tools import require_program
from support.unicorn_pc import Pc

ESCAPE = strokes("\x1b")
ALT_SPACE = press(Input.ALT_SPACE)


def both(name, steps, **settings):
    require_program("dosbox")
    expected = host.drive(PROGRAMS / f"{name}.py", steps, **settings)
    session = dosbox.drive(exe(name), steps, **settings)
    assert (expected.error, session.error) == (None, None)
    assert session.finished == expected.finished
    return expected, session


@pytest.mark.parametrize(
    "machine, arguments, size",
    [
        ("cga", [], (640, 200)),
        ("ega", [], (640, 350)),
        ("vga", [], (640, 480)),
        ("vga", ["/256"], (320, 200)),
    ],
)
def test_the_host_draws_the_same_pixels(machine, arguments, size):
    steps = [Shot("blank"), *typed("\n"), Shot("some"), *typed("\n" * 8), Shot("many")]
    steps += [ALT_SPACE, *typed("ver\nexit\n"), Shot("after the shell"), *typed("f\n")]
    expected, session = both("canvas", steps, machine=machine, arguments=arguments)
    assert list(session.shots) == ["blank", "some", "many", "after the shell"]
    assert session.shots == expected.shots and session.last_shot == expected.last_shot
    assert session.shots["blank"].getcolors() == [(size[0] * size[1], (0, 0, 0))]
    assert session.shots["blank"] == session.shots["after the shell"] != session.shots["some"]
    assert len(session.shots["many"].getcolors()) >= (2 if machine == "cga" else 12)


@pytest.mark.parametrize("mouse", [True, False])
def test_events_arrive_alike(mouse):
    keys = [press(key) for key in Input if key >= Input.F1]
    steps = [*typed("aZ ~\b\t"), *keys, click(5, 6), click(5, 6), double_click(319, 199)]
    steps += [right_click(7, 8), *typed("pp"), Hasty(press(Input.F2)), *typed("\x1b")]
    expected, session = both("canvas", steps, arguments=["/256"], mouse=mouse)
    assert session.printed == expected.printed and session.finished
    clicks = ("7  5 6", "7  5 6", "7  319 199", "8  319 199", "9  7 8") if mouse else ()
    assert session.printed[6 + len(keys) + 2 :] == (*clicks, "1 p 0 0", "0", "1 p 0 0", "60")


def test_a_tone_takes_its_time():
    steps = typed("t\x1b")
    require_program("dosbox")
    session = dosbox.drive(exe("canvas"), steps, cycles=3000)
    assert session.printed[-1] == "True" and session.finished
    assert 195 <= session.busy_ms[1] < 210
    assert host.drive(PROGRAMS / "canvas.py", steps).tones == ((440, 200),)


def test_a_script_may_end_inside_the_shell():
    _, session = both("canvas", [ALT_SPACE, *typed("di")])
    assert session.last_shot is None


@pytest.mark.parametrize("machine, arguments", [("mono", []), ("ega", ["/256"])])
def test_a_mode_that_the_card_lacks_is_refused(machine, arguments):
    require_program("dosbox")
    for session in (
        dosbox.drive(exe("canvas"), [], machine=machine, arguments=arguments),
        host.drive(PROGRAMS / "canvas.py", [], machine=machine, arguments=arguments),
    ):
        assert "this video card cannot show" in session.error


@pytest.mark.parametrize("name", ["big.lbm", "NONE.LBM", "CON"])
def test_files_read_alike(name):
    files = {"Z.LBM": b"", "BIG.LBM": bytes(range(250)) * 280, "A.TXT": b"", "B.LBM": b"1"}
    expected, session = both("reader", [], arguments=[name], files=files)
    found = ("True", f"0 {70_000 + 70 * 249}", "2 248", "0", "-1")
    missing = ("False", "-1 0", "-1 0", "-1", "-1")
    assert session.printed[:3] == ("B.LBM", "BIG.LBM", "Z.LBM")
    assert session.printed[3:] == (found if name == "big.lbm" else missing)
    assert session.printed == expected.printed


def test_a_crowded_folder_gives_its_first_names():
    names = [f"P{number * 7 % 300:03}.LBM" for number in range(300)]
    lines = Pc(exe("reader"), arguments="X", files=dict.fromkeys(names, b"")).run().lines
    assert lines[:251] == [*sorted(names)[:250], "False"]


@pytest.mark.parametrize("version", [2, 3])
def test_a_disk_error_is_a_failed_read(version):
    faults = {0x3F: [None, "disk"], 0x4E: "disk"}
    files = {"A.LBM": bytes(3000)}
    pc = Pc(exe("reader"), arguments="A.LBM", files=files, faults=faults, version=version)
    assert pc.run().lines[:2] == ["True", "-1 1000"]


@pytest.mark.parametrize("vector", ["null", "iret"])
def test_no_mouse_driver_is_never_called(vector):
    result = Pc(exe("canvas"), strokes("\r\x1b"), mouse=vector).run()
    assert (result.lines[1], result.status) == ("False", 0)


def clicks_made_while_busy(clicks):
    pc = Pc(exe("canvas"), ESCAPE, mouse=[(0, x, 9, later) for x, later in clicks])
    events = [line.split() for line in pc.run().lines[2:]]
    assert pc.drawn_under_pointer == 0 and pc.pointer < 0 and pc.mouse_events == 0
    return [(Input(int(kind)).name, int(x)) for kind, x, _ in events]


def test_double_clicks_need_the_same_place_and_little_time():
    assert clicks_made_while_busy([(50, 0), (52, 5), (52, 2), (52, 12), (70, 1)]) == [
        ("CLICK", 50), ("DOUBLE_CLICK", 52), ("CLICK", 52), ("CLICK", 52), ("CLICK", 70),
    ]  # fmt: skip


def test_a_click_takes_its_turn_among_the_keys():
    """The first click is read at once. The second was made with A and B still in the buffer."""
    pc = Pc(exe("canvas"), strokes("abc\x1b"), mouse=[(0, 10, 9, 0), (0, 20, 9, 0)])
    take_key = pc.int_16_00

    def take_key_from_the_buffer():
        take_key()
        pc.write(0x40, 0x1A, [2 * (4 - len(pc.keys))])

    pc.int_16_00 = take_key_from_the_buffer
    pc.write(0x40, 0x1C, [4])
    assert [line.split()[1] for line in pc.run().lines[2:]] == ["10", "a", "b", "20", "c"]


def test_too_many_clicks_lose_only_the_latest():
    places = range(0, 400, 10)
    assert clicks_made_while_busy([(x, 1) for x in places]) == [("CLICK", x) for x in places[:24]]


@pytest.mark.parametrize("keystroke", [0x2E03, 0])
def test_a_break_restores_the_machine(keystroke):
    pc = Pc(exe("canvas"), [*strokes("t"), keystroke], mouse=[(1, 0, 0, 0)])
    keyboard = pc.vector(9)
    assert pc.run().status == 130 and pc.modes == [0x12, 3]
    assert (pc.vector(9), pc.mouse_events) == (keyboard, 0)
    assert [value for port, value in pc.ports if port == 0x61] == [3, 0]
    assert [value for port, value in pc.ports if port == 0x43 and value] == [0x34, 0xB6, 0x36]
    assert [value for port, value in pc.ports if port == 0x42] == list((2711).to_bytes(2, "little"))


def test_the_clock_passes_midnight():
    pc = Pc(exe("canvas"), strokes("t\x1b"))
    pc.ticks = 0x1800B0 - 2
    assert pc.run().lines[-1] == "True"


@pytest.mark.parametrize(
    "settings, result", [({}, "0"), ({"comspec": None}, "1"), ({"free_kb": 8}, "2")]
)
def test_the_shell_under_dos_2(settings, result):
    pc = Pc(exe("canvas"), [0x3900, *ESCAPE], **settings)
    assert pc.run().lines[-1] == result and pc.modes == [0x12, 3, 0x12, 3]
    assert pc.launched == (["A:\\COMMAND.COM"] if result == "0" else [])
    assert pc.folders == ([] if result == "1" else [1, "\\GAMES"])


def test_too_little_memory_for_a_hidden_surface():
    pc = Pc(exe("canvas"), strokes("\r"), arguments="/256", free_kb=100)
    result = pc.run()
    assert result.status == 1 and "not enough memory" in result.lines[-1] and pc.mode == 3


@pytest.mark.parametrize(
    "call, complaint",
    [
        ("fill(633, 0, 8, 1, 1)", "not all on the screen"),
        ("fill(0, -1, 8, 8, 1)", "not all on the screen"),
        ("draw_text(0, 193, 'A', 1)", "not all on the screen"),
        ("draw_text(0, 0, 'A', 2)", "colours 0 to 1"),
        ("draw_bitmap(0, 0, b'abcd', 1)", "not a bitmap"),
        ("draw_on(Surface.SPARE)", "only in Mode.VGA_256"),
    ],
)
def test_the_host_reports_misuse_at_its_line(tmp_path, call, complaint):
    imports = "from retrobuild.pc import Mode, Surface, draw_bitmap, draw_on, draw_text, fill"
    path = write_game(tmp_path, f"set_mode(Mode.CGA)\n{call}", f"{imports}, set_mode")
    error = host.drive(path, []).error
    assert "game.py:5:" in error and complaint in error


def test_dos_draws_nothing_off_the_screen(tmp_path):
    body = """
        set_mode(Mode.VGA_256)
        for x, y in ((-1, 0), (0, -1), (313, 0), (0, 193), (32767, 32767), (-32768, 0)):
            fill(x, y, 8, 8, 1)
            draw_text(x, y, "A", 1)
    """
    path = write_game(tmp_path, body, "from retrobuild.pc import Mode, draw_text, fill, set_mode")
    pc = Pc(build(path, Options()).exe)
    assert pc.run().status == 0 and not any(pc.read(0xA000, 0, 0x10000))


def test_fail_leaves_its_message_on_the_screen_of_dos(tmp_path):
    body = 'set_mode(Mode.CGA)\nfail(f"No {6 * 7}.")'
    path = write_game(tmp_path, body, "from retrobuild.pc import Mode, fail, set_mode")
    pc = Pc(build(path, Options()).exe, console=True)
    result = pc.run()
    assert (result.status, result.lines, pc.modes) == (1, ["No 42."], [6, 3])
    assert host.drive(path, []).error == "exit status 1: No 42."


def test_the_calculator_refuses_the_pc_api(tmp_path):
    path = write_game(tmp_path, "tone(440, 1)", "from retrobuild.pc import tone")
    with pytest.raises(UserError, match="tone is not available on the calculator"):
        testing.run(path, "", target="ti83")


def test_bitmaps():
    assert bitmap("#.......# .#") == bytes([9, 0, 2, 0x80, 0x40, 0x80, 0])
    assert lettering("-", height=8, wide=2, tall=2)[6:8] == [".." + "#" * 12 + ".."] * 2
    for art in ("", "#x", ["#"] * 256):
        with pytest.raises(ValueError, match="a bitmap is"):
            bitmap(art)


def test_memory_can_be_taken_away():
    require_program("dosbox")
    errors = [
        dosbox.drive(exe("canvas"), typed("\n"), arguments=["/256"], reserved_kb=taken).error
        for taken in (420, 560)
    ]
    assert errors[0] is None and "not enough memory" in errors[1]


@pytest.mark.parametrize("arguments, size", [([], (640, 480)), (["/256"], (320, 200))])
def test_a_real_window_with_dosboxs_own_mouse_and_keyboard(arguments, size):
    """Input is repeated, since the window drops some at each change of mode."""

    corner = 0, size[1] - 2, 2, size[1]

    def blue_in(*box):
        return (0, 0, 170) in [color for _, color in window.screenshot(size).crop(box).getcolors()]

    def click_marks_the_spot():
        window.click(100, 150, size)
        window.click(300, 50, size, button=3)
        return blue_in(99, 149, 102, 152)

    with dosbox_window({"CANVAS.EXE": exe("canvas")}, "CANVAS", arguments, cycles=9000) as window:
        until(click_marks_the_spot)
        # Each T keeps the program busy for 200 ms.
        window.type("t" * 8)
        window.click(40, 50, size)
        window.click(80, 50, size)
        window.click(300, 50, size, button=3)
        until(lambda: blue_in(39, 49, 42, 52) and blue_in(79, 49, 82, 52))
        until(lambda: window.key("f") or blue_in(*corner))
        window.type("t" * 5)
        window.key("alt+space")
        until(lambda: not blue_in(*corner))
        until(lambda: window.type("\nexit\nfff") or blue_in(*corner))


def test_a_caught_ctrl_c_is_a_key_even_if_dos_saw_it_first(tmp_path):
    body = """
        catch_ctrl_c()
        for _ in range(2):
            print("?")
            print(wait_event().kind is Input.CTRL_C)
    """
    path = write_game(tmp_path, body, "from retrobuild.pc import Input, catch_ctrl_c, wait_event")
    built = testing.build(path, "dos")

    def run(keys, pressing_break=False, **settings):
        pc = Pc(built, keys, **settings)
        pc.write(0x40, 0x71, [0x80])  # from before the program started
        write = pc._dos_40
        pc._dos_40 = lambda: (pressing_break and pc.write(0x40, 0x71, [0x80])) or write()
        result = pc.run()
        return result.status, result.lines[1::2]

    assert run([0x2E03, *ESCAPE]) == run(ESCAPE, faults={0x40: ["break"]}) == (0, ["True", "False"])
    assert run([0]) == run(ESCAPE, pressing_break=True, faults={0x40: ["break"]}) == (130, [])


def test_ctrl_c_ends_any_other_program_on_the_host_too():
    session = host.drive(PROGRAMS / "canvas.py", [press(Input.CTRL_C), *typed("a")])
    assert (session.error, len(session.printed)) == ("exit status 130", 2)
