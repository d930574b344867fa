"""A real DOSBox window on a private X display, with real keys and DOSBox's own mouse driver."""

import os
import subprocess
import time
from contextlib import contextmanager
from subprocess import DEVNULL, PIPE

from PIL import Image, ImageGrab

from retrobuild_targets.dos.dosbox import launch
from support.games import RETROBUILD
from support.processes import started
from support.tools import require_program


@contextmanager
def dosbox_window(files, name, arguments=(), cycles=3000):
    with launch.scratch_folder() as folder, _desktop(folder) as (window, environment):
        launch.place_files(folder / "c", files)
        commands = ["echo up > d:\\up", name + launch.command_tail(arguments), "pause"]
        with launch.running(folder, commands, "vga", cycles, window=True, environment=environment):
            until((folder / "d/UP").exists)
            yield window


@contextmanager
def recorded_run(folder, *arguments):
    """The window of `retrobuild run --target dos`, and its process, once the recorder runs."""
    command = [*RETROBUILD, "run", "--target", "dos", *arguments]
    with _desktop(folder) as (window, environment):
        environment = os.environ | environment | {"TMPDIR": str(folder)}
        with started(command, cwd=folder, env=environment, stderr=PIPE, text=True) as process:
            until(lambda: list(folder.glob("retrobuild-*/d/0*")), seconds=120)
            yield window, process


@contextmanager
def _desktop(home):
    for program, package in ("dosbox", "dosbox"), ("Xvfb", "xvfb"), ("xdotool", "xdotool"):
        require_program(program, package)
    with _display() as display:
        environment = {
            "DISPLAY": display,
            "HOME": str(home),
            "SDL_VIDEODRIVER": "x11",
            "SDL_AUDIODRIVER": "dummy",
            "SDL_VIDEO_WINDOW_POS": "0,0",
        }
        window = Window(display)
        # With no window manager, keys go to the window under the pointer.
        window.xdotool("mousemove", 1, 1)
        yield window, environment


@contextmanager
def _display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with started([*command, "-noreset", "-r"], stdout=PIPE, stderr=DEVNULL) as server:
        yield f":{int(server.stdout.readline())}"


def until(test, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := test()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


class Window:
    """Where a method takes `size`, that is the guest's resolution."""

    def __init__(self, display):
        self._display = display

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        environment = os.environ | {"DISPLAY": self._display}
        return subprocess.run(command, env=environment, capture_output=True, timeout=30).stdout

    def _geometry(self):
        """The window is gone for a moment at each change of mode."""
        query = "search", "--onlyvisible", "--name", "^DOSBox", "getwindowgeometry", "--shell"
        found = dict(line.split(b"=") for line in until(lambda: self.xdotool(*query)).split())
        return [int(found[key]) for key in (b"X", b"Y", b"WIDTH", b"HEIGHT")]

    def key(self, *names):
        """X's names, such as `Return`, `F1` and `alt+space`."""
        self.xdotool("key", "--delay", 40, *names)

    def type(self, text):
        self.xdotool("type", "--delay", 40, "--", text.replace("\n", "\r"))

    def click(self, x, y, size, button=1):
        left, top, width, height = self._geometry()
        # DOSBox rounds down, and learns of a position only through motion.
        x, y = left + (x + 1) * width // size[0] - 1, top + (y + 1) * height // size[1] - 1
        self.xdotool("mousemove", abs(x - 2), y, "mousemove", x, y, "sleep", 0.05)
        self.xdotool("mousedown", button, "sleep", 0.05, "mouseup", button)

    def screenshot(self, size):
        left, top, width, height = self._geometry()
        picture = ImageGrab.grab((left, top, left + width, top + height), xdisplay=self._display)
        return picture.convert("RGB").resize(size, Image.Resampling.NEAREST)
