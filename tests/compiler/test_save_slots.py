"""Saves whose names hash alike get slots of their own, and no other save moves."""

import pytest

from retrobuild.api.context import Build, building
from retrobuild.api.saving import slot_code
from retrobuild.compiler.slots import slot, with_distinct_slots
from retrobuild.compiler.target import Options
from retrobuild.errors import UserError
from retrobuild_targets.builds import Builds
from retrobuild_targets.dos import build as dos
from retrobuild_targets.ti83 import emulator
from retrobuild_targets.ti83.machine import Calculator
from retrobuild_targets.ti83.models import TI83P
from support.games import write_game
from support.unicorn_pc import Pc

SHARED, BEST = slot_code("RACE", "level13"), slot_code("RACE", "best")
SHOW = 'print(load("level24", -1), load("level13", -1), load("best", -1))\n'
BOTH = SHOW + 'save("level13", 13)\n' + SHOW + 'save("level24", 24)\nsave("best", 1)\n' + SHOW


def race(folder, body):
    return write_game(folder, body, "from retrobuild import save_list", name="race")


def under_dos(path, files):
    pc = Pc(dos.build(path, Options()).exe, files=files)
    return pc.run().lines, pc.files


def on_a_calculator(path, memory):
    return emulator.run(Builds(path, None).build(Calculator(TI83P)).data, memory=memory).printed


def test_under_dos(tmp_path):
    assert slot_code("RACE", "level24") == SHARED
    lines, files = under_dos(race(tmp_path, BOTH), {})
    assert lines == ["-1 -1 -1", "-1 13 -1", "24 13 1"]
    assert set(files) == {f"RACE.{BEST}", "RACE.W4K", "RACE.S4K"}
    drafts = {"$" + name[1:]: data for name, data in files.items()}
    assert under_dos(race(tmp_path, SHOW), drafts)[0] == ["24 13 1"]


@pytest.mark.parametrize("draft", [False, True])
def test_under_dos_a_save_outlives_the_arrival_of_one_that_clashes(tmp_path, draft):
    _, files = under_dos(race(tmp_path, 'save("level24", 7)'), {})
    files = {f"{'$' if draft else 'R'}ACE.{SHARED}": files[f"RACE.{SHARED}"]}
    assert under_dos(race(tmp_path, BOTH), files)[0] == ["7 -1 -1", "7 13 -1", "24 13 1"]
    emptied = race(tmp_path, 'save_list("level24", [])\n' + SHOW)
    assert under_dos(emptied, files)[0] == ["-1 -1 -1"]


def test_on_a_calculator_the_first_name_keeps_the_list(tmp_path):
    memory = emulator.Memory()
    on_a_calculator(race(tmp_path, 'save("level13", 7)\nsave("best", 8)'), memory)
    assert on_a_calculator(race(tmp_path, BOTH), memory) == ["-1 7 8", "-1 13 8", "24 13 1"]


def slots_of(names):
    with building(Build("RACE", "dos")):
        return with_distinct_slots(lambda: {name: slot(name) for name in names})


def test_many_saves_in_any_order():
    names = [f"level{number}" for number in range(3000)]
    usual = [slot_code("RACE", name) for name in names]
    slots = slots_of(names)
    assert len({each.own for each in slots.values()}) == len(names) > len(set(usual))
    assert sum(each.is_first for each in slots.values()) == len(set(usual))
    for name, code in zip(names, usual):
        assert (slots[name].own == code) == (usual.count(code) == 1)
    assert slots_of(names[::-1]) == slots
    with pytest.raises(UserError, match="too many names"):
        slots_of([f"level{number}" for number in range(20_000)])
