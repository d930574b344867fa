"""The switches of YAHTZEE.EXE, and through /AUTO, the choices of the compiled computer player."""

from pathlib import Path

import numpy as np
import pytest

from opponent import fit, states, turn
from retrobuild.games.yahtzee.opponent import hands, table
from retrobuild_targets.host.chance import Generator
from support.unicorn_pc import Pc
from support.yahtzee_pc import shipped

VALUES = fit.unpack(Path(table.__file__).with_name("table.bin").read_bytes())


def output(arguments, status=0):
    pc = Pc(shipped(), arguments=arguments)
    result = pc.run(seconds=120)
    assert (result.status, pc.modes) == (status, [])
    return result.lines


def evaluated_game(generator):
    """The score of the NumPy player that `make opponent` evaluates."""

    def roll(kept):
        faces = hands.FACES_OF[kept]
        return hands.hand_of([*faces, *(generator.between(1, 6) for _ in range(5 - len(faces)))])

    state, score = states.START, 0
    for _ in range(13):
        options = states.options(np.array([state]))
        decisions = turn.decide(options, VALUES, table.POINT)
        hand = roll(hands.EMPTY)
        for keeps in (decisions.first_keep, decisions.second_keep):
            kept = keeps[hand - hands.FIRST_FULL, 0]
            if kept == hand:
                break
            hand = roll(kept)
        move = decisions.move[hand - hands.FIRST_FULL, 0]
        score += options.pay[move, 0] + options.bonus[0] * (len(set(hands.FACES_OF[hand])) == 1)
        state = options.after[move, 0]
    return score


def test_the_compiled_player_scores_as_the_evaluated_one():
    """One different keep would shift the dice of every later game."""
    generator = Generator(11)
    expected = [str(evaluated_game(generator)) for _ in range(30)]
    assert output("/SEED:11 /AUTO:30") == expected


def test_switches_go_in_any_case_and_order():
    assert (
        output("/auto:2/Seed:32767") == output("/SEED:32767 /AUTO:2") != output("/SEED:0 /AUTO:2")
    )


def test_help_names_every_switch():
    text = " ".join(output("/?"))
    assert all(switch in text for switch in ("/SEED:n", "/AUTO:n", "/CALC"))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("/SEED:32768", "/SEED: takes a number from 0 to 32767"),
        ("/SEED:", "/SEED: takes a number"),
        ("/AUTO:-1", "/AUTO: takes a number"),
        ("/AUTO:1x /SEED:1", "/AUTO: takes a number"),
        ("/AUTO:" + "9" * 110, "/AUTO: takes a number"),
        ("/AUTO:1 /CALC", "do not go together"),
        ("/SEED:99999", "/SEED: takes a number"),
        ("/" * 120, "Unknown switch /."),
        ("/FAST", "Unknown switch /FAST"),
        ("x" * 120, "Unknown switch XXX"),
    ],
)
def test_a_bad_switch_is_named(arguments, complaint):
    [line] = output(arguments, status=1)
    assert complaint in line
