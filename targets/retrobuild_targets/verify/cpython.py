"""CPython plays a game as it is on some machine, and checks what that machine's build assumes."""

from collections.abc import Sequence
from typing import Any

from retrobuild_targets import host
from retrobuild_targets.builds import Builds
from retrobuild_targets.common.keyscript import DEFAULT_LIMIT, Feed
from retrobuild_targets.common.machine import Machine
from retrobuild_targets.common.reference import Arithmetic, HostTrace, KeyUse
from retrobuild_targets.host.keyboard import Player, reciting
from retrobuild_targets.host.saves import Saves


def play_as(
    machine: Machine[Any],
    builds: Builds,
    keys: Sequence[int] | Player,
    limit: int = DEFAULT_LIMIT,
    *,
    saves: Saves | None = None,
    wrap: bool = False,
    patience: int = 0,
    arithmetic: Arithmetic | None = None,
) -> HostTrace:
    with builds.advising(machine):
        program = builds.program(machine)
    return host.run(
        builds.path,
        keys,
        seed=builds.seed,
        saves=saves,
        program=program,
        dos=machine.side(builds.path, program),
        wrap=wrap,
        limit=limit,
        patience=patience,
        arithmetic=arithmetic,
    )


def rehearse(
    machine: Machine[Any], builds: Builds, keys: Sequence[int], limit: int = DEFAULT_LIMIT
) -> list[KeyUse]:
    """Who reads each key of a script, and so which are typed as text."""
    if not keys:
        return []
    feed = Feed(keys)
    trace = play_as(machine, builds, reciting(feed), limit)
    # The machine may run on past what CPython takes for a fault, such as an overflow.
    rest = [KeyUse(key, "game") for key in feed.rest()] if trace.error or not feed.has_lines else []
    return [*trace.uses, *rest]
