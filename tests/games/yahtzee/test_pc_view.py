"""The graphical view, move by move."""

import random
from pathlib import Path

import pytest

from retrobuild import Key
from retrobuild.games.yahtzee.pc.party import Party
from retrobuild.games.yahtzee.pc.records import PLACES, RECORD_SIZE, Records
from retrobuild.games.yahtzee.pc.standings import Standings
from retrobuild.games.yahtzee.rules import Box
from retrobuild.pc import Input
from retrobuild_targets import host
from retrobuild_targets.common.keyscript import read_script
from retrobuild_targets.common.pcscript import Hasty, Shot, click, double_click, press, typed
from retrobuild_targets.dos import dosbox
from retrobuild_targets.host.pc import drive
from retrobuild_targets.host.pc.video import VideoCard
from support.dos_programs import strokes
from support.golden import check_picture, difference
from support.tools import require_program
from support.unicorn_pc import Pc
from support.yahtzee import GAME, read_board
from support.yahtzee_pc import (
    CODES,
    DICE,
    FELT,
    ICONS,
    TOP_ROW,
    above_messages,
    clicks,
    in_dosbox,
    in_unicorn,
    on_host,
    plain_rounds,
    read_dice,
    shipped,
)

GOLDEN = Path(__file__).with_name("golden")
ALONE = typed("1\nAnn\nn")
F5, CTRL_C, CTRL_BREAK, ALT_SPACE = 0x3F00, 0x2E03, 0, 0x3900
CREATE, OPEN, WRITE = 0x3C, 0x3D, 0x40
SHELL = [press(Input.ALT_SPACE), *typed("exit\n")]


def records(saves):
    numbers = saves["records"][1:]
    rows = [numbers[start : start + RECORD_SIZE] for start in range(0, len(numbers), RECORD_SIZE)]
    return [(bytes(name).decode().strip(), score) for score, *name in rows if score]


@pytest.fixture(scope="module")
def undoing():
    """One game in DOSBox, with a picture after each of these runs of keys."""
    moves = {
        "rolled": "r", "first roll kept": "u",
        "discarded": "24", "one taken back": "2", "discards undone": "1u",
        "scored": "sc", "score undone": "u",
        "passed on": "scn", "undone after passing": "u",
        "refused": "nsxs\x1b",
        "rolled again": "12r", "roll undone": "u", "no more rolls": "1r",
    }  # fmt: skip
    steps = typed("2\nAnn\nBob\nn")
    for name, text in moves.items():
        steps += [*typed(text), Shot(name)]
    return {name: above_messages(shot) for name, shot in in_dosbox(steps).shots.items()}


@pytest.mark.parametrize(
    "name",
    ["first roll kept", "discards undone", "score undone", "undone after passing", "refused"],
)
def test_undoing_brings_the_screen_back(undoing, name):
    assert difference(undoing[name], undoing["rolled"]) is None
    assert difference(undoing["scored"], undoing["rolled"])
    assert difference(undoing["passed on"], undoing["scored"])


def test_discards_and_an_undone_roll(undoing):
    dice = {name: read_dice(shot) for name, shot in undoing.items()}
    assert dice["rolled"] == [5, 6, 2, 3, 5]
    assert dice["discarded"] == [5, 0, 2, 0, 5]
    assert dice["one taken back"] == [5, 6, 2, 0, 5]
    assert dice["rolled again"] == [1, 1, 2, 3, 5]
    assert dice["roll undone"] == dice["no more rolls"] == dice["rolled"]


