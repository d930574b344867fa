"""The temporary files through which every output is written."""

import signal
import subprocess
import sys
from pathlib import Path

from retrobuild_targets.common.files import write_files

KILLED = """
import pathlib, signal
from retrobuild_targets.common.files import write_files
pathlib.Path.replace = lambda *_: signal.raise_signal(signal.SIGKILL)
write_files({pathlib.Path(name): b"half" for name in ("GAME.EXE", "GAME.IMG")})
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_next_build_clears_what_a_killed_one_left(tmp_path):
    own = {"GAME.EXE": b"old", ".GAME.EXE.1": b"a backup", ".retrobuild-notes": b"notes"}
    write_files({tmp_path / name: data for name, data in own.items()})
    killed = subprocess.run([sys.executable, "-c", KILLED], cwd=tmp_path, timeout=60)
    assert killed.returncode == -signal.SIGKILL and len(contents(tmp_path)) == len(own) + 2
    write_files({tmp_path / "GAME.EXE": b"new"})
    assert contents(tmp_path) == own | {"GAME.EXE": b"new"}


def test_two_builds_can_share_a_folder(tmp_path, monkeypatch):
    def let_another_build_in(draft, path):
        monkeypatch.undo()
        write_files({tmp_path / "C": b"c"})
        draft.replace(path)

    monkeypatch.setattr(Path, "replace", let_another_build_in)
    write_files({tmp_path / "A": b"a", tmp_path / "B": b"b"})
    assert contents(tmp_path) == {"A": b"a", "B": b"b", "C": b"c"}
