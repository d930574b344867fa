"""Finding and starting DOSBox."""

import os
import signal
import subprocess
import sys
import tempfile
import textwrap

import pytest

from retrobuild.errors import UserError
from retrobuild_targets.dos import dosbox
from retrobuild_targets.dos.assembler import assemble
from retrobuild_targets.dos.dosbox import launch
from support.tools import require_program

EXIT = "mov ax, 0x4C00\nint 0x21\n"


def stand_in(path, source):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{sys.executable}\n{source}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def bare(tmp_path, monkeypatch):
    for variable in ("PATH", "HOME", "ProgramFiles"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.delenv("RETROBUILD_DOSBOX", raising=False)
    monkeypatch.setenv("DISPLAY", ":none")
    return tmp_path


@pytest.mark.parametrize(
    "place", ["dosbox", "Applications/DOSBox.app/Contents/MacOS/DOSBox", "DOSBox-0.74-3/DOSBox.exe"]
)
def test_the_usual_places(bare, place):
    with pytest.raises(dosbox.DosBoxMissing, match="apt-get install dosbox"):
        dosbox.find_dosbox()
    program = stand_in(bare / place, "")
    assert dosbox.find_dosbox() == program


def test_the_variable_comes_first(bare, monkeypatch):
    stand_in(bare / "dosbox", "")
    monkeypatch.setenv("RETROBUILD_DOSBOX", str(bare / "my box"))
    with pytest.raises(UserError, match="my box.* not a program"):
        dosbox.find_dosbox()
    assert stand_in(bare / "my box", "") == dosbox.find_dosbox()


def test_a_dosbox_that_hangs_is_stopped(bare):
    source = "import os, time\nopen('pid', 'w').write(str(os.getpid()))\ntime.sleep(600)"
    stand_in(bare / "dosbox", source)
    with launch.scratch_folder() as folder:
        launch.run_headless(folder, [], "vga", 300, seconds=1.5)
        with pytest.raises(ProcessLookupError):
            os.kill(int((folder / "pid").read_text()), 0)
    assert not folder.exists()


def test_sigterm_closes_the_window(bare):
    source = "import os, time\nopen('c/PID', 'w').write(str(os.getpid()))\n"
    stand_in(
        bare / "dosbox", source + f"os.kill(os.getppid(), {signal.SIGTERM:d})\ntime.sleep(600)"
    )
    script = "from pathlib import Path; from retrobuild_targets.dos import dosbox; "
    script += "dosbox.open_window({}, 'GAME', state=Path('state'))"
    assert subprocess.run([sys.executable, "-c", script], cwd=bare, timeout=60).returncode == 143
    with pytest.raises(ProcessLookupError):
        os.kill(int((bare / "state/PID").read_text()), 0)


def test_a_dosbox_that_cannot_start_says_why(bare):
    stand_in(bare / "dosbox", "raise SystemExit('no SDL')")
    with pytest.raises(UserError, match="no SDL"):
        dosbox.play(b"", [dosbox.Invocation([])])
    with pytest.raises(UserError, match="no SDL"):
        dosbox.open_window({}, "GAME")


def test_a_window_that_crashes_is_reported(bare):
    stand_in(bare / "dosbox", "import signal\nsignal.raise_signal(signal.SIGKILL)")
    with pytest.raises(UserError, match="signal 9"):
        dosbox.open_window({}, "GAME")


def test_a_window_keeps_what_the_game_wrote(bare):
    stand_in(bare / "dosbox", "open('c/GAME.123', 'a').write('x')")
    for _ in range(2):
        dosbox.open_window({"GAME.EXE": b"MZ"}, "GAME", state=bare / "state")
    assert launch.collect_files(bare / "state") == {"GAME.123": b"xx"}


@pytest.mark.parametrize("word", ["a>b", "a|b", "a\nb", "%PATH%", "", "é", "x" * 200])
def test_arguments_cannot_add_a_command(bare, word):
    stand_in(bare / "dosbox", "")
    with pytest.raises(UserError, match="DOS"):
        dosbox.open_window({}, "GAME", arguments=[word])
    with pytest.raises(UserError, match="not a DOS file name"):
        dosbox.open_window({}, word)


def test_any_temporary_folder_will_do(tmp_path, monkeypatch):
    require_program("dosbox")
    odd = tmp_path / 'né "x" %1\nexit'
    odd.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(odd))
    (playback,) = dosbox.play(assemble(EXIT), [dosbox.Invocation([])])
    assert playback.trace.finished and not list(odd.iterdir())


@pytest.mark.parametrize(
    "source, error",
    [
        ("mov ax, 0x251B\nint 0x21\n", "the program left an interrupt vector changed"),
        ("mov al, 3\nout 0x61, al\n", "the program left the speaker on"),
        ("again: mov ah, 1\nint 0x16\nmov ax, 0x0E41\nint 0x10\njmp again\n", None),
    ],
)
def test_the_script_player_notices_a_bad_guest(source, error):
    require_program("dosbox")
    (playback,) = dosbox.play(assemble(source + EXIT), [dosbox.Invocation([])], patience=0)
    assert playback.trace.error == error and not playback.trace.finished


# What the sources of DOSBox Staging 0.82.2 and of DOSBox-X (autoexec.cpp, shell_cmds.cpp and
# sdlmain.cpp) do differently, with no display and a user whose own configuration mounts C.
VARIANTS = {
    "staging": """
        if settings.get("autoexec_section") != "overwrite" or settings.get("automount") != "false":
            sys.exit("Drive C already mounted")
        if file["sdl"].get("texture_renderer") != "software":
            sys.exit("OpenGL support is not available in current SDL video driver (dummy)")
        if "-exit" not in sys.argv:
            sys.exit("Exit blocked")
    """,
    "staging built with OpenGL": """
        if os.environ["SDL_VIDEODRIVER"] == "dummy":
            sys.exit("ABORT: SDL: Could not initialize video: OpenGL support is not available")
    """,
    "x": """
        if settings.get("working directory option") != "noprompt":
            sys.exit("Select folder where to run emulation")
        if settings.get("quit warning") != "false":
            sys.exit("Are you sure to quit anyway now?")
    """,
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_later_dosboxes_neither_wait_nor_take_our_drives(bare, monkeypatch, variant):
    monkeypatch.delenv("SDL_VIDEODRIVER", raising=False)
    source = "import configparser, os, sys\nfile = configparser.ConfigParser(allow_no_value=True)\n"
    source += "file.read(sys.argv[sys.argv.index('-conf') + 1])\nsettings = file['dosbox']\n"
    stand_in(bare / "dosbox", source + textwrap.dedent(VARIANTS[variant]) + "print('done')")
    with launch.scratch_folder() as folder:
        launch.run_headless(folder, [], "vga", 300, seconds=60)
        assert launch.last_message(folder) == "done"
