"""`retrobuild picture`, and `--picture`."""

import struct
import subprocess
import zlib

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageStat

from retrobuild.errors import UserError
from retrobuild_targets.dos.pictures import open_image, read_lbm, to_vga, write_lbm
from support.games import retrobuild, write_game
from support.golden import difference
from support.lbm import KINDS, by_netpbm, chunk, make_lbm, on_vga
from support.shuffle import FILES
from support.tools import corpus, require_program

RED, BLUE, WHITE, BLACK = (255, 0, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)


@pytest.fixture
def convert(tmp_path):
    def convert(image, name="in.png", fit=False, **saving):
        image.save(tmp_path / name, **saving)
        return by_netpbm(write_lbm(to_vga(open_image(tmp_path / name), fit=fit, dither=False)))

    return convert


def near(color, expected, within=8):
    return all(abs(level - wanted) <= within for level, wanted in zip(color, expected))


def halves(size=(400, 300)):
    image = Image.new("RGB", size, BLUE)
    image.paste(RED, (0, 0, size[0] // 2, size[1]))
    return image


@pytest.mark.parametrize("kind", KINDS)
def test_it_reads_what_netpbm_reads(kind):
    data = make_lbm(**KINDS[kind])
    assert difference(on_vga(read_lbm(data)), on_vga(by_netpbm(data))) is None


def test_it_reads_real_files_as_netpbm_does():
    files = sorted(corpus("lbm").iterdir())
    assert files
    for file in files:
        assert difference(open_image(file), by_netpbm(file.read_bytes())) is None, file.name


@pytest.mark.parametrize("kind", ["-24force", "-ham6", "-ham8"])
def test_it_reads_what_the_game_cannot_show(kind):
    require_program("ppmtoilbm", "netpbm")
    image = by_netpbm(make_lbm((37, 9)))
    ppm = b"P6 37 9 255\n" + image.tobytes()
    made = subprocess.run(["ppmtoilbm", kind], input=ppm, capture_output=True, check=True)
    assert difference(read_lbm(made.stdout), by_netpbm(made.stdout)) is None


@pytest.mark.parametrize("name", FILES)
def test_a_picture_made_for_the_screen_comes_through_unchanged(name):
    picture = by_netpbm(FILES[name])
    assert picture.size == (320, 200)
    assert difference(by_netpbm(write_lbm(to_vga(picture))), picture) is None


@pytest.mark.parametrize("size", [(800, 600), (1500, 600), (600, 1400)])
def test_a_circle_stays_round_on_tall_pixels(convert, size):
    image = Image.new("RGB", size)
    x, y = size[0] // 2, size[1] // 2
    ImageDraw.Draw(image).ellipse((x - 180, y - 180, x + 180, y + 180), WHITE)
    for fit in (False, True):
        bright = convert(image, fit=fit).convert("L").point(lambda level: level > 127)
        left, top, right, bottom = bright.getbbox()
        assert abs((right - left) - 1.2 * (bottom - top)) <= 2
        assert abs(left + right - 320) <= 2 and abs(top + bottom - 200) <= 2


def test_cropping_fills_the_screen_and_fitting_adds_bars(convert):
    square = Image.new("RGB", (500, 500), RED)
    assert convert(square).getbbox() == (0, 0, 320, 200)
    assert convert(square, fit=True).getbbox() == (40, 0, 280, 200)


@pytest.mark.parametrize(("aspect", "left"), [(b"\5\6", 60), (b"\1\2", 100), (b"\0\0", 40)])
def test_the_shape_of_an_lbms_pixels_is_kept(aspect, left):
    data = make_lbm((50, 50), colors=1, palette=bytes(RED))
    picture = to_vga(read_lbm(data[:34] + aspect + data[36:]), fit=True)
    assert picture.convert("RGB").getbbox() == (left, 0, 320 - left, 200)


@pytest.mark.parametrize("size", [(1, 1), (1, 3000), (3000, 1)])
@pytest.mark.parametrize("fit", [False, True])
def test_extreme_shapes(convert, size, fit):
    assert RED in dict(map(reversed, convert(Image.new("RGB", size, RED), fit=fit).getcolors()))


def test_exif_rotation(convert):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture = convert(halves(), "in.jpg", exif=exif)
    assert near(picture.getpixel((300, 10)), RED) and near(picture.getpixel((10, 190)), BLUE)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparency_shows_white(convert, mode):
    image = Image.new("RGBA", (400, 300), (90, 90, 90, 0))
    image.paste((0, 0, 0, 255), (0, 0, 200, 300))
    picture = convert(image.convert(mode))
    assert (picture.getpixel((10, 99)), picture.getpixel((310, 99))) == (BLACK, WHITE)


@pytest.mark.parametrize("name", ["in.jpg", "in.tif"])
def test_cmyk(convert, name):
    picture = convert(halves().convert("CMYK"), name)
    assert near(picture.getpixel((10, 99)), RED) and near(picture.getpixel((310, 99)), BLUE)


@pytest.mark.parametrize(
    ("mode", "level", "name"),
    [
        ("I;16", 0x4000, "in.png"),
        ("I;16B", 0x4000, "in.tif"),
        ("I", 0x4000, "in.pgm"),
        ("I", 64, "in.tif"),
        ("F", 0.25, "in.tif"),
    ],
)
def test_deep_grey_is_scaled_and_not_clipped(convert, mode, level, name):
    picture = convert(Image.new(mode, (40, 30), level), name)
    assert near(picture.getpixel((99, 99)), (64, 64, 64), 3)


def test_deep_grey_may_have_a_transparent_level(convert):
    image = Image.new("I;16", (400, 300), 0x1234)
    image.paste(Image.new("I;16", (200, 300), 0x3434))
    picture = convert(image, transparency=0x1234)
    assert near(picture.getpixel((10, 99)), (0x34,) * 3) and picture.getpixel((310, 99)) == WHITE


def test_a_broken_colour_profile_is_ignored(convert):
    assert convert(halves(), icc_profile=b"nonsense").getpixel((10, 99)) == RED


def test_dithering_keeps_shades_that_the_palette_lacks():
    ramp = Image.linear_gradient("L")
    image = Image.merge("RGB", [ramp, ramp.rotate(90), Image.radial_gradient("L")])
    image = image.resize((320, 200))

    def error_from_afar(dither):
        picture = to_vga(image, dither=dither)
        assert difference(picture, on_vga(picture)) is None
        blurred = [each.convert("RGB").filter(ImageFilter.BoxBlur(2)) for each in (picture, image)]
        return max(ImageStat.Stat(ImageChops.difference(*blurred)).rms)

    assert error_from_afar(True) < min(error_from_afar(False) / 2, 2.5)


def vast_png(side):
    def part(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = part(b"IHDR" + struct.pack(">2I5B", side, side, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + part(b"IDAT") + part(b"IEND")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a picture"),
        (b"Dear Sir,", "not a picture"),
        (vast_png(50), "damaged"),
        (vast_png(12_000), "too large"),
        (vast_png(100_000), "too large"),
        (make_lbm((40, 30))[:-50], "truncated"),
        (make_lbm((16, 2), 4, before=chunk(b"CTBL", bytes(64))), "a palette for each row"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path, data, cause):
    (tmp_path / "in.png").write_bytes(data)
    with pytest.raises(UserError, match=rf"cannot read .*in\.png: .*{cause}"):
        open_image(tmp_path / "in.png")


def test_the_command_there_and_back(tmp_path):
    halves().save(tmp_path / "Côte d'Azur 2.png")
    retrobuild("picture", "Côte d'Azur 2.png", cwd=tmp_path)
    assert by_netpbm((tmp_path / "COTEDAZU.LBM").read_bytes()).getpixel((10, 99)) == RED
    (tmp_path / "ODD.LBM").write_bytes(odd := make_lbm((77, 31), 5))
    retrobuild("picture", "ODD.LBM", "-o", "odd.png", cwd=tmp_path)
    assert difference(Image.open(tmp_path / "odd.png"), by_netpbm(odd)) is None
    assert "overwrite" in retrobuild("picture", "ODD.LBM", cwd=tmp_path, status=1).stderr
    assert ".LBM" in retrobuild("picture", "ODD.LBM", "-o", "a.gif", cwd=tmp_path, status=2).stderr
    assert "No such file" in retrobuild("picture", "none.jpg", cwd=tmp_path, status=1).stderr
    assert (tmp_path / "ODD.LBM").read_bytes() == odd


def test_photos_are_bundled_under_distinct_names(tmp_path):
    game = write_game(tmp_path, "print(1)")
    (tmp_path / "game.data").mkdir()
    (tmp_path / "game.data/CAT.LBM").write_bytes(b"its own")
    photos = ["holiday one.png", "holiday once.png", "cat.png", "con.png", "猫.png"]
    for number, photo in enumerate(photos):
        Image.new("L", (320, 200), 4 * number).save(tmp_path / photo)
    options = [word for photo in photos for word in ("--picture", photo)]
    retrobuild("dos", game, "-o", "bad", *options, "--picture", game, cwd=tmp_path, status=1)
    assert not (tmp_path / "bad").exists()
    retrobuild("dos", game, "-o", "out", "--floppy", *options, cwd=tmp_path)
    floppy = (tmp_path / "out/GAME.IMG").read_bytes()
    for number, name in enumerate(["HOLIDAYO", "HOLIDAY2", "CAT2", "CON2", "UNNAMED"]):
        picture = by_netpbm((tmp_path / f"out/{name}.LBM").read_bytes())
        assert picture.getpixel((0, 0)) == (4 * number,) * 3
        assert f"{name:8}LBM".encode() in floppy
    assert (tmp_path / "out/CAT.LBM").read_bytes() == b"its own"
