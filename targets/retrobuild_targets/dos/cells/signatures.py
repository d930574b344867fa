"""Which of an intrinsic's words are floats, or wide numbers, going by its annotations."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Final, NamedTuple, get_args, get_origin

from retrobuild.compiler import ir
from retrobuild_targets.dos.runtime.floats import arithmetic, decimals, wide

_WIDTHS: Final = {float: 4, wide.Wide: len(wide.Wide._fields)}
_ROUTINES: Final = vars(arithmetic) | vars(decimals) | vars(wide)
COPIERS: Final = {_WIDTHS[float]: "float_copy", _WIDTHS[wide.Wide]: "wide_copy"}
"""The routine that copies a cell of each width."""


class _Widths(NamedTuple):
    arguments: list[int]
    results: list[int]


@cache
def _widths(name: str) -> _Widths:
    *parameters, result = _ROUTINES[name].__annotations__.values()
    results = get_args(result) if get_origin(result) is tuple else (result,)
    return _Widths(*([_WIDTHS.get(it, 1) for it in types] for types in (parameters, results)))


def takes_cells(call: ir.Intrinsic) -> bool:
    return call.name in _ROUTINES and any(max(it, default=1) > 1 for it in _widths(call.name))


def arguments_of(call: ir.Intrinsic) -> Iterator[Sequence[Any]]:
    """The words of each."""
    return _split(call.arguments, _widths(call.name).arguments)


def results_of(call: ir.Intrinsic) -> Iterator[Sequence[ir.Variable]]:
    return _split(call.results, _widths(call.name).results)


def _split(words: Sequence[Any], widths: list[int]) -> Iterator[Sequence[Any]]:
    for width in widths:
        yield words[:width]
        words = words[width:]
