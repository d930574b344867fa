"""A floppy that is taken out at any moment, and put back at any other."""

from functools import cache

import pytest

from support.dos_programs import exe
from support.unicorn_pc import Pc

PICTURES = {"A.LBM": b"picture", "B.LBM": b"another"}
FOR_GOOD = 1000
KEPT = {"False": ("11",), "True": ("3", "7", "11")}
"""What the save may add up to, by whether the program was told that its last one failed."""
# Open, read and close; rename, create, write and delete; find; get and set the folder, and EXEC.
DISK_CALLS = {0x3D, 0x3F, 0x3E, 0x56, 0x3C, 0x40, 0x41, 0x4E, 0x4F, 0x47, 0x3B, 0x4B}


def run(files, **settings):
    pc = Pc(exe("errands"), files=files, **settings)
    result = pc.run()
    assert result.status == 0
    return result.lines, pc


@cache
def total_saved(files):
    return run(files)[0][0]


@pytest.mark.parametrize(
    "version, late, only_a_draft", [(2, False, True), (2, True, False), (3, True, True)]
)
def test_nothing_is_lost_and_the_shell_still_runs(version, late, only_a_draft):
    files = run(PICTURES, arguments="FIRST")[1].files
    if only_a_draft:
        files = {name.replace("ERRANDS", "$RRANDS"): data for name, data in files.items()}
    lines, undisturbed = run(files)
    assert lines == ["7", "False", "2 True 7", "0", "0"]
    met = set()
    for start in range(undisturbed.disk_uses):
        for length in (1, 4, FOR_GOOD) if version == 2 else (1, 2):
            outage = range(start, start + length)
            lines, pc = run(files, outage=outage, version=version, late=late)
            met.update(pc.disk_errors)
            assert pc.files.items() >= PICTURES.items() and not pc.handles, outage
            assert total_saved(frozenset(pc.files.items())) in KEPT[lines[1]], outage
            assert set(pc.folders) <= {1, "\\GAMES"}, outage
            if outage.stop <= pc.disk_uses - 3:
                assert lines[-1] == "0" and pc.launched, outage
    assert met >= DISK_CALLS
