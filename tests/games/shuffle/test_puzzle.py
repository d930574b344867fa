"""The rules, against the parity rule and a search of every 3x3 position."""

import random
from collections import Counter
from itertools import permutations

import pytest

from retrobuild.compiler.load import load_game
from support.shuffle import GAME
from support.sliding import is_solvable, neighbours, pushed, solution, solved


@pytest.fixture(scope="module")
def modules():
    """As built for DOS, with its larger boards, and with Python's own random numbers."""
    found = {
        module.__name__.rpartition(".")[2]: module for module in load_game(GAME, "dos").modules
    }
    chance = random.Random(1)
    found["puzzle"].randint, found["puzzle"].choice = chance.randint, chance.choice
    return found


@pytest.fixture
def puzzle(modules):
    return modules["puzzle"].Puzzle()


def board(puzzle):
    return tuple(puzzle.cells[place] for place in puzzle.homes)


def deals(puzzle, size, count):
    for _ in range(count):
        puzzle.deal(size)
        yield board(puzzle)


@pytest.mark.parametrize("size", range(3, 11))
def test_every_deal_is_solvable_and_unsolved(puzzle, size):
    for dealt in deals(puzzle, size, 60):
        assert sorted(dealt) == list(range(size * size))
        assert is_solvable(dealt) and dealt != solved(size)
        assert not (puzzle.is_solved or puzzle.moves)


def test_deals_are_among_the_positions_that_a_search_reaches(puzzle):
    reached = frontier = {solved(3)}
    around = [neighbours(place, 3) for place in range(9)]
    while frontier:
        frontier = {pushed(old, place) for old in frontier for place in around[old.index(0)]}
        frontier -= reached
        reached = reached | frontier
    assert len(reached) == 181_440
    dealt = list(deals(puzzle, 3, 4000))
    assert set(dealt) <= reached
    counts = Counter(pair for each in dealt for pair in enumerate(each[:8]))
    assert len(counts) == 64 and 410 < min(counts.values()) <= max(counts.values()) < 590


def test_only_the_goal_has_no_disorder(puzzle):
    """Every 3x3 board that starts with 1 and 2, solvable or not."""
    for rest in permutations([0, *range(3, 9)]):
        puzzle.arrange(3, [1, 2, *rest])
        assert puzzle.is_solved == ((1, 2, *rest) == solved(3))


@pytest.mark.parametrize("size", [3, 4, 10])
def test_deals_and_slides_keep_the_disorder_up_to_date(puzzle, size):
    other = type(puzzle)()
    puzzle.deal(size)
    for _ in range(200):
        other.arrange(size, board(puzzle))
        assert other == puzzle
        puzzle.slide(puzzle.random_move(puzzle.gap))


def test_a_mix_that_changes_nothing_is_done_again(puzzle, modules, monkeypatch):
    draws = iter([*range(1, 8), 0, 0, *range(3, 8)])
    monkeypatch.setattr(modules["puzzle"], "randint", lambda low, high: next(draws))
    puzzle.deal(3)
    assert board(puzzle) == (3, 1, 2, 4, 5, 6, 7, 8, 0)


@pytest.mark.parametrize("size", [3, 4, 5, 10])
def test_just_the_gaps_neighbours_can_move(puzzle, size):
    puzzle.deal(10)
    puzzle.deal(size)
    for _ in range(500):
        before = board(puzzle)
        movable = sorted(map(puzzle.homes.index, puzzle.movable()))
        assert movable == sorted(neighbours(before.index(0), size))
        puzzle.slide(place := puzzle.random_move(puzzle.gap))
        assert board(puzzle) == pushed(before, puzzle.homes.index(place))


def test_the_win_is_noticed_and_the_least_moves_kept_for_each_size(puzzle):
    counts = {3: [], 4: []}
    for size in [3, 4] * 4:
        puzzle.deal(size)
        pushes = solution(board(puzzle))
        for place in pushes:
            assert not puzzle.is_solved
            puzzle.play(puzzle.homes[place])
        assert puzzle.is_solved and puzzle.moves == len(pushes)
        puzzle.finish()
        counts[size].append(len(pushes))
        assert puzzle.best(size) == min(counts[size])
    assert puzzle.best(5) == 0


def test_a_count_too_large_to_save_is_capped(puzzle, modules):
    puzzle.deal(3)
    puzzle.moves = 40_000
    puzzle.finish()
    assert max(modules["savegame"].packed(puzzle)) == puzzle.best(3) == 32767


def test_a_save_restores_everything_unless_it_makes_no_sense(puzzle, modules):
    savegame = modules["savegame"]
    puzzle.deal(6)
    puzzle.play(puzzle.movable()[0])
    puzzle.results[1] = 77
    saved = savegame.packed(puzzle)

    def restored(numbers, largest=10):
        savegame.unpack(numbers, other := type(puzzle)(), largest)
        return other

    assert restored(saved) == puzzle
    nonsense = [[], saved[:-1], [2, *saved[1:]], [*saved[:-1], 99], [1, 5, *saved[2:]]]
    assert [*map(restored, nonsense), restored(saved, 5)] == [type(puzzle)()] * 6
