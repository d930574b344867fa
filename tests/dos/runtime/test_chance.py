"""The compiled generator against the published values, and against decimal arithmetic."""

import random
from decimal import ROUND_HALF_UP, Context, Decimal

from retrobuild.compiler.target import Options
from retrobuild_targets.dos.build import build
from support.games import write_game
from support.unicorn_dos import run_exe
from support.unicorn_pc import Pc

MODULUS = 2147483563
FOURTEEN = Context(prec=14, rounding=ROUND_HALF_UP)
SCALE = Decimal("4.656613059555e-10")


def exact(draw, count):
    return int(FOURTEEN.multiply(count, FOURTEEN.multiply(draw, SCALE)))


class Rigged(Pc):
    """At each key, swaps the state that `seed(0)` left for one that gives the next of `draws`."""

    at_first = b""

    def int_16_00(self):
        # Later on, digits that were left in a buffer could look like the state.
        memory = self.at_first = self.at_first or self.read(self.ds, 0, self.sp)
        first = (next(self.draws) % (MODULUS - 1) + 1) * pow(40014, -1, MODULUS) % MODULUS
        for old, new in (12345, first), (67890, pow(40692, -1, 2147483399)):
            self.write(self.ds, memory.index(old.to_bytes(4, "little")), new.to_bytes(4, "little"))
        self.ax = 0x1C0D


def compiled(folder, body):
    return build(write_game(folder, body), Options()).exe


def numbers(folder, body):
    return [int(line) for line in run_exe(compiled(folder, body)).lines]


def test_published_values(tmp_path):
    body = """
        seed(0)
        for _ in range(6):
            print(randint(1, 10))
        seed(0)
        for _ in range(3):
            print(randint(0, 9999))
    """
    assert numbers(tmp_path, body) == [10, 10, 2, 6, 5, 8, 9435, 9083, 1466]


def test_long_runs_over_every_width_of_range(tmp_path):
    ranges = [(1, 6), (5, 5), (-32768, 32767), (-7, 30000), (0, 999)]
    ranges += [(15000, 140000), (-5, 8_000_000), (10**9, 10**9 + 5), (-(2**31), 2**31 - 1)]
    body = f"""
        for start in (1, 77, 2**31 - 1):
            seed(start)
            for _ in range(150):
                for low, high in {tuple(ranges)}:
                    print(randint(low, high))
    """
    expected = []
    for start in (1, 77, 2**31 - 1):
        first, second = 40014 * start, start % 2147483399
        for low, high in ranges * 150:
            first, second = 40014 * first % MODULUS, 40692 * second % 2147483399
            expected.append(low + exact((first - second - 1) % (MODULUS - 1) + 1, high - low + 1))
    assert numbers(tmp_path, body) == expected


def test_draws_next_to_a_boundary(tmp_path):
    chance = random.Random(1)
    cases = [(draw, count) for draw in (1, MODULUS - 1) for count in (1, 6, 65536)]
    counts = [chance.randrange(2, most) for most in (2**16, 2**23, 2**31) for _ in range(25)]
    for count in [2, 3, 6, 10, 65536, *counts]:
        edge = chance.randrange(1, count) * (MODULUS - 1) // count
        cases += [(edge + step, count) for step in (-300, -90, -1, 0, 1, 2)]
    # In these the calculator's rounding decides: the unrounded product falls short of the boundary.
    rounded_up = [
        (374570993, 65536),
        (1847885750, 65536),
        (1354998097, 65534),
        (1730767062, 3159),
        (1987859587, 3175),
        (866564031, 3177),
    ]
    assert all(exact(draw, count) > draw * count * SCALE for draw, count in rounded_up)
    cases += rounded_up
    body = f"""
        for high in {tuple(count - 32769 for _, count in cases)}:
            seed(0)
            wait_key()
            print(randint(-32768, high))
    """
    pc = Rigged(build(write_game(tmp_path, body), Options(optimise=False)).exe)
    pc.draws = iter(draw for draw, _ in cases)
    assert [int(line) + 32768 for line in pc.run().lines] == [exact(*case) for case in cases]


def test_an_unseeded_game_follows_the_clock(tmp_path):
    exe = compiled(tmp_path, "print(randint(0, 30000), randint(0, 30000))")
    outputs = set()
    for ticks in (0, 1, 65535, 1_000_000):
        pc = Pc(exe)
        pc.ticks = ticks
        outputs.add(pc.run().output)
    assert len(outputs) == 4
