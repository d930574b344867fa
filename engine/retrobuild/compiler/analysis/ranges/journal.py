"""What one pass through a loop's body, or through a whole function, has done."""

from collections import Counter
from dataclasses import dataclass, field

from retrobuild.compiler import ir
from retrobuild.compiler.analysis import intervals
from retrobuild.compiler.analysis.effects import Storage
from retrobuild.compiler.analysis.intervals import Interval
from retrobuild.compiler.analysis.ranges.cells import EVERYTHING, HUGE, Key, Tracked
from retrobuild.compiler.analysis.ranges.values import State, merge


@dataclass(slots=True)
class Journal:
    writes: dict[Key, Interval] = field(default_factory=dict)
    drifts: dict[Key, Interval] = field(default_factory=dict)
    """How far down and up statements such as `total += n` may move a value, in all."""
    resets: dict[Key, Interval] = field(default_factory=dict)
    """What the other statements write."""
    lost: set[Storage] = field(default_factory=set)
    """What callees may have changed."""
    calls: Counter[str] = field(default_factory=Counter)
    """How often each function may be called."""
    exits: dict[ir.Label, State | None] = field(default_factory=dict)

    def record(self, key: Key, value: Interval, drift: Interval | None) -> None:
        _cover(self.writes, key, value)
        if drift:
            self._add_drift(key, min(drift[0], 0), max(drift[1], 0))
        else:
            _cover(self.resets, key, value)

    def leave(self, label: ir.Label, state: State | None) -> None:
        self.exits[label] = merge(self.exits.get(label), state)

    def include(self, inner: "Journal", passes: int) -> None:
        """Add what a loop does in this many passes at most."""
        for key, value in inner.writes.items():
            _cover(self.writes, key, value)
        for key, value in inner.resets.items():
            _cover(self.resets, key, value)
        for key, (down, up) in inner.drifts.items():
            self._add_drift(key, down * passes, up * passes)
        for label, state in inner.exits.items():
            self.leave(label, state)
        for name, count in inner.calls.items():
            self.calls[name] += min(count * passes, HUGE)
        self.lost |= inner.lost

    def moves(self, key: Key) -> bool:
        return self.drifts.get(key, (0, 0)) != (0, 0)

    def reach(self, key: Tracked, entry: Interval, passes: int) -> Interval:
        """Where a value can have got to after this many passes, or fewer."""
        if key in self.lost:
            return EVERYTHING
        low, high = intervals.hull(entry, self.resets.get(key, entry))
        down, up = self.drifts.get(key, (0, 0))
        return low + down * passes, high + up * passes

    def _add_drift(self, key: Key, down: int, up: int) -> None:
        low, high = self.drifts.get(key, (0, 0))
        self.drifts[key] = max(low + down, -HUGE), min(high + up, HUGE)


def _cover(table: dict[Key, Interval], key: Key, value: Interval) -> None:
    known = table.setdefault(key, value)
    if value[0] < known[0] or known[1] < value[1]:
        table[key] = intervals.hull(known, value)
