"""The built program on the emulator, and its scripts on every target."""

import pytest

from retrobuild_targets.builds import Builds
from retrobuild_targets.common.keyscript import parse_script
from retrobuild_targets.testing import verify
from retrobuild_targets.ti83 import emulator
from retrobuild_targets.ti83.emulator import Memory
from retrobuild_targets.ti83.machine import Calculator
from retrobuild_targets.ti83.models import TI83P
from support.shuffle import GAME
from support.sliding import arrows, is_solvable, solution, solved
from support.tools import require_program


@pytest.fixture(scope="module")
def program():
    return Builds(GAME, None).build(Calculator(TI83P)).data


@pytest.fixture
def play(program):
    def play(text, memory=None, seed=1):
        keys = parse_script(text).keys
        result = emulator.run(program, keys, memory=memory, seed=seed, name="SHUFFLE")
        assert result.error is None
        return result

    return play


def read_board(screen):
    rows = [row for row in screen[:7] if row.strip()]
    left = (17 - 3 * len(rows)) // 2
    cells = (row[x : x + 2] for row in rows for x in range(left, left + 3 * len(rows), 3))
    return tuple(int(cell.strip() or 0) for cell in cells)


def winning_keys(play, size, seed=1):
    board = read_board(play(str(size), seed=seed).screen)
    assert is_solvable(board)
    return arrows(board, solution(board))


def test_its_scripts_play_alike_on_every_target():
    require_program("dosbox")
    verify("shuffle")


@pytest.mark.parametrize("size", [3, 4, 5])
def test_each_size_can_be_won_and_then_stays_still(play, size):
    keys = winning_keys(play, size)
    screen = play(f"{size} {' '.join(keys)} RIGHT DOWN").screen
    assert read_board(screen) == solved(size)
    assert screen[7].rstrip() == f"SOLVED IN {len(keys)}"


def test_the_best_result_outlasts_the_program(play):
    memory, counts = Memory(), []
    for seed in range(1, 5):
        keys = winning_keys(play, 3, seed)
        counts.append(len(keys))
        assert play(f"3 {' '.join(keys)} CLEAR", memory, seed).finished
        menu = play("", memory).screen
        assert menu[2].rstrip() == f"3:3X3 BEST {min(counts)}"
        assert "RESUME" not in "".join(menu)
    assert counts != sorted(counts) and counts != sorted(counts, reverse=True)


@pytest.mark.parametrize("leaving", ["CLEAR", "ALPHA"])
def test_a_game_is_resumed(play, leaving):
    memory = Memory.dirty(1)
    play(f"5 RIGHT DOWN {leaving}", memory)
    assert play("ENTER RIGHT", memory).screen == play("5 RIGHT DOWN RIGHT").screen


def test_a_push_against_the_edge_is_no_move(play):
    assert play("4 LEFT UP F1").screen == play("4").screen


def test_arrows_do_nothing_in_the_menu(play):
    assert play("4 ENTER RIGHT DOWN").screen == play("4 ENTER").screen
    assert play("4 ENTER RIGHT DOWN ENTER").screen == play("4").screen


def test_it_is_small_and_quick(program, play):
    assert len(program) <= 2500
    _deal, *moves, _win = play(" ".join(["5", *winning_keys(play, 5)])).key_ms
    assert max(moves) <= 150
