"""What the 16x8 view shows and does, key by key, under CPython."""

import pytest

from retrobuild.games.yahtzee import savegame
from retrobuild.games.yahtzee.game import Game
from retrobuild.games.yahtzee.rules import Card
from retrobuild_targets import host
from support.yahtzee import GAME, keys, read_board, saved_game

ALL_BUT_CHANCE = {box: 0 for box in range(1, 14) if box != 12}


def screen_after(text, saves=None):
    trace = host.run(GAME, keys(text), seed=0, saves=saves, patience=0)
    assert trace.error is None
    return trace.last_screen


def board_after(text, saves=None):
    return read_board(screen_after("ENTER " + text, saves))


def test_the_first_roll_is_automatic():
    # The published numbers for seed 0 begin .9436 .9083 .1467, then 6 and 5 out of 10.
    assert screen_after("ENTER") == (
        "1:1's2:2's3:3's ",
        "4:4's5:5's6:6's ",
        "7:FH 8:SS 9:LS  ",
        "10:3K11:4K12:CH ",
        "13:YT     0    2",
        "          0     ",
        " 6  6  1  4  3  ",
        "                ",
    )


def test_holds_toggle_and_last_through_the_round():
    board = board_after("F1 F2 F5 F5 ENTER ENTER")
    assert (board.dice[:2], board.rolls) == ([6, 6], 0)
    assert board.held == [True, True, False, False, False]


def test_scoring_fills_the_box_and_starts_a_round():
    board = board_after("F1 6 ENTER")
    assert (board.score, board.upper, board.rolls, board.note) == (12, 12, 2, "")
    assert board.boxes == [1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13]
    assert not any(board.held)


@pytest.mark.parametrize(
    ("text", "echo"),
    [("1", "1"), ("1 0", "10"), ("1 0 DEL", "1"), ("1 DEL", ""), ("DEL", ""), ("0", "0"),
     ("1 F3 2", "12"), ("1 2 3 4", "123"), ("1 4 ENTER 2", "2"), ("1 + UP", "1")],
)  # fmt: skip
def test_typed_digits_are_echoed(text, echo):
    assert board_after(text).note == echo


@pytest.mark.parametrize(
    ("boxes", "rolls", "text", "message"),
    [
        ({}, 0, "ENTER", "NO ROLLS"),
        ({}, 2, "0 ENTER", "NOT A BOX"),
        ({}, 2, "1 4 ENTER", "NOT A BOX"),
        ({}, 2, "1 0 0 ENTER", "NOT A BOX"),
        ({7: 0}, 2, "7 ENTER", "BOX USED"),
        ({13: 0}, 2, "1 3 ENTER", "BOX USED"),
        ({13: 50}, 2, "9 ENTER", "USE 4:4's"),
        ({13: 50, 4: 8}, 2, "1 ENTER", "USE LOWER"),
    ],
)
def test_a_refusal_changes_nothing(boxes, rolls, text, message):
    def saves():
        return saved_game([4] * 5, boxes, rolls, held=[1, 0, 0, 0, 1])

    before = board_after("", saves())
    assert board_after(text, saves()) == before._replace(note=message)
    assert board_after(text + " F2", saves()) == board_after("F2", saves())


@pytest.mark.parametrize("text", ["9", "1 3 ENTER 9", "1 3 ENTER 1 3 ENTER ENTER 2 ENTER 9"])
def test_a_further_yahtzee_pays_once(text):
    board = board_after(text + " ENTER", saved_game([4] * 5, {13: 50, 4: 8}))
    assert board.score == 58 + 100 + 40


def test_thirteen_pays_at_once_and_asks_for_a_box():
    board = board_after("1 3 ENTER", saved_game([4] * 5, {13: 50}))
    assert (board.score, board.note, board.dice) == (150, "WHAT BOX?", [4] * 5)


def test_a_paid_bonus_is_not_paid_again_after_resuming():
    saves = saved_game([4] * 5, {13: 50})
    screen_after("ENTER 1 3 ENTER CLEAR", saves)
    assert board_after("1 3 ENTER 4 ENTER", saves).score == 170


def test_the_upper_bonus_counts_as_soon_as_it_is_earned():
    board = board_after("3 ENTER", saved_game([3, 3, 3, 1, 2], {6: 24, 5: 30}))
    assert (board.upper, board.score) == (63, 98)


@pytest.mark.parametrize(("best", "new_best"), [(0, 16), (300, 300)])
def test_the_end_shows_and_keeps_the_best(best, new_best):
    saves = saved_game([1, 2, 3, 4, 6], ALL_BUT_CHANCE, best=best)
    words = " ".join(screen_after("ENTER 1 2 ENTER", saves)).split()
    assert words[words.index("SCORE") :][:4] == ["SCORE", "16", "BEST", str(new_best)]
    title = "".join(screen_after("", saves))
    assert f"BEST  {new_best}" in title
    assert "RESUME" not in title


def test_enter_at_the_end_starts_another_game():
    board = board_after("1 2 ENTER ENTER", saved_game([1, 2, 3, 4, 6], ALL_BUT_CHANCE))
    assert (len(board.boxes), board.score, board.rolls) == (13, 0, 2)


def test_del_starts_afresh_and_keeps_the_best():
    saves = saved_game([4] * 5, {13: 50}, best=200, extra=1, held=[1] * 5)
    assert screen_after("DEL", saves) == screen_after("ENTER")
    screen_after("DEL CLEAR", saves)
    assert "BEST  200" in "".join(screen_after("", saves))


def test_quitting_from_the_title_keeps_the_game():
    saves = saved_game([4] * 5, {13: 50}, best=200)
    screen_after("CLEAR", saves)
    assert saves == saved_game([4] * 5, {13: 50}, best=200)


@pytest.mark.parametrize("text", ["", "ENTER F2 1", "ENTER 0 ENTER", "ENTER 1 2 ENTER"])
def test_the_teacher_key_comes_back_to_the_same_screen(text):
    def saves():
        return saved_game([1, 2, 3, 4, 6], ALL_BUT_CHANCE)

    assert screen_after(text + " ALPHA 2 ENTER . ENTER", saves()) == screen_after(text, saves())


@pytest.mark.parametrize("number", [-32768, -2, 2000])
@pytest.mark.parametrize("place", range(28))
def test_a_save_with_a_senseless_number_is_ignored(monkeypatch, place, number):
    saved = saved_game([4] * 5, {13: 50}, best=200)["game"]
    monkeypatch.setattr(savegame, "load_list", lambda name: saved)
    assert savegame.restore(Game([Card()])) == 200
    saved[place], game = number, Game([Card()])
    assert (savegame.restore(game), game) == (0, Game([Card()]))


@pytest.mark.parametrize(
    "saved", [[], [1], [1] * 27, [1] * 29, [2] + [1] * 27, [1] * 28], ids=lambda saved: len(saved)
)
def test_a_save_that_holds_no_game_starts_a_new_one(saved):
    assert screen_after("ENTER", {"game": saved}) == screen_after("ENTER")
