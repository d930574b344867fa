import json
import re
from itertools import product
from pathlib import Path

import pytest

from retrobuild.games.yahtzee.game import Game
from retrobuild.games.yahtzee.rules import Box, Card, points

CASES = json.loads(Path(__file__).with_name("scoring.json").read_text())["cases"]
BOXES = {box.name.lower().replace("_of_a", ""): box for box in Box}


def card_of(entries):
    card = Card()
    for name, entry in entries.items():
        card.write(BOXES[name], entry)
    return card


def outcome(case, box):
    game = Game([card_of(case["card"])], dice=case["dice"])
    card, total, upper_bonus = game.card, game.card.total, game.card.upper_bonus
    game.score(box)
    earned = {
        "points": card.entry(box),
        "yahtzee_bonus": card.yahtzee_bonus,
        "upper_bonus": card.upper_bonus - upper_bonus,
    }
    assert card.total - total == sum(earned.values())
    return earned


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_scoring_case(case):
    card = card_of(case["card"])
    legal = {
        name: outcome(case, box) for name, box in BOXES.items() if card.allows(box, case["dice"])
    }
    if not case["complete"]:
        legal = {name: legal.get(name) for name in case["expect"]}
    assert legal == case["expect"]


def points_by_pattern(dice):
    """A second scorer, which shares no method with the first."""
    text = "".join(map(str, sorted(dice)))
    faces = "".join(sorted(set(text)))
    return [
        *(sum(die for die in dice if die == face) for face in range(1, 7)),
        25 * bool(re.fullmatch(r"(.)\1\1?(?!\1)(.)\2\2?", text)),
        30 * bool(re.search("1234|2345|3456", faces)),
        40 * (text in ("12345", "23456")),
        sum(dice) * bool(re.search(r"(.)\1\1", text)),
        sum(dice) * bool(re.search(r"(.)\1\1\1", text)),
        sum(dice),
        50 * (len(faces) == 1),
    ]


def test_every_roll_scores_as_its_pattern_says():
    for dice in product(range(1, 7), repeat=5):
        assert [points(box, dice) for box in Box] == points_by_pattern(dice), dice


def test_the_bonus_is_paid_once_and_ends_the_rolling():
    game = Game([card_of({"yahtzee": 50})], dice=[4] * 5, rolls_left=2)
    game.claim_bonus()
    game.claim_bonus()
    assert (game.card.total, game.rolls_left) == (150, 0)
    game.score(Box.FOURS)
    assert game.card.total == 170


@pytest.mark.parametrize("players", range(1, 7))
def test_players_take_turns_for_thirteen_rounds(players):
    game = Game([Card() for _ in range(players)], dice=[1, 2, 3, 4, 6])
    for box, player in product(Box, range(players)):
        assert (game.player, game.is_over) == (player, False)
        game.score(box)
        game.next_turn()
    assert game.is_over
    assert [card.total for card in game.cards] == [16 + 30 + 16] * players
