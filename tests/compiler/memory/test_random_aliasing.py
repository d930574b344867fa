"""Random programs print what they print in CPython, whichever way their lists are laid out."""

import pytest

from support.random_aliasing import random_program


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_python(lay_out, seed):
    memory = {"spare": 0, "stress": seed % 4 < 2} if seed % 3 else {}
    layout = lay_out(random_program(seed), whole_lists=bool(seed % 2), **memory)
    assert layout.agrees_with_python()
