"""Matching arguments to parameters."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from retrobuild.compiler.check.core.operands import Operand
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.library import prelude
from retrobuild.compiler.library import text as text_library


def bind(
    name: str,
    signature: inspect.Signature,
    operands: Sequence[object],
    keywords: Mapping[str, Operand],
) -> dict[str, Any]:
    """The arguments that were given, by parameter name."""
    try:
        return dict(signature.bind(*operands, **keywords).arguments)
    except TypeError as error:
        shown = ", ".join(each for each in signature.parameters if each != "self")
        raise Refused(f"{name}: {error}", f"it takes ({shown})") from None


def is_in_library(function: object) -> bool:
    """Whether it is a built-in or a method that is written in the language."""
    return getattr(function, "__module__", "") in (prelude.__name__, text_library.__name__)
