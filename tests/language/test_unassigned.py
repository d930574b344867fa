"""A checked build stops at a variable that has no value, where Python raises."""

import pytest

from retrobuild.compiler.pipeline import compile_game
from retrobuild.compiler.target import Options
from support import interpreter
from support.targets import on_cpython

PROGRAMS = {
    "local": "def f(n):\n    if n:\n        x = n\n    return x\n",
    "import": "def f(n):\n if n:\n  import math\n return math.floor(n)\n",
    "counter": "def f(n):\n    for x in range(n):\n        pass\n    return n and x or x\n",
    "increment": "def f(n):\n    while n:\n        x, n = 1, 0\n    x += 1\n    return x\n",
    "handler": "def f(n):\n try:\n  x = 6 // n\n except ArithmeticError:\n  pass\n return x\n",
    "global": "def f(n):\n global x, y\n if n < 0:\n  y = 1\n x = n\n return x or y\n",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_stops_only_where_python_does(name, tmp_path):
    path, source = tmp_path / "game.py", PROGRAMS[name]

    def run(calls):
        path.write_text(f"{source}for n in {calls}:\n    print(f(n))\n")
        program = compile_game(path, interpreter.TARGET, Options(checked=True))
        return interpreter.interpret(program)

    assert run([2, 1]) == on_cpython(path)
    with pytest.raises(interpreter.Failed, match="Error: NO VALUE") as failure:
        run([2, 0])
    assert len(failure.value.printed) == 1
    with pytest.raises(NameError):
        on_cpython(path)
