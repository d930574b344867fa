"""Plays programs through a pseudo-terminal, as a user would."""

import os
import pty
import select
import signal
import subprocess
import termios

import pytest

from support.games import RETROBUILD

LEAVE_FULL_SCREEN, SHOW_CURSOR = "\x1b[?1049l", "\x1b[?25h"


class Session:
    def __init__(self, folder, program):
        (folder / "p.txt").write_text(program, "utf-8")
        self.master, self.slave = pty.openpty()
        termios.tcsetwinsize(self.master, (24, 80))
        self.modes = termios.tcgetattr(self.slave)
        self.output = b""
        self.process = subprocess.Popen(
            [*RETROBUILD, "run", "p.txt", "--state", "state"],
            cwd=folder,
            env=os.environ | {"TERM": "xterm", "PYTHONUTF8": "1", "NO_COLOR": "1"},
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
        )

    def expect(self, text):
        while text.encode() not in self.output:
            assert select.select([self.master], [], [], 30)[0], self.output
            self.output += os.read(self.master, 65536)

    def type(self, keys):
        os.write(self.master, keys.encode())

    def ended(self):
        self.expect(LEAVE_FULL_SCREEN)
        status = self.process.wait(30)
        assert SHOW_CURSOR.encode() in self.output
        assert termios.tcgetattr(self.slave) == self.modes
        return status


@pytest.fixture
def play(tmp_path):
    sessions = []

    def start(program):
        sessions.append(Session(tmp_path, program))
        sessions[-1].expect("Ctrl-C")
        return sessions[-1]

    yield start
    for session in sessions:
        session.process.kill()
        session.process.wait()
        os.close(session.master)
        os.close(session.slave)


def test_pc_keys_reach_the_program(play):
    session = play("Input Str1\nFor(I,1,4)\nRepeat Ans:getKey:End\nAns→L₁(I\nEnd\nDisp Str1,L₁")
    session.type("hi 2x\x7f\r\x1bOP\t\x1b[A7")
    session.expect("{11 31 25 72}")
    session.expect("│HI 2            │")
    assert session.ended() == 0


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 1), (signal.SIGTERM, 143), (signal.SIGHUP, 129)]
)
def test_a_signal_restores_the_terminal_and_keeps_the_state(play, tmp_path, number, status):
    session = play("7→A:Pause ")
    session.process.send_signal(number)
    assert session.ended() == status
    assert '"A": 7' in (tmp_path / "state").read_text("utf-8")
