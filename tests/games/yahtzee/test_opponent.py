"""The shipped player is the one that `tools/opponent` evaluates, and it is strong enough."""

import os
import random
from pathlib import Path

import numpy as np
import pytest

from opponent import exact, fit, states, turn
from retrobuild.games.yahtzee.opponent import grid, hands, table
from retrobuild.games.yahtzee.opponent.player import KEEP_ALL, Plan
from retrobuild.games.yahtzee.rules import Box, Card

VALUES = fit.unpack(Path(table.__file__).with_name("table.bin").read_bytes())


def random_card(chance):
    card = Card()
    for box in chance.sample(list(Box), chance.randrange(len(Box))):
        entries = range(0, 5 * box + 1, box) if box.is_upper else (0, 50)
        card.write(box, chance.choice(entries))
    return card


def state_of(card):
    filled = sum(1 << (box - 1) for box in Box if not card.is_open(box))
    column = (filled >> 6) + grid.YAHTZEE_SCORED * (card.entry(Box.YAHTZEE) == 50)
    return grid.row_of(filled & 63, card.upper) * grid.COLUMNS + column


def evaluated_decisions(card):
    return turn.decide(states.options(np.array([state_of(card)])), VALUES, table.POINT)


def kept_hand(plan, dice, rolls_left):
    keep, _ = plan.best_keep(dice, rolls_left)
    return hands.hand_of([face for die, face in enumerate(dice) if keep >> die & 1])


def estimated_score(games, chance):
    """The table's own forecast, corrected by its exact error in each turn of some sampled games.

    Those errors are small, so this varies far less than the games' scores do.
    """
    forecast, at = VALUES / table.POINT, np.full(games, states.START)
    score = forecast[states.START]
    for _ in Box:
        offered = states.options(at)
        decisions = turn.decide(offered, VALUES, table.POINT)
        chances = turn.last_hands(decisions)
        pay = np.take_along_axis(offered.pay, decisions.move, 0)
        pay[states.YAHTZEES] += offered.bonus
        after = np.take_along_axis(offered.after, decisions.move, 0)
        score += np.mean((chances * (pay + forecast[after])).sum(axis=0) - forecast[at])
        at = after[(chances.cumsum(axis=0) < chance.random(games)).sum(axis=0), np.arange(games)]
    return score - forecast[at].mean()


def test_expected_score():
    """`make soak` follows every game."""
    if os.environ.get("RETROBUILD_SOAK"):
        score = exact.evaluate(VALUES, table.POINT).mean_score
    else:
        chance = np.random.default_rng(1)
        score = np.mean([estimated_score(states.BATCH, chance) for _ in range(6)])
    assert score >= 254.5


@pytest.mark.parametrize("seed", range(25))
def test_the_player_chooses_as_the_evaluated_one(seed):
    chance = random.Random(seed)
    card, plan = random_card(chance), Plan()
    plan.study(card)
    decisions = evaluated_decisions(card)
    for number, faces in enumerate(hands.FACES_OF[hands.FIRST_FULL :]):
        dice = chance.sample(faces, len(faces))
        assert kept_hand(plan, dice, 2) == decisions.first_keep[number, 0]
        assert kept_hand(plan, dice, 1) == decisions.second_keep[number, 0]
        assert plan.best_box(dice) == states.MOVES[decisions.move[number, 0]][0]


def test_sums_of_six_values_fit_sixteen_bits_in_every_state():
    for batch in np.array_split(np.arange(states.STATES), 100):
        options = states.options(batch)
        gains = table.POINT * options.pay + VALUES[options.after] - VALUES[batch]
        assert 6 * (np.abs(gains).max() + table.POINT * 100) + 3 <= 0x7FFF


@pytest.mark.parametrize(
    ("dice", "keep"),
    [([1, 2, 3, 4, 5], KEEP_ALL), ([6, 6, 1, 6, 6], 0b11011), ([2, 3, 4, 5, 5], 0b01111)],
)
def test_plain_opening_choices(dice, keep):
    plan = Plan()
    plan.study(Card())
    assert plan.best_keep(dice, 2)[0] == keep
