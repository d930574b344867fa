"""Games are read however they were saved, wherever they are, up to the stated limits."""

import sys
from pathlib import Path

import pytest

from retrobuild.compiler.load import allowance, output_name
from retrobuild.compiler.source import DEEPEST_NESTING, LARGEST_FILE
from retrobuild.errors import UserError
from support import interpreter
from support.targets import on_calculator, on_dos

SOURCE = "# Dés à jouer\ndef main() -> None:\n    if True:\n        print(6 * 7)  # voilà\n"
FORMS = {
    "BOM": SOURCE.encode("utf-8-sig"),
    "CRLF": SOURCE.replace("\n", "\r\n").encode(),
    "CR": SOURCE.replace("\n", "\r").encode(),
    "tabs": SOURCE.replace("    ", "\t").encode(),
    "UTF-16": SOURCE.encode("utf-16"),
    "Windows ANSI": SOURCE.encode("cp1252"),
    "declared Latin-1": f"# coding: latin-1\n{SOURCE}".encode("latin-1"),
    "no last newline": SOURCE.rstrip().encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_saved_forms(form, tmp_path):
    path = tmp_path / "my first game.py"
    path.write_bytes(FORMS[form])
    assert interpreter.run(path) == ["42"]


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("my first game", "MYFIRSTG"),
        ("2048", "G2048"),
        ("Dés", "DES"),
        ("con", "GCON"),
        ("---", "GAME"),
    ],
)
def test_output_names(stem, name):
    assert output_name(Path(f"{stem}.py")) == name


def test_own_modules_and_packages(tmp_path):
    files = {
        "state.py": "count = 5\ndef bump() -> None:\n    global count\n    count += 1\n",
        "parts/dice.py": "from .names import NAME\ndef name() -> str:\n    return NAME\n",
        "parts/names.py": "from __future__ import annotations\nNAME: str = 'DIE'\n",
        "game.py": "import state\nimport parts.dice\nfrom parts import names\n"
        "from state import bump, count\n"
        "def main() -> None:\n    bump()\n"
        "    print(count, state.count, parts.dice.name(), names.NAME)\n",
    }
    (tmp_path / "parts").mkdir()
    for name, source in files.items():
        (tmp_path / name).write_text(source)
    for _ in range(2):
        assert interpreter.run(tmp_path / "game.py") == ["5 6 DIE DIE"]


def chain(length):
    arms = "".join(f"    elif n == {i}:\n        print({i})\n" for i in range(1, length))
    return (
        f"def show(n: int) -> None:\n    if n == 0:\n        print(n{' + n' * length})\n{arms}"
        f"def main() -> None:\n    for n in (0, 1, {length - 1}):\n        show(n)\n"
    )


def test_nesting_up_to_the_limit(tmp_path):
    length = DEEPEST_NESTING - 10
    path = tmp_path / "deep.py"
    path.write_text(chain(length))
    assert on_calculator(path) == on_dos(path) == ["0", "1", str(length - 1)]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (chain(DEEPEST_NESTING), "nested more than"),
        (chain(20_000), "nested more than"),
        ("x = " + "(" * 5000, "too many nested parentheses"),
        ("#" * LARGEST_FILE + "\n", "larger than 1,000,000 bytes"),
        ("x = 1\0\n", "game.py:1:6: .*zero byte"),
    ],
    ids=["just too deep", "far too deep", "brackets", "too large", "binary"],
)
def test_past_the_limits(source, message, tmp_path):
    path = tmp_path / "game.py"
    path.write_text(source)
    with pytest.raises(UserError, match=message):
        interpreter.run(path)


def test_two_modules_may_each_have_an_enum_of_the_same_name(tmp_path):
    source = "from enum import Enum\nclass Box(Enum):\n    A = 1\n    B = 5\n"
    source += "def show() -> None:\n    for box in Box:\n        print(box.value)\n"
    for name in ("one", "two"):
        (tmp_path / f"{name}.py").write_text(source)
    game = "import one, two\ndef main() -> None:\n    one.show()\n    two.show()\n"
    (tmp_path / "game.py").write_text(game)
    assert interpreter.run(tmp_path / "game.py") == ["1", "5", "1", "5"]


@pytest.mark.skipif(sys.platform != "linux", reason="the guards need the operating system's help")
@pytest.mark.parametrize(
    ("source", "message"),
    [("while True: pass", "still running"), ("ROW = [0] * 10**9", "out of memory")],
)
def test_runaway_module_level_code(source, message, tmp_path, monkeypatch):
    monkeypatch.setattr(allowance, "SECONDS", 0.2)
    path = tmp_path / "game.py"
    path.write_text(f"\n{source}\n")
    with pytest.raises(UserError, match=f"game.py:2:.*{message}"):
        interpreter.run(path)
