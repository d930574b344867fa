"""`functools`. The checker handles `partial` itself."""

from typing import Any

from retrobuild.api.directives import inline

__all__ = ["reduce"]


@inline
def reduce(function: Any, iterable: Any, *initial: Any) -> Any:
    items = list(iterable)
    assert initial or items, (
        "BAD LENGTH",
        TypeError,
        "reduce() of empty iterable with no initial value",
    )
    result = initial[0] if initial else items.pop(0)
    for item in items:
        result = function(result, item)
    return result
