"""`import` during the build. The game's own modules are made afresh, under private names."""

import builtins
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from retrobuild.compiler import declarations
from retrobuild.compiler.load import effects, modules
from retrobuild.compiler.load.allowance import OutOfTime
from retrobuild.compiler.load.staging import Restart, Stager
from retrobuild.compiler.load.statements import UNCATCHABLE
from retrobuild.errors import UserError


class Importer:
    def __init__(self, folder: Path, stager: Stager) -> None:
        self.modules: dict[Path, ModuleType] = {}
        self._folder = folder
        self._stager = stager
        self._builtins = {
            **vars(builtins),
            **{each.__name__: effects.StandInFor(each) for each in (print, input)},
            **dict.fromkeys(("exit", "quit"), modules.library("sys").exit),
            "__import__": self._import,
            "__lazy_import__": self._import_lazily,
            UNCATCHABLE: (effects.Effect, Restart, OutOfTime, MemoryError, UserError),
        }

    def load(self, path: Path) -> ModuleType:
        """`path` is a Python file, or a folder that serves as a package."""
        key = path.resolve()
        if key not in self.modules:
            module = ModuleType(f"<game {id(self):x} {len(self.modules)}>.{path.stem}")
            # dataclasses looks a class's module up by name while it builds the class.
            self.modules[key] = sys.modules[module.__name__] = module
            file = path / "__init__.py" if path.is_dir() else path
            vars(module).update(__file__=str(file), __builtins__=self._builtins)
            declarations.prepare(vars(module))
            if file is path or file.exists():
                self._stager.run(module, str(file))
        return self.modules[key]

    def _import(
        self,
        name: str,
        scope: Mapping[str, Any] | None = None,
        local_scope: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level and scope:
            folder = Path(scope["__file__"]).parent.joinpath(*[".."] * (level - 1))
            return self._import_own(folder, name, fromlist or ())
        if _is_own(self._folder, top):
            return self._import_own(self._folder, name, fromlist or ())
        if top in modules.PURE:
            return __import__(name, None, None, fromlist or ())
        if not fromlist:
            return modules.library(top)
        library, module = modules.library(name), ModuleType(name)
        for part in modules.public_names(library) if "*" in fromlist else fromlist:
            setattr(module, part, member := modules.member(library, part))
            self._stager.meets_unsupported |= isinstance(member, modules.Unsupported)
        return module

    def _import_lazily(
        self, name: str, scope: Any, local_scope: object, fromlist: Sequence[str], level: int
    ) -> ModuleType:
        """Nothing can tell when a library is loaded, so that happens at once."""
        if level or not is_library(self._folder, name):
            raise UserError("the game's own modules cannot be imported lazily: use a plain import")
        return self._import(name, scope, local_scope, fromlist)

    def _import_own(self, folder: Path, name: str, fromlist: Sequence[str]) -> ModuleType:
        chain = [ModuleType(".")]
        for part in filter(None, name.split(".")):
            path = _find(folder, part)
            if path is None:
                raise ModuleNotFoundError(f"there is no {part}.py in {folder.resolve()}")
            chain.append(self.load(path))
            setattr(chain[-2], part, chain[-1])
            folder = path
        module = chain[-1]
        for part in self._stager.variables_of(module):
            if part in fromlist or "*" in fromlist:
                raise UserError(
                    f"{part} gets its value while the game runs, so it cannot be imported by name: "
                    f"write `import {name}`, and then `{name}.{part}`"
                )
        for part in fromlist:
            if not hasattr(module, part) and (path := _find(folder, part)):
                setattr(module, part, self.load(path))
        return module if fromlist else chain[1]


def is_library(folder: Path, name: str) -> bool:
    top = name.partition(".")[0]
    return (top in modules.PURE or modules.is_standard(top)) and not _is_own(folder, top)


def _is_own(folder: Path, name: str) -> bool:
    """As in Python, a file hides a standard module, but a folder only if it is a package."""
    path = _find(folder, name)
    if path is None or name in modules.BUILT_IN:
        return False
    return path.is_file() or (path / "__init__.py").exists() or not modules.is_standard(name)


def _find(folder: Path, name: str) -> Path | None:
    if (folder / f"{name}.py").is_file():
        return folder / f"{name}.py"
    return folder / name if (folder / name).is_dir() else None
