"""Milliseconds and tones, both from the timer chip."""

from typing import Final

from retrobuild import i16, i32, u16
from retrobuild.api.directives import inline
from retrobuild.api.pc.system import LOWEST_PITCH
from retrobuild_targets.dos.intrinsics import divide_wide, port_in, port_out, unsigned
from retrobuild_targets.dos.runtime.bios import current_tick, program_timer, timer_count

_COUNTS_A_SECOND: Final = 1_193_182
_TICK_MILLISECONDS: Final = 55
_MIDNIGHT_TICK: Final = 0x1800B0 & 0xFFFF
# The BIOS's square wave counts down twice in each tick. The rate generator, at the same pace, once.
_RATE_GENERATOR, _SQUARE_WAVE, _SPEAKER_WAVE = 0x34, 0x36, 0xB6
_CLOCK_COUNT, _SPEAKER_COUNT, _SPEAKER_GATE = 0x40, 0x42, 0x61

_counting = False
_last_tick: u16 = 0
_at_last_tick: i32 = 0
_latest: i32 = 0


def clock() -> i32:
    global _counting, _last_tick, _at_last_tick, _latest
    if not _counting:
        program_timer(_RATE_GENERATOR, _CLOCK_COUNT, 0)
        _counting, _last_tick, _at_last_tick = True, current_tick(), _latest
    tick = current_tick()
    counted = unsigned(-timer_count())
    if current_tick() != tick:
        tick, counted = current_tick(), 0
    passed = unsigned(tick - _last_tick)
    if passed >= 0x10000 - _MIDNIGHT_TICK:
        passed = unsigned(passed + _MIDNIGHT_TICK)
    _last_tick = tick
    _at_last_tick += passed * _TICK_MILLISECONDS
    _latest = max(_latest, _at_last_tick + ((counted >> 8) * _TICK_MILLISECONDS >> 8))
    return _latest


@inline
def release_timer() -> None:
    global _counting
    if _counting:
        program_timer(_SQUARE_WAVE, _CLOCK_COUNT, 0)
        _counting = False


def tone(hertz: i16, milliseconds: i16) -> None:
    end = clock() + milliseconds
    if hertz >= LOWEST_PITCH:
        period, _ = divide_wide(_COUNTS_A_SECOND >> 16, _COUNTS_A_SECOND & 0xFFFF, hertz)
        program_timer(_SPEAKER_WAVE, _SPEAKER_COUNT, period)
        port_out(_SPEAKER_GATE, port_in(_SPEAKER_GATE) | 3)
    while clock() < end:
        pass
    port_out(_SPEAKER_GATE, port_in(_SPEAKER_GATE) & 0xFC)
