"""The executable's picture loader, in unicorn: good files against netpbm, bad ones, and fuzz."""

import os
import random
import struct

import pytest

from retrobuild.compiler.target import Options
from retrobuild.pc import Input, lettering
from retrobuild_targets.dos.build import build
from retrobuild_targets.dos.pictures import read_lbm
from support.golden import difference
from support.lbm import KINDS, amiga_mode, by_netpbm, chunk, form, header, make_lbm, on_vga
from support.shuffle import executable, in_unicorn, screenshot, shows
from support.strict_8086 import check_executable
from support.tools import corpus
from support.unicorn_dos import DIRT, HEAP
from support.unicorn_pc import Pc

FUZZ_CASES = 3000 if os.environ.get("RETROBUILD_SOAK") else 24
GOOD = make_lbm((40, 30), seed=9)
TO_SECOND_PICTURE = ["m", "p", "\r", Input.DOWN, "\r"]


def goal_of(data):
    return screenshot(in_unicorn("g", "A.LBM", {"A.LBM": data}))


def has_text(screen, text):
    """Whether some row of the screen has the text in its middle, in one colour."""
    rows = lettering(text, height=8)
    left = (320 - 8 * len(text)) // 2
    shape = [sign == "#" for row in rows for sign in row]
    for top in range(193):
        data = screen.crop((left, top, 320 - left, top + 8)).tobytes()
        pixels = [data[at : at + 3] for at in range(0, len(data), 3)]
        ink = pixels[shape.index(True)]
        if all((pixel == ink) == is_set for pixel, is_set in zip(pixels, shape)):
            return True
    return False


def test_it_is_all_8086_code():
    check_executable(executable())


@pytest.mark.parametrize("kind", KINDS)
def test_the_goal_is_what_netpbm_reads(kind):
    data = make_lbm(**KINDS[kind])
    assert shows(goal_of(data), by_netpbm(data))


def test_real_files():
    files = sorted(corpus("lbm").iterdir())
    assert files
    for file in files:
        assert shows(goal_of(file.read_bytes()), by_netpbm(file.read_bytes())), file.name


SMALL = make_lbm((8, 2), packing=0)
PALETTE, BODY = SMALL[40:-24], SMALL[-24:]
ODDITIES = {
    "a wrong form length": b"FORM\0\0\0\4" + SMALL[8:],
    "rubbish at the end": SMALL + b"\x1a" * 99,
    "the palette last": form(b"PBM ", header(8, 2, packing=0), BODY, PALETTE),
    "one plane declared": form(b"PBM ", header(8, 2, planes=1, packing=0), PALETTE, BODY),
    "a long palette": form(b"PBM ", header(8, 2, packing=0), chunk(b"CMAP", PALETTE[8:] * 2), BODY),
    "runs of nothing": form(
        b"PBM ",
        header(8, 2),
        PALETTE,
        chunk(b"BODY", b"\x80\7" + BODY[8:16] + b"\x80\x80\7" + BODY[16:]),
    ),
}


@pytest.mark.parametrize("oddity", ODDITIES)
def test_oddities_that_lose_nothing(oddity):
    assert shows(goal_of(ODDITIES[oddity]), by_netpbm(SMALL))
    assert difference(read_lbm(ODDITIES[oddity]), by_netpbm(SMALL)) is None


@pytest.mark.parametrize("packing", [0, 1])
def test_odd_chunky_rows_may_be_padded(packing):
    expected = by_netpbm(make_lbm((77, 31), packing=packing))
    padded = make_lbm((77, 31), packing=packing, pads=True)
    assert shows(goal_of(padded), expected)
    assert difference(read_lbm(padded), expected) is None


@pytest.mark.parametrize(("colors", "mode"), [(32, b""), (64, amiga_mode(0x80))])
def test_half_bright_is_told_by_the_length_of_the_palette(colors, mode):
    palette = random.Random(1).randbytes(3 * colors)
    expected = by_netpbm(make_lbm((64, 20), 6, palette=palette, before=amiga_mode(0x80)))
    data = make_lbm((64, 20), 6, palette=palette, before=mode)
    assert shows(goal_of(data), expected)
    assert difference(on_vga(read_lbm(data)), on_vga(expected)) is None


@pytest.mark.parametrize("width", [321, 322, 335, 336, 338])
def test_planes_are_cropped_at_any_bit(width):
    data = make_lbm((width, 3), 8)
    assert shows(goal_of(data), by_netpbm(data))


def test_merging_any_byte_with_any_value(tmp_path):
    source = """from retrobuild import u8
from retrobuild.pc import merge_plane


def main() -> None:
    for byte in range(256):
        pixels: list[u8] = [16] * 8
        bits: list[u8] = [byte]
        merge_plane(pixels, bits, byte * 7 % 256)
        print(" ".join(str(pixel) for pixel in pixels))
"""
    (game := tmp_path / "merge.py").write_text(source)
    assert Pc(build(game, Options()).exe).run().lines == [
        " ".join(str(16 | int(bit) * byte * 7 % 256) for bit in f"{byte:08b}")
        for byte in range(256)
    ]


