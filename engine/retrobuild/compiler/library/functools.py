"""`functools`. The checker handles `partial` itself."""

from typing import Any

from retrobuild.api.directives import inline

__all__ = ["reduce"]


@inline
def reduce(function: Any, iterable: Any, *initial: Any) -> Any:
    is_empty = not initial
    if initial:
        result = initial[0]
    for item in iterable:
        result = item if not initial and is_empty else function(result, item)
        is_empty = False
    assert initial or not is_empty, (
        "BAD LENGTH",
        TypeError,
        "reduce() of empty iterable with no initial value",
    )
    return result
