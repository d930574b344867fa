"""A division by zero stops the program even where nothing needs its result."""

import pytest

from retrobuild.compiler.target import Options
from retrobuild_targets.dos import build as dos
from retrobuild_targets.ti83 import build as ti83
from retrobuild_targets.ti83 import emulator
from support.games import write_game
from support.targets import on_cpython
from support.unicorn_dos import run_exe

LISTS = "grid = [[1, 2], [3, 4]]\nsingle = [[1, 2]]"
LINES = [
    "print(1 if 10 // x < 100 else 2)",
    "print(10 // x < 100 or x > 5)",
    "print(0 * (1 // x))",
    "print(6 % x * 0)",
    "print(len(str(1 // x)))",
    "print((1 // x, 2)[1])",
    "print(len(grid[1 // x]))",
    "print(single[0 // x][0])",
    "print(grid[1 // x] is single[0])",
    "q = 6 // x; print(q if x else 0)",
    "q = 6 // x; print(x > 0 and q > 3)",
    "q = 6 // x; print(sum(q for _ in range(x)))",
    "print(sum(0 * (1 // x) for _ in range(2)))",
]


@pytest.mark.parametrize("optimise", [True, False])
@pytest.mark.parametrize("line", LINES)
def test_every_target_stops(tmp_path, line, optimise):
    game = write_game(tmp_path, f"for x in range(2, -1, -1):\n    {line}", before=LISTS)
    with pytest.raises(ZeroDivisionError):
        on_cpython(game)
    options, last = Options(optimise=optimise), len(game.read_text().splitlines())
    calculator = emulator.run(ti83.build(game, options).data)
    assert (len(calculator.printed), calculator.error) == (2, "ERR:DIVIDE BY 0")
    (said,) = run_exe(dos.build(game, options).exe).lines[2:]
    assert said == f"ZeroDivisionError: DIVISION BY ZERO (game.py:{last})"
