"""The link port, with nothing plugged into it: no variable comes in, and none goes anywhere."""

from retrobuild_targets.ti83.emulator import costs
from retrobuild_targets.ti83.emulator.destinations import destination
from retrobuild_targets.ti83.emulator.errors import Unsupported
from retrobuild_targets.ti83.emulator.memory import DATABASES, PICTURES
from retrobuild_targets.ti83.emulator.program import Command, Statement, Thunk


def _receive(s: Statement) -> Thunk:
    if s.next in (*PICTURES, *DATABASES):
        s.take()
    else:
        destination(s)
    s.finish_call()
    s.cost += costs.LINK
    return s.then_next(lambda: None)


def _send(s: Statement) -> Thunk:
    if s.names[s.at : s.at + 2] == ["9", "prgm"]:
        raise Unsupported("Send(9prgm", "this is how the plain TI-83 starts machine code")
    if s.next in (*PICTURES, *DATABASES):
        return _receive(s)
    value = s.expression()
    s.finish_call()
    s.cost += costs.LINK
    return s.then_next(value)


COMMANDS: dict[str, Command] = {"GetCalc(": _receive, "Get(": _receive, "Send(": _send}
