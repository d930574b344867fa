"""`copy`."""

from typing import Any

from retrobuild.api.directives import inline
from retrobuild.compiler.library.internals import (
    as_type_of,
    is_shared,
    memo,
    shallow_copy,
    with_parts,
)

__all__ = ["copy", "deepcopy"]

_round = 0


@inline
def copy(x: Any) -> Any:
    return shallow_copy(x) if is_shared(x) else x


@inline
def deepcopy(x: Any) -> Any:
    global _round
    _round = _round % 32767 + 1
    return _copied(x)


def _copied(original: Any) -> Any:
    """What is reached twice is copied once, so the copy is linked as the original is."""
    if not is_shared(original):
        return with_parts(original, _copied)
    copies, made_in = memo(original, "copies"), memo(original, "round")
    if made_in != [_round]:
        made_in[:] = [_round]
        copies.clear()
    if not isinstance(original, tuple):
        for old, new in copies:
            if old is original:
                return as_type_of(new, original)
    result = shallow_copy(original)
    copies.append((original, result))
    return with_parts(result, _copied)
