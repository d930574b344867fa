"""Small games written into a temporary folder, and the command line as users run it."""

import os
import sys
import textwrap
from pathlib import Path

from support.processes import finished

RETROBUILD = [sys.executable, "-m", "retrobuild_targets.cli"]
ROOT = Path(__file__).parents[2]

_IMPORTS = (
    "from typing import Annotated; from retrobuild import TARGET, Capacity, Key, clear, load, "
    "pause, poll_key, put, randint, save, seed, teacher_key, u8, wait_key"
)


def write_game(folder, body, before="", name="game"):
    """`body` is that of `main`; with nothing `before` it, it starts on line 3."""
    main = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    parts = [_IMPORTS, textwrap.dedent(before).strip("\n"), "def main() -> None:", main]
    path = folder / f"{name}.py"
    path.write_text("\n".join(filter(None, parts)) + "\n", encoding="utf-8")
    return path


def retrobuild(*arguments, cwd, status=0, **environment):
    result = finished([*RETROBUILD, *map(str, arguments)], cwd=cwd, env=os.environ | environment)
    assert "Traceback" not in result.stderr and "internal fault" not in result.stderr, result.stderr
    assert result.returncode == status, result.stdout + result.stderr
    return result
