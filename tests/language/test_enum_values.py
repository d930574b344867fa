"""A checked build stops at a number that is no member's value, where Python raises."""

import pytest

from retrobuild.compiler.target import Options
from retrobuild_targets.dos import build as dos
from support.unicorn_dos import run_exe


@pytest.mark.parametrize("numbers", ["1, 2", "3, 4"])
def test_a_number_between_or_beyond_the_members_stops(numbers, tmp_path):
    path = tmp_path / "game.py"
    members = "from enum import Enum\nclass Way(Enum):\n    UP = 1\n    DOWN = 3\n"
    path.write_text(f"{members}for n in {numbers}:\n    print(Way(n))\n")
    _, stop = run_exe(dos.build(path, Options()).exe).lines
    assert stop == "ValueError: BAD VALUE (game.py:6)"
