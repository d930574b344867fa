import gc

import pytest

from retrobuild.compiler import pipeline
from retrobuild.compiler.ir.validate import validate
from retrobuild_targets.dos import build as dos
from support.shared_builds import share_builds

# Builds make millions of small nodes and few cycles, so frequent collections only cost time.
gc.set_threshold(200_000)


def _validated(stage, run):
    def checked(*arguments):
        program = run(*arguments)
        validate(program, stage)
        return program

    return checked


# Whatever a test builds in its own process is validated after each stage.
pipeline.lower = _validated("object", pipeline.lower)
pipeline.lay_out = _validated("flat", pipeline.lay_out)
pipeline.optimise = _validated("flat", pipeline.optimise)
dos.expand = _validated("flat", dos.expand)


@pytest.fixture(scope="session", autouse=True)
def shared_builds(tmp_path_factory, worker_id):
    own = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as monkeypatch:
        share_builds(own if worker_id == "master" else own.parent, monkeypatch)
        yield