def test_the_same_moves_give_the_calculators_dice_and_score():
    script = read_script(GAME.with_name("scripts") / "yahtzee.joker.keys")
    screens = host.run(GAME, script.keys, seed=script.seed).screens
    steps, expected = [*ALONE, *typed("r")], {}
    for number, key in list(enumerate(script.keys))[1:]:
        if key == Key.ENTER:
            board = read_board(screens[number])
            expected[str(number)] = board.dice
            steps.append(Shot(str(number)))
            if board.note.isdigit():
                code = CODES[int(board.note) - 1]
                accepted = screens[number + 1][6] != screens[number][6]
                steps += typed(f"s{code}" + "nr" * accepted)
            else:
                discards = [str(die) for die, held in enumerate(board.held, 1) if not held]
                steps += typed("".join(discards) + "r")
    saves, session = {}, in_dosbox(steps, seed=script.seed)
    assert {name: read_dice(shot) for name, shot in session.shots.items()} == expected
    assert (
        difference(session.last_shot, on_host(steps, seed=script.seed, saves=saves).last_shot)
        is None
    )
    assert "SCORE 498" in screens[-1][2] and records(saves) == [("Ann", 498)]


def test_watching_the_computer_gives_the_score_of_auto():
    saves = {}
    on_host(typed("1\nPC\n"), seed=5, saves=saves)
    [score] = drive(GAME, [], arguments=["/SEED:5", "/AUTO:1"]).printed
    assert records(saves) == [("PC", int(score))]


def test_a_pc_in_small_letters_is_a_person():
    session = on_host(typed("1\npc\nnr"))
    assert read_dice(session.last_shot) == [5, 6, 2, 3, 5]


def test_bad_counts_are_refused_and_six_play_without_the_computer():
    saves = {}
    names = "Quentin\n\n  x  \nabcdefghijklmnop\n~!\nZoz\be\n"
    steps = [*typed("0\n7\n12\n\nx\n6\n" + names), *plain_rounds(CODES, players=6)]
    on_host(steps, "cga", saves=saves)
    assert {name for name, _ in records(saves)} == {
        "Quentin", "Player 2", "x", "abcdefghijkl", "~!", "Zoe",
    }  # fmt: skip


def test_equal_totals_share_a_rank():
    party = Party()
    for name, chance in ("Ann", 20), ("Bob", 25), ("Cy", 5), ("Di", 25):
        party.seat(name)
        party.game.cards[-1].write(Box.CHANCE, chance)
    assert [party.rank(player) for player in range(4)] == [3, 1, 4, 1]
    assert Standings(None, party, None).verdict == "A tie! 2 players win with 25."


def test_the_players_can_change_again_and_again():
    game = [*typed("6\n" + "\n" * 6), *plain_rounds(CODES, players=6), *typed("p")]
    session = in_dosbox([press(Input.F2), *game, *game, *typed("5\n" + "\n" * 5 + "yr")], "cga")
    assert all(read_dice(session.last_shot))


def test_high_scores_keep_the_best_ten_in_order():
    old = [(f"Old {place}", 200 - 20 * place) for place in range(PLACES)]
    saves = {"records": [1] + [n for name, score in old for n in (score, *name.ljust(12).encode())]}
    on_host([*ALONE, *plain_rounds(CODES)], saves=saves)
    [new] = set(records(saves)) - set(old)
    assert records(saves) == sorted([*old, new], key=lambda record: -record[1])[:PLACES]


def test_high_scores_outlast_the_program():
    first = in_dosbox([*ALONE, *plain_rounds(CODES), *typed("y"), Shot("again"), *typed("qy")])
    second = in_dosbox(ALONE, files=first.files)
    assert difference(second.last_shot, first.shots["again"]) is None
    assert difference(second.last_shot, in_dosbox(ALONE).last_shot)


def test_a_failed_save_of_the_high_scores_is_told():
    steps = [*ALONE, *plain_rounds(CODES)]
    saved, lost = (on_host(steps, "cga", write_protected=on).last_shot for on in (False, True))
    assert difference(above_messages(saved), above_messages(lost)) is None
    check_picture(GOLDEN / "cga-not-saved.png", lost)


@pytest.mark.parametrize(
    "saved", [[], [1, 9], [2] * 131, [1] + [-5] * 130, [1] + [32767] * 130, [1, 99] + [7] * 12]
)
def test_senseless_high_scores_are_ignored(monkeypatch, saved):
    monkeypatch.setattr(f"{Records.__module__}.load_list", lambda name: saved)
    table = Records()
    table.restore()
    assert table.best == []


