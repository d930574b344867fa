"""The file in which `--state` keeps a game's saves on the host."""

import json
from pathlib import Path

from retrobuild.errors import UserError
from retrobuild_targets.common.files import read_text, write_files

_KIND = "retrobuild host saves"
_FORMATS = 1, 2
"""The second may hold floats, and is written only if it does."""

Saves = dict[str, list[float]]


def read_saves(path: Path) -> dict[str, Saves]:
    """Each game's saves, by its NAME; none if there is no such file yet."""
    if not path.exists():
        return {}
    try:
        content = json.loads(read_text(path))
        if content["kind"] != _KIND or content["format"] not in _FORMATS:
            raise ValueError
        has_floats = content["format"] > 1
        return {
            game: {
                name: [it if isinstance(it, float) and has_floats else int(it) for it in values]
                for name, values in saves.items()
            }
            for game, saves in content["games"].items()
        }
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise UserError(
            f"{path} is not a state file of the host target, in format 1 or 2"
        ) from None


def write_saves(path: Path, games: dict[str, Saves]) -> None:
    values = (it for saves in games.values() for each in saves.values() for it in each)
    content = {
        "kind": _KIND,
        "format": _FORMATS[any(isinstance(it, float) for it in values)],
        "games": games,
    }
    write_files({path: json.dumps(content).encode() + b"\n"})
