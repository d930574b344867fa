"""Floppy images, read back by mtools and checked by dosfstools."""

import random
import subprocess

import pytest

from retrobuild.errors import UserError
from retrobuild_targets.dos.floppy import floppy_image
from support.tools import require_program


@pytest.mark.parametrize(
    ("size", "extra_files", "kilobytes"),
    [(1, 0, 360), (340_000, 1, 360), (363_000, 2, 720), (1, 120, 1200), (1_400_001, 3, 1440)],
)
def test_other_tools_read_the_smallest_disk_that_fits(tmp_path, size, extra_files, kilobytes):
    require_program("mcopy", "mtools")
    require_program("fsck.fat", "dosfstools")
    chance = random.Random(size)
    files = {"GAME.EXE": chance.randbytes(size), "EMPTY": b""}
    files |= {f"FILE{n}.DAT": chance.randbytes(1024) for n in range(extra_files)}
    image, out = tmp_path / "disk.img", tmp_path / "out"
    image.write_bytes(floppy_image("GAME", files))
    assert image.stat().st_size == kilobytes * 1024
    out.mkdir()
    subprocess.run(["mcopy", "-i", image, "::*", out], check=True)
    assert {file.name: file.read_bytes() for file in out.iterdir()} == files
    subprocess.run(["fsck.fat", "-n", image], check=True)


def test_what_no_disk_holds_is_refused():
    with pytest.raises(UserError, match="too large for a 1.44 MB floppy"):
        floppy_image("GAME", {"BIG": bytes(1_460_000)})
    with pytest.raises(UserError, match="room for 219 files"):
        floppy_image("GAME", {f"F{n}": b"" for n in range(220)})


def test_booting_the_disk_asks_for_it_to_be_taken_out():
    import unicorn
    from unicorn.x86_const import UC_X86_REG_AL

    cpu = unicorn.Uc(unicorn.UC_ARCH_X86, unicorn.UC_MODE_16)
    cpu.mem_map(0, 0x10000)
    cpu.mem_write(0x7C00, floppy_image("GAME", {})[:512])
    calls = []

    def interrupt(_, number, __):
        calls.append(chr(cpu.reg_read(UC_X86_REG_AL)) if number == 0x10 else f"<{number:X}>")
        if number == 0x19:
            cpu.emu_stop()

    cpu.hook_add(unicorn.UC_HOOK_INTR, interrupt)
    cpu.emu_start(0x7C00, 0, count=2000)
    assert "".join(calls).endswith("Take it out and press a key.\r\n<16><19>")