def test_sound_can_be_turned_off():
    def pitches(*steps):
        return {hertz for hertz, _ in on_host([*steps, *ALONE, *typed("nrsc")], "cga").tones}

    assert max(pitches()) > 0
    assert pitches(press(Input.F2)) == {0}


def test_quitting_asks_first_and_takes_a_double_click():
    steps = [*ALONE, Shot("before"), *typed("qrn\x1b\x1b"), Shot("after")]
    session = on_host([*steps, *clicks("vga", ICONS["quit"])])
    assert not session.finished
    assert difference(session.shots["before"], session.shots["after"]) is None


def after_the_first_roll(ways):
    """Each way is tried in a turn of its own, and gives the screens before and after."""
    steps = typed("6\n" + "\n" * 6)
    for number, way in enumerate(ways):
        steps += [*typed("r"), Shot(f"{number} before"), *way, Shot(f"{number} after")]
        steps += typed(f"s{CODES[number // 6]}n")
    shots = list(on_host(steps, "cga").shots.values())
    return list(zip(shots[::2], shots[1::2]))


def clicked(place):
    return clicks("cga", place)


def test_only_a_click_on_the_open_table_rolls():
    between_dice = [(102 + 88 * die, y) for die in range(4) for y in (132, 151)]
    near_misses = [(18, 132), (448, 132), (200, 117), (3, 60), (460, 60), (200, 10), (520, 117)]
    near_misses += [(460, 135), (10, 130), (550, 115), (468, 60), (636, 130)]
    messages_and_between_icons = [(100, 160), (560, 169), (56, 188), (260, 188)]
    places = between_dice + near_misses + messages_and_between_icons
    screens = after_the_first_roll(map(clicked, places))
    for place, (before, after) in zip(places, screens, strict=True):
        assert difference(before, after) is None, place
    twice = [[double_click(*place)] for place in (FELT, ICONS["roll"])]
    ways = [clicked(FELT), clicked((550, 50)), *twice]
    assert after_the_first_roll(ways) == after_the_first_roll([typed("r")] * len(ways))


def test_a_label_does_what_it_says():
    numbers = [(x, 151) for x, _ in DICE]
    settings = [(x, 123 + 9 * line) for x in (500, 615) for line in range(4)]
    keys = [*typed("12345"), *map(press, [Input.F2, Input.F3, Input.F4, Input.F5] * 2)]
    by_mouse = after_the_first_roll(map(clicked, numbers + settings))
    assert by_mouse == after_the_first_roll([key] for key in keys)
    assert all(difference(before, after) for before, after in by_mouse)


def test_the_question_after_a_roll_is_about_discarding(monkeypatch):
    texts = []
    monkeypatch.setattr(VideoCard, "draw_text", lambda _, x, y, text, color: texts.append(text))
    on_host([*ALONE, *typed("r")])
    assert texts[-2] == "Which dice will you discard?" and texts[-1].startswith("1 to 5 discard")


def test_the_computer_can_be_interrupted():
    steps = [*typed("1\nPC\n"), *map(Hasty, typed("  qy"))]
    saves = {}
    assert on_host(steps, saves=saves).finished and not saves


def random_steps(chance, count):
    """Keys that make progress, others that do not, and clicks anywhere but on the ways out."""
    for _ in range(count):
        luck = chance.random()
        if luck < 0.5:
            yield from typed(chance.choice(["r", "n", "u", "?", "13", "s", "rsCn", "qn"]))
        elif luck < 0.7:
            yield from typed(f"rs{chance.choice(CODES[:-1])}")
        elif luck < 0.75:
            yield press(chance.choice([Input.F1, Input.F2, Input.F3, Input.F4, Input.F5, Input.UP]))
        else:
            yield click(chance.randrange(530), chance.randrange(30, 480))


