"""Generated programs print the same on CPython, the calculator and DOS.

A quarter of them are built with -O0. `make fuzz` raises the count through RETROBUILD_PROGRAMS.
"""

import os

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings

from retrobuild_targets.ti83.models import TI84PCE
from support.targets import on_calculator, on_cpython, on_dos
from support.typed_programs import programs

PROGRAMS = int(os.environ.get("RETROBUILD_PROGRAMS", 12))
BATCHES = max(4, PROGRAMS // 250)


@pytest.mark.parametrize("batch", range(BATCHES))
def test_every_target_prints_what_cpython_does(batch, tmp_path):
    path = tmp_path / "generated.py"
    optimise = batch % 4 > 0

    @seed(batch)
    @settings(
        max_examples=PROGRAMS // BATCHES,
        database=None,
        phases=[Phase.generate],
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(programs)
    def compare(source):
        path.write_text(source)
        expected = on_cpython(path)
        # The same code as for a TI-83 Plus, whose RAM a few programs would outgrow.
        assert on_calculator(path, optimise, TI84PCE) == expected
        assert on_dos(path, optimise) == expected

    compare()
