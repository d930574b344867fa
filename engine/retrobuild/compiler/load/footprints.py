"""Everything that a top-level statement could read or change, also through what it calls."""

import dis
import gc
import inspect
import operator
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Container, Iterator, Set
from enum import Enum
from functools import lru_cache
from types import BuiltinMethodType, CellType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NamedTuple

from retrobuild.compiler.load.modules import Unsupported

Namespace = dict[str, Any]
Name = tuple[str, str]
"""A module's `__name__`, and a name in it."""

_READS = ("LOAD_NAME", "LOAD_GLOBAL")
_WRITES = ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME", "DELETE_GLOBAL")
_ATOMS = frozenset({int, str, bool, float, bytes, range, type(None)})
_UNBOUND = object()
_ITEMS, _CELLS = "[]", "nonlocal"
_CHANGING_METHODS = {*dir(Counter), *dir(OrderedDict), *dir(set)} - {
    *dir(MappingProxyType),
    *dir(frozenset),
    *("elements", "fromkeys", "most_common", "total"),
}


class Footprint:
    """Taken before the statement runs, so that it can tell afterwards what has changed."""

    def __init__(
        self, code: CodeType, module: Namespace, files: Container[str], only_defines: bool
    ) -> None:
        """`files` are the game's own. If it `only_defines` functions, their bodies do not count."""
        self.reads: set[Name] = set()
        self.writes: set[Name] = set()
        self.stores: set[str] = set()
        """The attributes that it may assign, and whether it may change `_ITEMS` or `_CELLS`."""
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

    def mutable(self, stores: Set[str]) -> set[int]:
        """The objects that compiled code can change, if it has these `stores`."""
        return {key for key, (found, _) in self.objects.items() if _is_mutable(found, stores)}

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
        self.stores |= mentions.stores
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
        elif isinstance(found, BuiltinMethodType) and found.__name__ in _CHANGING_METHODS:
            self.stores.add(_ITEMS)
        elif isinstance(found, ModuleType) and vars(found).get("__file__") in self._files:
            self.modules.add(found.__name__)
            for name in vars(found):
                yield from self._read(vars(found), name)

    def _parts(self, found: Any) -> list[object]:
        match found:
            case ModuleType():
                return []
            case FunctionType():
                named = (found.__kwdefaults__ or {}).values()
                given = found.__defaults__, *named, found.__closure__
                return [*given, *vars(found).values()]
            case type() if not _is_games(found):
                return []
            case type():
                members = (it for it in vars(found).items() if it[0] != "_field_defaults")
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


def _is_mutable(found: Any, stores: Set[str]) -> bool:
    """Most dicts and classes are constants, and a table made from one should not have to wait."""
    match found:
        case list() | deque() | defaultdict() | Iterator():
            return True
        case dict() | set():
            return _ITEMS in stores
        case CellType():
            return _CELLS in stores
        case type():
            return _is_games(found) and not stores.isdisjoint(vars(found))
        case Enum() | tuple():
            return False
    options = getattr(type(found), "__dataclass_params__", None)
    is_object = _is_games(type(found)) and bool(stores - {_ITEMS, _CELLS})
    return not options.frozen if options else is_object


def _is_games(cls: type) -> bool:
    return cls.__module__.startswith("<")


def _differ(old: list[object], new: list[object]) -> bool:
    return len(old) != len(new) or any(map(operator.is_not, old, new))


class _Mentions(NamedTuple):
    reads: set[str]
    writes: set[str]
    stores: set[str]


@lru_cache(maxsize=4096)
def _mentions(code: CodeType, only_defines: bool) -> _Mentions:
    """The module-level names in the code, as CPython itself has resolved them."""
    steps = list(dis.get_instructions(code))
    is_class = not code.co_name.startswith("<") and not _is_function(code)
    reads = {step.argval for step in steps if step.opname in _READS}
    writes = {step.argval for step in steps if step.opname in _WRITES and not is_class}
    stores = set() if is_class else set(filter(None, map(_stored_by, steps)))
    for inner in code.co_consts:
        if isinstance(inner, CodeType) and not (only_defines and _is_function(inner)):
            reads |= _mentions(inner, only_defines).reads
            writes |= _mentions(inner, only_defines).writes
            stores |= _mentions(inner, only_defines).stores
    return _Mentions(reads, writes, stores)


def _stored_by(step: dis.Instruction) -> str | None:
    if step.opname == "STORE_ATTR":
        return str(step.argval)
    is_method = step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval in _CHANGING_METHODS
    is_in_place = step.opname == "BINARY_OP" and step.argrepr in ("+=", "-=", "|=", "&=", "^=")
    if is_method or is_in_place or step.opname in ("STORE_SUBSCR", "DELETE_SUBSCR"):
        return _ITEMS
    return _CELLS if step.opname == "STORE_DEREF" else None


def _is_function(code: CodeType) -> bool:
    return bool(code.co_flags & inspect.CO_NEWLOCALS) and not code.co_name.startswith("<")
