import pytest

from retrobuild.api.saving import slot_code
from retrobuild.compiler.target import Options
from retrobuild_targets import testing
from retrobuild_targets.dos import dosbox
from retrobuild_targets.dos.build import build
from retrobuild_targets.host.pc import drive
from support.dos_programs import exe
from support.games import write_game
from support.tools import require_program
from support.unicorn_pc import Pc

LIST, RUNS = (f"KEEPER.{slot_code('KEEPER', name)}" for name in ("LIST", "RUNS"))
CREATE, OPEN, CLOSE, READ, WRITE, DELETE, RENAME = 0x3C, 0x3D, 0x3E, 0x3F, 0x40, 0x41, 0x56


def run(files, **settings):
    pc = Pc(exe("keeper"), files=files, **settings)
    result = pc.run()
    assert result.status == 0
    return result.lines, pc


@pytest.fixture(scope="module")
def saved():
    return run({})[1].files


def test_saves_outlast_the_program_in_dosbox():
    require_program("dosbox")
    scripts = [
        dosbox.Invocation([], continues=continues) for continues in (False, True, True, False)
    ]
    runs = dosbox.play(exe("keeper"), scripts, name="KEEPER")
    assert [run.trace.printed for run in runs] == [
        ("", "100"),
        ("-32768", "1"),
        ("-32768 -31768", "2"),
        ("", "100"),
    ]
    assert set(runs[2].files) == {LIST, RUNS}


def test_the_format_is_fixed(saved):
    assert saved[RUNS][:4] + saved[RUNS][6:] == b"RB\1\0" + b"\1\0\1\0"


def test_a_save_holds_any_int(tmp_path):
    values = [2**31 - 1, -(2**31), 128000, -1, 32768] * 40
    body = (
        f"print(load_list('A') == {values}, load('B'))\nsave_list('A', {values})\nsave('B', -70000)"
    )
    built = build(
        write_game(tmp_path, body, "from retrobuild import load_list, save_list"), Options()
    )
    first = Pc(built.exe)
    assert first.run().lines == ["False 0"]
    assert Pc(built.exe, files=first.files).run().lines == ["True -70000"]
    single = first.files[f"GAME.{slot_code('GAME', 'B')}"]
    assert single[:4] + single[6:] == b"RB\2\0\1\0" + (-70000).to_bytes(4, "little", signed=True)


def test_a_damaged_or_foreign_save_reads_as_empty(saved):
    good = saved[LIST]
    flipped = [good[:at] + bytes([good[at] ^ 0x80]) + good[at + 1 :] for at in range(len(good))]
    for bad in [b"", good[:-1], good + b"\0", b"\xff" * 5000, saved[RUNS], *flipped]:
        assert run(saved | {LIST: bad})[0] == ["", "1"], bad


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    "function, earlier_calls, fault",
    [
        (CREATE, 0, "disk"),
        (CREATE, 0, "denied"),
        (WRITE, 2, "disk"),
        (WRITE, 2, "full"),
        (CLOSE, 1, "disk"),
        (DELETE, 0, "denied"),
    ],
)
def test_a_failed_write_keeps_the_earlier_save(saved, version, function, earlier_calls, fault):
    _, pc = run(saved, faults={function: [None] * earlier_calls + [fault]}, version=version)
    assert set(pc.files) == {LIST, RUNS} and pc.files[LIST] == saved[LIST]
    assert not pc.handles
    assert run(pc.files)[0] == ["-32768", "2"]


def test_a_save_that_could_not_be_renamed_is_still_found(saved):
    _, pc = run(saved, faults={RENAME: [None, "disk"]})
    assert LIST not in pc.files
    lines, pc = run(pc.files, faults={WRITE: [None, None, "full"]})
    assert lines == ["-32768 -31768", "2"]
    assert run(pc.files)[0] == ["-32768 -31768", "3"]


@pytest.mark.parametrize("function", [OPEN, READ])
def test_a_disk_error_reads_as_no_save(saved, function):
    lines, pc = run(saved, faults={function: "disk"})
    assert lines == ["", "100"] and pc.disk_errors and not pc.handles


def test_a_game_learns_that_a_save_failed_on_every_target(tmp_path):
    body = """
        print(int(save_failed()))
        for number in range(2):
            save("A", number)
            print(int(save_failed()))
    """
    path = write_game(tmp_path, body, "from retrobuild import save, save_failed")
    for target in ("host", "ti83"):
        assert testing.run(path, "", target=target).printed == ("0", "0", "0")
    assert drive(path, [], write_protected=True).printed == ("0", "1", "1")
    built = testing.build(path, "dos")
    for faults, answers in [
        ({}, "000"),
        ({CREATE: ["disk"]}, "010"),
        ({CREATE: "denied"}, "011"),
        ({WRITE: [None, None, "full"]}, "010"),
        ({WRITE: [None, None, None, None, None, "full"]}, "001"),
        ({DELETE: "denied"}, "001"),
    ]:
        assert Pc(built, faults=faults).run().lines == list(answers), faults
