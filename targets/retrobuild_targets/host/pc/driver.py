"""Playing a script of events on a game, as `dos.dosbox.drive` does on its executable."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

from retrobuild.api.pc.context import running_on_pc
from retrobuild.compiler import ir
from retrobuild_targets.common.pcscript import Session, Step
from retrobuild_targets.host.machine import HostMachine
from retrobuild_targets.host.pc.computer import Player, ScriptedPc
from retrobuild_targets.host.runner import execute


def drive(
    path: Path,
    steps: Iterable[Step] | Player,
    *,
    arguments: Sequence[str] = (),
    files: Mapping[str, bytes] = MappingProxyType({}),
    machine: str = "vga",
    mouse: bool = True,
    seed: int | None = None,
    saves: dict[str, list[float]] | None = None,
    program: ir.Program | None = None,
    write_protected: bool = False,
    limit: int = 100_000_000,
) -> Session:
    """Run the game's DOS side until it ends, or waits with no steps left.

    `saves` is changed in place. `limit` counts statements.
    """
    pc = ScriptedPc(steps, machine, mouse, files)
    host = HostMachine(pc, seed, {} if saves is None else saves, arguments)
    host.write_protected = write_protected
    with running_on_pc(pc):
        trace = execute(path, host, "dos", program, limit)
    return Session(
        shots=pc.shots,
        last_shot=pc.video.screenshot() if trace.waiting else None,
        printed=trace.printed,
        finished=trace.finished,
        error=pc.failure or trace.error,
        files=pc.disk.files,
        tones=tuple(pc.tones),
    )
