"""A sample of the generated programs that `make fuzz` runs by the thousand."""

import pytest

from support.fuzzing import compare


@pytest.mark.parametrize("seed", range(7, 17))
def test_every_target_prints_what_cpython_does(seed, tmp_path):
    compare(seed, tmp_path / "generated.py")
