"""The types that the checker finds, as `--emit tree` shows them."""

import textwrap

import pytest

from retrobuild.compiler import check
from retrobuild.compiler.pipeline import check_game
from retrobuild.compiler.target import Options
from retrobuild.compiler.tree.printer import format_tree
from retrobuild_targets.dos.build import TARGET
from support.games import ROOT


@pytest.fixture
def tree_of(tmp_path):
    def printed(body, before=""):
        path = tmp_path / "game.py"
        main = textwrap.indent(textwrap.dedent(body), "    ")
        path.write_text(f"{textwrap.dedent(before)}\ndef main():\n{main}\n")
        return format_tree(check_game(path, TARGET, Options()))

    return printed


@pytest.fixture
def passes(monkeypatch):
    made, one_pass = [], check._one_pass
    monkeypatch.setattr(check, "_one_pass", lambda unit: made.append(unit) or one_pass(unit))
    return made


@pytest.mark.parametrize(
    ("body", "declaration"),
    [
        ("x = []\nx.append('a')", "x: list[str] ="),
        ("x = [[]]\nx[0].append(True)", "x: list[list[bool]] ="),
        ("x = None\nwhile not x:\n    x = input()", "x: str | None = None"),
        ("x = [None, (1, 'a')]", "x: list[tuple[int, str] | None] ="),
        ("x = []\nwhile len(x) < 2:\n    print(*x)\n    x.append(3)", "x: list[int] ="),
        ("x = []\ny = []\nx = y\ny.append('a')", "x: list[str] ="),
    ],
)
def test_a_place_takes_its_type_from_its_stores(tree_of, body, declaration):
    assert declaration in tree_of(body)


def test_only_a_type_that_was_needed_too_early_costs_a_pass(tree_of, passes):
    tree_of("x = []\nx.append(1)\nprint(x[0])")
    assert len(passes) == 1
    tree_of("x = []\nfor n in 1, 2:\n    print(*x)\n    x.append(n)")
    assert len(passes) == 1 + 2


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.stem)
def test_every_tree_can_be_printed(path):
    program = check_game(path, TARGET, Options())
    text = format_tree(program)
    assert all(f"def {name}(" in text for name in program.functions)
