"""A save may hold floats, and each number comes back as what it was."""

import json

import pytest
from click.testing import CliRunner

from retrobuild_targets.cli.group import retrobuild
from support.tools import require_program

EARLIER = """
from retrobuild import save_list
save_list("mixed", [7, -70000])
"""
LATER = """
from retrobuild import load, load_list, save, save_list
VALUES = [1 / 3, 2, -2.5e-30, 0.0, 9.9999999999999, 2e9]
old = load_list("mixed")
print(old[1:2], load("best", 0.5) * 2, load("count"))
print(len(old) > 2 and not any(a - b for a, b in zip(old, VALUES)), old[3:4])
save_list("mixed", VALUES)
save("best", len(old) / 8)
save("count", 3)
"""


@pytest.mark.parametrize("target", ["host", "ti83", "dos"])
def test_floats_outlast_the_program(target, tmp_path):
    if target == "dos":
        require_program("dosbox")

    def play(source):
        (game := tmp_path / "game.py").write_text(source)
        options = ["--target", target, "--keys", "", "--state", str(tmp_path / "state"), "--json"]
        result = CliRunner().invoke(retrobuild, ["run", str(game), *options])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)["printed"]

    play(EARLIER)
    assert play(LATER) == ["[-70000] 1.0 0", "False []"]
    assert play(LATER) == ["[2] 0.5 3", "True [0.0]"]
