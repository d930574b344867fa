"""Everything that a top-level statement could read or change, also through what it calls."""

import dataclasses
import dis
import gc
import inspect
import operator
from collections.abc import Container, Iterator
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from retrobuild.compiler.load.modules import Unsupported

Namespace = dict[str, Any]
Name = tuple[str, str]
"""A module's `__name__`, and a name in it."""

_READS = ("LOAD_NAME", "LOAD_GLOBAL")
_WRITES = ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME", "DELETE_GLOBAL")
_ATOMS = frozenset({int, str, bool, float, bytes, range, type(None)})
_UNBOUND = object()


class Footprint:
    """Taken before the statement runs, so that it can tell afterwards what has changed."""

    def __init__(
        self, code: CodeType, module: Namespace, files: Container[str], only_defines: bool
    ) -> None:
        """`files` are the game's own. If it `only_defines` functions, their bodies do not count."""
        self.reads: set[Name] = set()
        self.writes: set[Name] = set()
        self.modules: set[str] = set()
        """Those that it holds as objects, so that it may read any name in them."""
        self.objects: dict[int, tuple[object, list[object]]] = {}
        """By id: each object, and those that it refers to."""
        self._files = files
        self._bindings: dict[Name, tuple[Namespace, object]] = {}
        pending = list(self._use(code, module, only_defines))
        while pending:
            found = pending.pop()
            if type(found) not in _ATOMS and id(found) not in self.objects:
                self.objects[id(found)] = found, (parts := self._parts(found))
                pending += parts
                pending += self._names_behind(found)

    @property
    def mutable(self) -> set[int]:
        """The objects that compiled code can change."""
        return {key for key, (found, _) in self.objects.items() if _is_mutable(found)}

    @property
    def unsupported(self) -> Unsupported | None:
        return next((it for it, _ in self.objects.values() if type(it) is Unsupported), None)

    def rebound(self) -> dict[Name, bool]:
        """The names whose values have changed since, and whether each had one before."""
        return {
            name: old is not _UNBOUND
            for name, (module, old) in self._bindings.items()
            if module.get(name[1], _UNBOUND) is not old
        }

    def changed(self) -> set[int]:
        return {
            key for key, (found, old) in self.objects.items() if _differ(old, self._parts(found))
        }

    def _use(self, code: CodeType, module: Namespace, only_defines: bool = False) -> Iterator[Any]:
        mentions = _mentions(code, only_defines)
        self.writes.update((module["__name__"], name) for name in mentions.writes)
        for name in mentions.writes:
            self._note(module, name)
        for name in mentions.reads:
            yield from self._read(module, name)

    def _note(self, module: Namespace, name: str) -> None:
        self._bindings[module["__name__"], name] = module, module.get(name, _UNBOUND)

    def _read(self, module: Namespace, name: str) -> Iterator[object]:
        if not _is_special(name):
            self.reads.add((module["__name__"], name))
            self._note(module, name)
            yield module.get(name)

    def _names_behind(self, found: object) -> Iterator[object]:
        if isinstance(found, FunctionType) and found.__code__.co_filename in self._files:
            yield from self._use(found.__code__, found.__globals__)
        elif isinstance(found, ModuleType) and vars(found).get("__file__") in self._files:
            self.modules.add(found.__name__)
            for name in vars(found):
                yield from self._read(vars(found), name)

    def _parts(self, found: Any) -> list[object]:
        match found:
            case ModuleType():
                return []
            case FunctionType():
                given = found.__defaults__, found.__kwdefaults__, found.__closure__
                return [*given, *vars(found).values()]
            case type() if not found.__module__.startswith("<"):  # Not one of the game's.
                return []
            case type():
                members = vars(found).items()
                own = (it for name, it in members if callable(it) or not _is_special(name))
                return [*found.__bases__, *own]
            case dict():
                return [*found, *found.values()]
        attributes = getattr(found, "__dict__", None)
        if attributes is None:
            return gc.get_referents(found)
        items = found if isinstance(found, tuple | list | set | frozenset) else ()
        wrapped = getattr(found, "__func__", None), getattr(found, "func", None)
        return [type(found), *items, *attributes.values(), *wrapped, *getattr(found, "args", ())]


def _is_special(name: str) -> bool:
    return len(name) > 2 and name[0] == name[-1] == "_"


def _is_mutable(found: Any) -> bool:
    is_record = dataclasses.is_dataclass(found) and not isinstance(found, type)
    return isinstance(found, list) or is_record and not found.__dataclass_params__.frozen


def _differ(old: list[object], new: list[object]) -> bool:
    return len(old) != len(new) or any(map(operator.is_not, old, new))


class _Mentions(NamedTuple):
    reads: set[str]
    writes: set[str]


@lru_cache(maxsize=4096)
def _mentions(code: CodeType, only_defines: bool) -> _Mentions:
    """The module-level names in the code, as CPython itself has resolved them."""
    steps = list(dis.get_instructions(code))
    is_class = not code.co_name.startswith("<") and not _is_function(code)
    reads = {step.argval for step in steps if step.opname in _READS}
    writes = {step.argval for step in steps if step.opname in _WRITES and not is_class}
    for inner in code.co_consts:
        if isinstance(inner, CodeType) and not (only_defines and _is_function(inner)):
            reads |= _mentions(inner, only_defines).reads
            writes |= _mentions(inner, only_defines).writes
    return _Mentions(reads, writes)


def _is_function(code: CodeType) -> bool:
    return bool(code.co_flags & inspect.CO_NEWLOCALS) and not code.co_name.startswith("<")
