"""What cannot be compiled is refused at its line, with what to write instead."""

import textwrap
from pathlib import Path

import pytest

from retrobuild.compiler.diagnostics import CompileError
from retrobuild.compiler.pipeline import compile_game
from retrobuild.compiler.target import Options
from retrobuild_targets.ti83.build import TARGET
from support.cases import check_marks, read_cases

CASES = read_cases(Path(__file__).with_name("refusals.txt"))


def refuse(path, source):
    path.write_text(source, encoding="utf-8")
    with pytest.raises(CompileError) as caught:
        compile_game(path, TARGET, Options())
    return caught.value


@pytest.mark.parametrize("name", CASES)
def test_refusal(name, tmp_path):
    source = CASES[name]
    if "def main" not in source:
        source = "def main() -> None:\n" + textwrap.indent(source, "    ")
    check_marks(source, refuse(tmp_path / "game.py", source).problems)


def test_the_caret_counts_characters_and_tabs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    error = refuse(Path("game.py"), "def main() -> None:\n\tdé = 1; print(dé * 2j)\n")
    assert str(error).splitlines() == [
        "game.py:2:21: error: complex numbers are not supported",
        "        dé = 1; print(dé * 2j)",
        "                           ^",
        "    hint: keep the two parts in floats",
    ]


def test_a_missing_main(tmp_path):
    assert "there is no main function" in str(refuse(tmp_path / "game.py", "x = 1\n"))


def test_a_problem_in_an_imported_module_names_that_file(tmp_path):
    (tmp_path / "rules.py").write_text("def score() -> int:\n    return 5j\n")
    source = "import rules\ndef main() -> None:\n    rules.score()\n"
    (problem,) = refuse(tmp_path / "game.py", source).problems
    assert (Path(problem.span.file).name, problem.span.line) == ("rules.py", 2)


@pytest.mark.parametrize(
    ("start", "message", "hint"),
    [
        ("[f'W{n}' for n in range(2309)]", "has 2,309 items", "keep fewer of them"),
        ("[0] * 1000", "has 1,000 items", "keep fewer of them"),
    ],
)
def test_no_capacity_is_suggested_for_a_list_that_starts_too_long(tmp_path, start, message, hint):
    source = f"ITEMS = {start}\ndef main() -> None:\n    ITEMS[int(input())] = ITEMS[0]\n"
    (problem,) = refuse(tmp_path / "game.py", source).problems
    assert message in problem.message
    assert hint in problem.hint
    assert "Capacity" not in problem.hint
