"""Cards that DOSBox 0.74 lacks, and the rules of chips that no emulator enforces."""

import pytest
import unicorn

from support.dos_programs import exe, strokes
from support.unicorn_pc import Pc

TEXT = bytes(range(200)) * 20
ESCAPE, ALT_SPACE = strokes("\x1b"), 0x3900


@pytest.mark.parametrize("card", ["vga", "vga on a grey monitor"])
def test_a_vga_in_monochrome_text_shows_graphics_and_is_put_back(card):
    pc = Pc(exe("canvas"), [ALT_SPACE, *ESCAPE], card=card, mode=7)
    pc.write(0xB000, 0, TEXT)
    result = pc.run()
    assert (result.status, result.lines[0], pc.modes) == (0, "3", [0x12, 3, 0x12, 7])
    assert (pc.read(0xB000, 0, len(TEXT)), pc.read(0x40, 0x10, 1)) == (TEXT, b"\x31")


@pytest.mark.parametrize(
    "card, arguments, modes",
    [("mcga", "", [6, 3]), ("mcga", "/256", [0x13, 3]), ("cga", "/256", []), ("mda", "", [])],
)
def test_a_card_shows_the_modes_that_it_has(card, arguments, modes):
    pc = Pc(exe("canvas"), ESCAPE, arguments=arguments, card=card, mode=7 if card == "mda" else 3)
    assert (pc.run().status, pc.modes) == (0 if modes else 1, modes)


@pytest.mark.parametrize("program", ["canvas", "notes"])
def test_a_cga_shows_no_snow(program):
    pc = Pc(exe(program), ESCAPE, card="cga")
    pc.write(0xB800, 0, TEXT)
    touches = []

    def switches():
        return [value for port, value in pc.ports if port == 0x3D8]

    def note_touch(*_):
        if pc.mode == 3:
            touches.append(switches()[-1:])

    access = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
    pc.uc.hook_add(access, note_touch, begin=0xB8000, end=0xBBFFF)
    assert pc.run().status == 0 and pc.read(0xB800, 0, len(TEXT)) == TEXT
    assert len(touches) >= len(TEXT) and all(touch == [0x21] for touch in touches)
    assert switches() == [0x21, 0x29] * 2


def test_a_vga_is_not_sent_a_cgas_orders():
    pc = Pc(exe("canvas"), ESCAPE)
    assert pc.run().status == 0 and 0x3D8 not in dict(pc.ports)


def test_the_timer_chip_gets_its_pauses_and_is_not_interrupted():
    """The clock and a tone between them use the chip in every way that a program can."""
    pc = Pc(exe("canvas"), strokes("t\x1b"))
    pc.eflags |= 0x200
    trail = []

    def note_instruction(uc, address, size, _):
        code = uc.mem_read(address, size)
        if code[0] in (0xE4, 0xE6, 0xEC, 0xEE) and 0x40 <= (code[1] if size > 1 else pc.dx) <= 0x43:
            trail.append("!" if pc.eflags & 0x200 else "T")
        elif code[0] in (0xEB, 0xE9, 0xE8, 0xC3):
            trail.append("j")

    pc.uc.hook_add(unicorn.UC_HOOK_CODE, note_instruction)
    assert pc.run().status == 0 and pc.eflags & 0x200
    assert {port for port, _ in pc.ports} >= {0x40, 0x42, 0x43}
    assert "T" in trail and "!" not in trail and "TT" not in "".join(trail)
