"""Decides whether CPython may run a game's own method during the build.

`print(Suit.CLUB)` can be folded only if `Suit.__str__` gives the same text whenever it runs, and
does nothing else. So it must not reach a variable, a list, an iterator or the machine.
"""

import dataclasses
import dis
import enum
import gc
from collections.abc import Iterable, Iterator
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    NoneType,
    WrapperDescriptorType,
)
from typing import Any

from retrobuild.compiler.check.definitions import classes
from retrobuild.compiler.check.definitions.modules import Modules
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.load.modules import StandIn

_CHANGES = {
    *("STORE_GLOBAL", "STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "IMPORT_NAME"),
    *("DELETE_GLOBAL", "DELETE_ATTR", "DELETE_SUBSCR"),
}
# These change a dict, a set or an object, or reach what no walk over names would find.
_IMPURE_NAMES = {
    *("add", "clear", "discard", "pop", "popitem", "remove", "setdefault", "update"),
    *("append", "appendleft", "extend", "popleft", "rotate", "move_to_end", "setitem"),
    *("delattr", "getattr", "setattr", "__setattr__", "__setitem__", "__dict__"),
    *("eval", "exec", "globals", "hash", "id", "input", "open", "print", "vars"),
}
_NATIVE = (NoneType, MethodDescriptorType, WrapperDescriptorType)


class _Impure(Exception):
    pass


def is_pure(modules: Modules, constant: object, methods: Iterable[str] | None = None) -> bool:
    """Whether calling these methods of the constant is; by default, any special method."""
    try:
        _Walk(modules, methods).follow(constant)
    except _Impure:
        return False
    return True


def require(modules: Modules, constant: object, *methods: str) -> None:
    """Refuse to let CPython call these methods on a constant, unless that is safe."""
    for name in methods:
        method = getattr(type(constant), name, None)
        if isinstance(method, _NATIVE) or getattr(method, "__module__", None) == "enum":
            continue
        if not is_pure(modules, constant, [name] if classes.is_written(method) else None):
            raise Refused(
                f"{type(constant).__name__}.{name} may change something, or depend on what does, "
                "and it cannot be compiled",
                "use a dataclass, or an ordinary function",
            )


class _Walk:
    """Visits all that the methods could reach. Of a class, that is the members which are named."""

    def __init__(self, modules: Modules, methods: Iterable[str] | None) -> None:
        self._modules = modules
        self._names = set(methods or ())
        self._any_special = methods is None
        self._seen: dict[int, object] = {}
        self._namespaces: list[Any] = []

    def follow(self, constant: object) -> None:
        pending = [constant]
        while pending:
            for found in pending:
                if id(found) not in self._seen:
                    self._seen[id(found)] = found
                    pending += self._parts(found)
            named = (each for namespace in self._namespaces for each in self._named(namespace))
            pending = [each for each in named if id(each) not in self._seen]

    def _named(self, namespace: Any) -> Iterator[object]:
        if isinstance(namespace, ModuleType):
            yield from self._globals(vars(namespace), self._names)
            return
        special = classes.special_methods(namespace) if self._any_special else ()
        for name, member in classes.own_members(namespace).items():
            if name in self._names or name in special:
                yield member

    def _globals(self, module: dict[str, Any], names: set[str]) -> list[object]:
        file = module.get("__file__", "")
        if self._modules.is_own(file) and names & self._modules.variables(file):
            raise _Impure
        return [module[name] for name in names if name in module]

    def _parts(self, found: Any) -> Iterable[object]:
        if isinstance(found, list | bytearray | Iterator | StandIn) or _can_be_assigned(found):
            raise _Impure
        match found:
            case ModuleType():
                self._namespaces.append(found)
                return ()
            case type():
                self._namespaces.append(found)
                members = found.__members__.values() if issubclass(found, enum.Enum) else ()
                return [*members, *([] if found is type else [type(found)])]
            case FunctionType():
                return self._reached_by(found)
            case MethodType() | BuiltinFunctionType():
                return [found.__self__, getattr(found, "__func__", None)]
        keys = dict.keys(found) if isinstance(found, dict) else ()
        return [type(found), *keys, *gc.get_referents(found)]

    def _reached_by(self, function: FunctionType) -> Iterator[object]:
        if classes.is_written(function):
            if not self._modules.is_own(function.__code__.co_filename):
                raise _Impure  # The API, or the library: they act on the machine.
            yield from self._globals(function.__globals__, self._globals_in(function.__code__))
        self._any_special = True  # An operator calls one without naming it.
        yield from (function.__defaults__, function.__kwdefaults__)
        yield from (cell.cell_contents for cell in function.__closure__ or ())

    def _globals_in(self, code: CodeType) -> set[str]:
        steps = list(dis.get_instructions(code))
        if any(step.opname in _CHANGES for step in steps) or _IMPURE_NAMES & set(code.co_names):
            raise _Impure
        self._names.update(code.co_names)
        inner = (self._globals_in(each) for each in code.co_consts if isinstance(each, CodeType))
        return {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}.union(*inner)


def _can_be_assigned(found: Any) -> bool:
    is_record = dataclasses.is_dataclass(found) and not isinstance(found, type)
    return is_record and not found.__dataclass_params__.frozen
