"""The search of one turn: which dice to keep, and which box to fill.

A value is what the player expects to score from now to the end of the game, in sixteenths of
a point, less what it expected before the turn. That keeps a sum of six within 16 bits.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

from retrobuild import i16

from ..rules import DICE, FACES, UPPER_BONUS, UPPER_GOAL, YAHTZEE_BONUS, YAHTZEE_POINTS, Box, Card
from .grid import YAHTZEE_SCORED, row_of
from .hands import EMPTY, FIRST_FULL, FULL_HANDS, GROWN, HANDS, POINTS, grown, hand_of
from .table import POINT, still_to_come

WORST: Final = -30000
KEEP_ALL: Final = (1 << DICE) - 1
OUTCOMES: Final = YAHTZEE_POINTS + 1


def filled_between(card: Card, first: Box, last: Box) -> int:
    return sum(1 << (box - first) for box in range(first, last + 1) if not card.is_open(Box(box)))


def average_over_rolls(values: list[i16]) -> None:
    """Given the full hands' values, value each smaller hand as if the other dice were rolled."""
    for hand in range(FIRST_FULL - 1, -1, -1):
        total: i16 = 3
        for entry in range(6 * hand, 6 * hand + 6):
            total += values[GROWN[entry]]
        values[hand] = total // 6


def keep_best_parts(values: list[i16]) -> None:
    """Raise each hand to the value of the best part of it."""
    for hand in range(FIRST_FULL):
        value = values[hand]
        for entry in range(6 * hand, 6 * hand + 6):
            larger = GROWN[entry]
            if value > values[larger]:
                values[larger] = value


@dataclass
class Plan:
    """Call `study` once a turn; the other methods then answer for that card."""

    expected: i16 = 0
    gains: list[i16] = field(default_factory=lambda: [0] * (len(Box) * OUTCOMES))
    """For each open box, the value of each number of points that it can take."""
    one_roll: list[i16] = field(default_factory=lambda: [0] * HANDS)
    """The value of keeping each hand with one roll left; for a full hand, of scoring it."""
    two_rolls: list[i16] = field(default_factory=lambda: [0] * HANDS)
    boxes: list[Box] = field(default_factory=lambda: [Box.ONES] * HANDS)
    """Where each full hand would be scored."""

    def study(self, card: Card) -> None:
        self.value_boxes(card)
        self.value_full_hands(card)
        average_over_rolls(self.one_roll)
        self.two_rolls[:] = self.one_roll
        keep_best_parts(self.two_rolls)
        average_over_rolls(self.two_rolls)

    def value_boxes(self, card: Card) -> None:
        upper = filled_between(card, Box.ONES, Box.SIXES)
        column = filled_between(card, Box.FULL_HOUSE, Box.YAHTZEE)
        if card.entry(Box.YAHTZEE) == YAHTZEE_POINTS:
            column += YAHTZEE_SCORED
        subtotal = card.upper
        row = row_of(upper, subtotal)
        self.expected = still_to_come(row, column)
        for box in Box:
            if not card.is_open(box):
                continue
            if box.is_upper:
                self.value_upper_box(box, upper | 1 << (box - Box.ONES), subtotal, column)
            else:
                self.value_lower_box(box, row, column | 1 << (box - Box.FULL_HOUSE))

    def value_upper_box(self, box: Box, filled: int, subtotal: int, column: int) -> None:
        for count in range(DICE + 1):
            points = box * count
            later = still_to_come(row_of(filled, subtotal + points), column)
            if subtotal < UPPER_GOAL <= subtotal + points:
                later += POINT * UPPER_BONUS
            self.set_gain(box, points, later)

    def value_lower_box(self, box: Box, row: int, column: int) -> None:
        later = still_to_come(row, column)
        for points in range(OUTCOMES):
            self.set_gain(box, points, later)
        if box is Box.YAHTZEE:
            self.set_gain(box, YAHTZEE_POINTS, still_to_come(row, column + YAHTZEE_SCORED))

    def set_gain(self, box: Box, points: int, later: i16) -> None:
        self.gains[OUTCOMES * (box - 1) + points] = POINT * points + later - self.expected

    def value_full_hands(self, card: Card) -> None:
        values = self.one_roll
        for hand in range(FIRST_FULL, HANDS):
            values[hand] = WORST
        for box in Box:
            if card.is_open(box):
                gains_at = OUTCOMES * (box - 1)
                points_at = FULL_HANDS * (box - 1) - FIRST_FULL
                for hand in range(FIRST_FULL, HANDS):
                    value = self.gains[gains_at + POINTS[points_at + hand]]
                    if value > values[hand]:
                        values[hand] = value
                        self.boxes[hand] = box
        if not card.is_open(Box.YAHTZEE):
            for face in FACES:
                joker = [face] * DICE
                hand = hand_of(joker)
                self.boxes[hand], values[hand] = self.place_joker(card, joker)

    def place_joker(self, card: Card, dice: Sequence[int]) -> tuple[Box, int]:
        best, best_value = Box.ONES, WORST
        for box in Box:
            if card.allows(box, dice):
                value = self.gains[OUTCOMES * (box - 1) + card.worth(box, dice)]
                if value > best_value:
                    best, best_value = box, value
        return best, best_value + (POINT * YAHTZEE_BONUS if card.earns_bonus(dice) else 0)

    def best_box(self, dice: Sequence[int]) -> Box:
        """Of equals, the first."""
        return self.boxes[hand_of(dice)]

    def best_keep(self, dice: Sequence[int], rolls_left: int) -> tuple[int, int]:
        """The dice to keep, one bit for each, and the value of doing so.

        `KEEP_ALL` means that it is time to score. Of equals, the hand with the highest number.
        """
        best, best_hand = KEEP_ALL, hand_of(dice)
        best_value = self.one_roll[best_hand]
        if rolls_left:
            values = self.one_roll if rolls_left == 1 else self.two_rolls
            parts = [EMPTY] * (KEEP_ALL + 1)
            for die, face in enumerate(dice):
                for keep in range(1 << die):
                    parts[keep | 1 << die] = grown(parts[keep], face)
            for keep in range(KEEP_ALL):
                hand = parts[keep]
                if values[hand] > best_value or (values[hand] == best_value and hand > best_hand):
                    best, best_hand, best_value = keep, hand, values[hand]
        return best, best_value

    def final_score(self, card: Card, value: int) -> int:
        """The score to expect at the end of the game, given the value of a choice."""
        return card.total + (self.expected + value + POINT // 2) // POINT
