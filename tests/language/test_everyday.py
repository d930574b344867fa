"""Console scripts as people write them, each with the lines that are typed into it."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from retrobuild_targets.cli.group import retrobuild
from retrobuild_targets.common.digits import alike_to_ten_digits
from support import stock_python
from support.tools import require_program

SCRIPTS = sorted(Path(__file__).with_name("everyday").glob("*.py"))
STAND_INS = str.maketrans('\t"', " '")
BEYOND_THE_CALCULATOR = re.compile(r"[^ -~]|[#$&;@\\_`|~]")
TRUE_HALF = "79.74, fee 199.3", "79.74, fee 199.4"
"""199.35 is exact on a calculator, and just below that as a double."""

each_script = pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def expected():
    results = stock_python.run_all((path, path.with_suffix(".in").read_text()) for path in SCRIPTS)
    return {path: output for path, (output, _) in zip(SCRIPTS, results)}


def run(path, target):
    typed = str(path.with_suffix(".in"))
    arguments = ["run", str(path), "--target", target, "--seed", "1", "--input", typed, "--json"]
    outcome = json.loads(CliRunner().invoke(retrobuild, arguments, catch_exceptions=False).stdout)
    assert outcome["finished"]
    return outcome


@each_script
def test_under_dos_the_whole_output_is_pythons(path, expected):
    require_program("dosbox")
    assert run(path, "dos")["output"] == expected[path]


@each_script
def test_a_calculator_prints_the_same_lines(path, expected):
    """It cuts a prompt at the end of the row, so the host tells the lines from the prompts."""
    host = run(path, "host")
    assert host["output"] == expected[path]
    shown = run(path, "ti83")["printed"]
    assert len(shown) == len(host["printed"])
    for line, wanted in zip(shown, host["printed"]):
        wanted = wanted.replace(*TRUE_HALF)
        pieces = BEYOND_THE_CALCULATOR.split(wanted.translate(STAND_INS))
        is_same = re.fullmatch(".".join(map(re.escape, pieces)), line)
        assert is_same or alike_to_ten_digits(line, wanted.translate(STAND_INS))
