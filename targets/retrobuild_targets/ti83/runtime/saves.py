"""Saves, each in a list named for the game and the slot."""

from typing import Annotated

from retrobuild import Capacity
from retrobuild.api.context import current_build
from retrobuild.api.directives import build_time, inline
from retrobuild.api.saving import LONGEST_SAVE
from retrobuild.compiler.slots import slot
from retrobuild_targets.ti83.runtime import machine


@build_time
def _slot(name: str) -> str:
    """A list does not say whose it is, so of saves that would share one, the first keeps it."""
    found = slot(name)
    return current_build().name[:2] + (found.usual if found.is_first else found.own)


@inline
def write_save(name: str, values: list[int]) -> None:
    machine.write_slot(_slot(name), values)


@inline
def read_save(name: str) -> list[int]:
    values: Annotated[list[int], Capacity(LONGEST_SAVE)] = []
    machine.read_slot(_slot(name), values)
    return values


@inline
def save_failed() -> bool:
    """A calculator that cannot store the list stops the program with its own error."""
    return False
