"""Why the player keeps what it keeps. This explains a choice and never changes one."""

from collections.abc import Sequence

from retrobuild import i16

from ..rules import Box
from .hands import FIRST_FULL, GROWN, HANDS, hand_of
from .player import Plan


def best_hope(plan: Plan, kept: Sequence[int]) -> tuple[Box, int]:
    """The box that adds most to the next roll's good outcomes, and their chance in percent."""
    start = hand_of(kept)
    ways: list[i16] = [0] * HANDS
    ways[start] = 1
    for hand in range(start, FIRST_FULL):
        if ways[hand]:
            for entry in range(6 * hand, 6 * hand + 6):
                ways[GROWN[entry]] += ways[hand]

    all_ways: i16 = 0
    good_ways: list[i16] = [0] * len(Box)
    promise = [0] * len(Box)
    for hand in range(FIRST_FULL, HANDS):
        if ways[hand]:
            all_ways += ways[hand]
            surplus = plan.one_roll[hand] - plan.one_roll[start]
            if surplus >= 0:
                good_ways[plan.boxes[hand] - 1] += ways[hand]
                promise[plan.boxes[hand] - 1] += ways[hand] * (surplus + 1)
    best = promise.index(max(promise))
    return Box(best + 1), (100 * good_ways[best] + all_ways // 2) // all_ways
