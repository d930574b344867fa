import pytest

from retrobuild.compiler.passes import optimise
from retrobuild.compiler.target import Tuning
from support.snippets import check, flat_program


@pytest.fixture
def optimised(tmp_path):
    """The optimised IR of a `main`, once it is seen to print what CPython does."""

    def run(main, before="", **tuning):
        program, printed = flat_program(tmp_path, main, before)
        return check(optimise(program, Tuning(**tuning)), printed)

    return run
