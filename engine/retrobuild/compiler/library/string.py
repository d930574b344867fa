"""`string`. Its constants need nothing from here."""

from typing import Any

__all__ = ["capwords"]


def capwords(s: str, sep: Any = None) -> Any:
    return (sep or " ").join(word.capitalize() for word in s.split(sep))
