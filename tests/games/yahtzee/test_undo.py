from copy import deepcopy

import pytest

from retrobuild.games.yahtzee import game as game_module
from retrobuild.games.yahtzee.game import Game
from retrobuild.games.yahtzee.rules import Box, Card
from retrobuild.games.yahtzee.undo import Moves, Undone


@pytest.fixture
def start(monkeypatch):
    """A game for two, just after its first roll, in which the dice fall as given."""

    def start(faces):
        falls = iter(map(int, faces.replace(" ", "")))
        monkeypatch.setattr(game_module, "randint", lambda low, high: next(falls))
        moves = Moves(Game([Card(), Card()]))
        moves.roll()
        return moves, moves.game

    return start


def test_a_roll_replaces_the_discards_and_clears_them(start):
    moves, game = start("12345 66")
    game.toggle(3)
    game.toggle(0)
    moves.roll()
    assert (game.dice, game.held, game.rolls_left) == ([6, 2, 3, 6, 5], [True] * 5, 1)


def test_with_no_discards_all_five_are_rolled(start):
    moves, game = start("12345 66661")
    moves.roll()
    assert game.dice == [6, 6, 6, 6, 1]


def test_the_first_roll_stands(start):
    moves, game = start("12345")
    assert (moves.undo(), game.rolls_left) == (None, 2)


def test_discards_come_back_all_at_once_and_before_the_roll(start):
    moves, game = start("12345 66661")
    moves.roll()
    before = deepcopy(game)
    game.toggle(1)
    game.toggle(4)
    assert (moves.undo(), game) == (Undone.DISCARDS, before)


def test_an_undone_roll_leaves_the_earlier_dice_and_no_rolls(start):
    moves, game = start("12345 66661")
    moves.roll()
    assert (moves.undo(), game.dice, game.rolls_left) == (Undone.ROLL, [1, 2, 3, 4, 5], 0)
    assert moves.undo() is None


def test_only_the_last_roll_can_be_undone(start):
    moves, game = start("12345 66661 22222")
    moves.roll()
    moves.roll()
    assert [moves.undo(), moves.undo()] == [Undone.ROLL, None]
    assert game.dice == [6, 6, 6, 6, 1]


@pytest.mark.parametrize("passed_on", [False, True])
def test_an_undone_score_gives_back_the_rolls_and_both_bonuses(start, passed_on):
    moves, game = start("66666")
    game.card.write(Box.YAHTZEE, 50)
    game.card.write(Box.FIVES, 25)
    game.card.write(Box.FOURS, 12)
    before = deepcopy(game)
    moves.score(Box.SIXES)
    assert game.card.total == 87 + 30 + 35 + 100
    if passed_on:
        moves.next_turn()
    assert (moves.undo(), moves.scored, game) == (Undone.SCORE, False, before)
    moves.score(Box.SIXES)
    assert game.card.total == 87 + 30 + 35 + 100


def test_undoing_a_score_does_not_give_back_forfeited_rolls(start):
    moves, game = start("12345 66661")
    moves.roll()
    moves.undo()
    moves.score(Box.CHANCE)
    assert (moves.undo(), game.rolls_left) == (Undone.SCORE, 0)


def test_a_score_stands_once_the_next_player_has_rolled(start):
    moves, game = start("12345 66661")
    moves.score(Box.CHANCE)
    moves.next_turn()
    moves.roll()
    assert (moves.undo(), game.cards[0].total) == (None, 15)