@pytest.mark.parametrize("seed", range(2))
def test_after_any_moves_the_shell_comes_back_to_the_same_screen(seed):
    """The shell redraws everything, so this also checks every partial redraw."""
    chance, steps = random.Random(seed), typed("2\nMaximilianus\n\ny")
    for visit in range(8):
        leave = SHELL if visit % 2 else [*clicks("vga", TOP_ROW), *SHELL[1:]]
        steps += [*random_steps(chance, 12), Shot(f"{visit}"), *leave, Shot(f"{visit} again")]
    shots, expected = in_dosbox(steps, seed=seed).shots, on_host(steps, seed=seed).shots
    for visit in range(8):
        assert difference(shots[f"{visit}"], shots[f"{visit} again"]) is None, visit
        assert difference(shots[f"{visit}"], expected[f"{visit}"]) is None, visit


def test_without_a_graphics_card_it_says_so():
    require_program("dosbox")
    error = dosbox.drive(shipped(), [], machine="mono").error
    assert error.startswith("exit status 1: Yahtzee needs a CGA, EGA or VGA")


WHOLE_GAME = "1\rAnn\rn" + "".join(f"rs{code}n" for code in CODES)


def test_a_whole_game_with_no_mouse_driver():
    pc = in_unicorn(WHOLE_GAME, F5, *strokes("n"), mouse="null")
    assert (pc.run().status, pc.modes, len(pc.files)) == (0, [0x12, 3], 1)


def test_ctrl_c_asks_before_quitting_in_every_scene():
    scenes = {
        "counting": [],
        "naming": typed("1\nAn"),
        "rolled": typed("n\nnr"),
        "scoring": typed("s"),
        "reading": [press(Input.F1)],
    }
    steps = []
    for name, way in scenes.items():
        steps += [*way, Shot(name), press(Input.CTRL_C), Shot(f"{name}?")]
        steps += [*typed("n"), Shot(f"{name} again")]
    session = in_dosbox([*steps, press(Input.CTRL_C), *typed("y")], "cga")
    dialog = (176, 56, 464, 104)
    question = on_host(typed("q"), "cga").last_shot.crop(dialog)
    for name in scenes:
        assert difference(session.shots[f"{name}?"].crop(dialog), question) is None, name
        assert difference(session.shots[f"{name} again"], session.shots[name]) is None, name
    assert session.finished


def test_the_calculators_game_saves_at_ctrl_c_or_says_that_it_cannot():
    def play(last_key, **settings):
        pc = Pc(shipped(), [*strokes("\r"), last_key], arguments="/SEED:1 /CALC", **settings)
        return pc.run(), pc.files

    assert play(CTRL_C) == play(*strokes("\x1b")) and play(CTRL_C)[1]
    result, files = play(CTRL_C, faults={CREATE: "disk"})
    assert (result.status, files) == (1, {}) and "not saved" in result.lines[-1]


def test_a_break_restores_the_screen_and_the_speaker():
    pc = in_unicorn("1\rAnn\rnr", CTRL_BREAK)
    assert (pc.run().status, pc.modes) == (130, [0x12, 3])
    assert [value for port, value in pc.ports if port == 0x61][-1] & 3 == 0


def test_play_goes_on_after_disk_errors():
    pc = in_unicorn(WHOLE_GAME + "yrqy", faults={OPEN: "disk", WRITE: "disk"})
    assert (pc.run().status, pc.modes, pc.output) == (0, [0x12, 3], b"")
    assert pc.disk_errors and not pc.keys


@pytest.mark.parametrize("settings", [{"comspec": None}, {"free_kb": 8}])
def test_play_goes_on_when_the_shell_cannot_load(settings):
    pc = in_unicorn("1\rAnn\rn", ALT_SPACE, *strokes("rqy"), **settings)
    assert (pc.run().status, pc.launched, pc.modes) == (0, [], [0x12, 3, 0x12, 3])
    assert not pc.keys