BAD = {
    "empty": (b"", "It is not a Deluxe Paint file."),
    "a GIF": (b"GIF89a" + bytes(99), "It is not a Deluxe Paint file."),
    "a sound": (form(b"8SVX", BODY), "It is not a Deluxe Paint file."),
    "cut in the header": (GOOD[:25], "The file is truncated."),
    "cut in the palette": (GOOD[:300], "The file is truncated."),
    "cut in the pixels": (GOOD[:-40], "The file is truncated."),
    "cut out of sight": (make_lbm((20, 403))[:-40], "The file is truncated."),
    "no header": (form(b"PBM ", PALETTE, BODY), "It is corrupt: a bad header."),
    "no width": (form(b"PBM ", header(0, 2), BODY), "It is corrupt: a bad header."),
    "nine planes": (form(b"ILBM", header(8, 2, 9), BODY), "It has more than 8 planes."),
    "a palette for each row": (
        make_lbm((16, 2), 4, before=chunk(b"CTBL", bytes(64))),
        "It has a palette for each row.",
    ),
    "a chunk that leads back": (
        form(b"PBM ", header(8, 2), b"LOOP" + struct.pack(">i", -8), BODY),
        "It is corrupt: a bad chunk length.",
    ),
    "a run too long": (
        form(b"PBM ", header(8, 2), chunk(b"BODY", b"\x81\1\x81\1")),
        "It is corrupt: bad pixel data.",
    ),
    "HAM": (make_lbm((16, 2), 6, before=amiga_mode(0x800)), "HAM pictures cannot be shown."),
    "24-bit": (form(b"ILBM", header(8, 2, 24), BODY), "24-bit pictures cannot be shown."),
    "packed otherwise": (
        form(b"PBM ", header(8, 2, packing=2), BODY),
        "Its compression is unknown.",
    ),
    "vast": (form(b"PBM ", header(65535, 65535), BODY), "It is over 4096 pixels a side."),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_file_is_explained_and_the_game_goes_on(fault):
    data, message = BAD[fault]

    def after(*keys):
        return screenshot(in_unicorn(keys, "A.LBM /SEED:1", {"A.LBM": GOOD, "B.LBM": data}))

    assert has_text(after(*TO_SECOND_PICTURE), message)
    assert not has_text(board := after(), message)
    assert difference(after(*TO_SECOND_PICTURE, " "), board) is None


@pytest.mark.parametrize("level", [0, 120, 255])
def test_the_pointers_two_colours_are_made_to_differ(level):
    data = make_lbm(palette=bytes([level]) * 48 + random.Random(1).randbytes(720))
    pc = in_unicorn("g", "A.LBM", {"A.LBM": data})
    assert shows(screenshot(pc), by_netpbm(data))
    pc.write(0xA000, 0, [0, 15])
    edge, fill = screenshot(pc).convert("L").tobytes()[:2]
    assert abs(edge - fill) >= 70


def test_a_missing_picture_is_explained_and_another_is_played():
    assert has_text(screenshot(in_unicorn("", "NONE", {})), "The file cannot be opened.")
    assert shows(screenshot(in_unicorn(" g", "NONE", {"A.LBM": GOOD})), by_netpbm(GOOD))


def test_a_disk_error_is_explained():
    pc = Pc(
        executable().exe,
        arguments="A.LBM",
        files={"A.LBM": GOOD},
        faults={0x3F: "disk"},
    )
    pc.run()
    assert has_text(screenshot(pc), "The disk cannot be read.")


def mutant(chance):
    planes = chance.choice([0, 0, 0, 1, 3, 6, 8])
    size = chance.choice([1, 15, 16, 33, 321, 700]), chance.choice([1, 2, 9])
    size = size[::-1] if chance.random() < 0.2 else size
    kind = {"packing": int(chance.random() < 0.8), "masking": chance.randrange(3)}
    colors = chance.choice([2, 2 ** (planes or 8)])
    data = bytearray(make_lbm(size, planes, colors=colors, seed=chance.randrange(99), **kind))
    body = data.rindex(b"BODY")
    for _ in range(chance.choice([1, 1, 2, 5])):
        first, last = chance.choice([(12, 48), (20, 31), (body, body + 12), (body, len(data))])
        at = chance.randrange(first, max(last, first + 1))
        byte = bytes([chance.choice([0, 1, 127, 128, 129, 255, chance.randrange(256)])])
        change = chance.choice([byte] * 5 + [b"", byte * 2, byte * 9000])
        data[at : at + 1] = change
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.15 else data)


def test_fuzz():
    """The shipped build stops at any access outside a list, and unicorn at a hang."""
    chance, loaded = random.Random(6), 0
    for case in range(FUZZ_CASES):
        files = {"A.LBM": GOOD, "B.LBM": mutant(chance)}
        shipped, unchecked = (
            in_unicorn([*TO_SECOND_PICTURE, " ", "g"], "A.LBM", files, checked)
            for checked in (None, False)
        )
        assert_only_its_own_memory_changed(shipped)
        screen = screenshot(shipped)
        assert difference(screen, screenshot(unchecked)) is None, case
        if not shows(screen, read_lbm(GOOD)):
            loaded += 1
            assert shows(screen, read_lbm(files["B.LBM"])), case
    assert FUZZ_CASES // 10 < loaded < FUZZ_CASES * 9 // 10


def assert_only_its_own_memory_changed(pc):
    """Unicorn maps nothing around its own block, but does map what DOS has not yet handed out."""
    end = max((start + size + 1 for start, size in pc.blocks.items()), default=HEAP)
    assert set(pc.read(end, 0, 0x10000)) <= {0, *DIRT}
    assert pc.read(0xA000, 64000, 0x8000) == bytes(0x8000)
