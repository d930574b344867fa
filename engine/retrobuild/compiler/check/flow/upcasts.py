"""Refuses a value that is kept as a plainer type than its own, if the difference could show.

`count: int = True` is valid Python and prints `True`, but a compiled int has forgotten what it
was. Nearly every such bool is only computed with, so each use of a method is traced back through
the program, and only an upcast whose class overrides that method is refused. The same goes for an
IntEnum kept as an int, a NamedTuple kept as a tuple, and any subclass among the constants.
"""

import enum
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from retrobuild.compiler import tree
from retrobuild.compiler.check.definitions import classes
from retrobuild.compiler.check.flow.hindsight import Facts
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.diagnostics import Problem, Span
from retrobuild.compiler.tree import Expression, types

# Every use of these special methods is reported to `used`. Overriding another is refused outright.
_TRACED: dict[type, set[str]] = {tuple: {*classes.OPERATOR_METHODS.values(), "__neg__"}}
_USES = {
    **dict.fromkeys(classes.TEXT_METHODS, "that may be printed"),
    "__class__": "whose class may be asked for",
    "__init__": "that may be copied",
}


class _Upcast(NamedTuple):
    base: type
    overridden: set[str]
    name: str
    span: Span


class Upcasts:
    def __init__(self) -> None:
        self._upcasts: dict[Expression, _Upcast] = {}
        self._copies: dict[Expression, Expression] = {}
        self._uses: dict[tuple[type, str], list[Expression]] = defaultdict(list)

    def add(self, value: Expression, cls: type, span: Span, also: Iterable[str] = ()) -> Expression:
        """The value, noted as being of this class. `also` are attributes of that one object."""
        base = next(each for each in _bases(value.type) if issubclass(cls, each))
        methods = {*also, *overridden(cls, base)}
        return self.differs(value, base, methods, cls.__name__, span) if methods else value

    def differs(
        self, value: Expression, base: type, methods: set[str], name: str, span: Span
    ) -> Expression:
        upcast = tree.Convert(value.type, value)
        self._upcasts[upcast] = _Upcast(base, methods, name, span)
        return upcast

    def stands_for(self, new: Expression, old: Expression) -> Expression:
        """`new`, noted as being what Python would hold as the very same object as `old`."""
        copy = tree.Convert(new.type, new)
        self._copies[copy] = old
        return copy

    def used(self, value: Expression, method: str) -> None:
        for base in _bases(value.type):
            self._uses[base, method].append(value)

    def problems(self, facts: Facts) -> list[Problem]:
        at_risk = {(it.base, name) for it in self._upcasts.values() for name in it.overridden}
        if not (uses := [use for use in self._uses if use in at_risk]):
            return []
        origins = facts.origins
        for node in self._upcasts:
            origins.add(node, node)
        for copy, old in self._copies.items():
            origins.of(old)
            origins.copy(old, copy)
        found = {}
        for base, method in reversed(uses):
            reaching = {origin for use in self._uses[base, method] for origin in origins.of(use)}
            for node, upcast in self._upcasts.items():
                if node in reaching and upcast.base is base and method in upcast.overridden:
                    found[upcast.span] = _problem(upcast, method)
        return list(found.values())


def _bases(type: types.Type) -> Sequence[type]:
    """The classes whose methods are compiled for a value of this type."""
    match type:
        case types.IntType():
            return [int]
        case types.FloatType():
            return [float]
        case types.BoolType():
            return [bool]
        case types.StrType():
            return [str]
        case types.EnumType(cls) | types.TupleType(_, cls):
            return [cls or tuple]
        case types.ListType(kind=kind):
            return types.CLASSES_OF_KIND[kind]
    return ()


def overridden(cls: type, base: type) -> set[str]:
    """The methods and attributes in which a subclass differs."""
    if cls is base:
        return set()
    inherited = classes.own_members(base)
    own = {name for name, it in classes.own_members(cls).items() if it is not inherited.get(name)}
    names = {"__class__", *(name for name in own if not classes.is_special(name))}
    for name in own.intersection(classes.special_methods(cls)) - {*classes.TEXT_METHODS}:
        if name not in _TRACED.get(base, ()):
            raise Refused(
                f"this {cls.__name__} would be kept as {_a(base)}, and lose its {name}",
                f"make it a plain {base.__name__}",
            )
        names.add(name)
    if issubclass(cls, enum.Flag):
        names.add("__invert__")
    shows_class = bool(inherited)
    if shows_class or cls.__repr__ is not base.__repr__:
        names.add("__repr__")
    if cls.__format__ is not base.__format__:
        names |= {"__format__", "__str__"}
    if shows_class or classes.text_method(cls) is not classes.text_method(base):
        names.add("__str__")
    return names


def _a(cls: type) -> str:
    return f"{'an' if cls.__name__[0] in 'aeiouAEIOU' else 'a'} {cls.__name__}"


def _problem(upcast: _Upcast, method: str) -> Problem:
    base, use = upcast.base, _USES.get(method, f"whose {method} may be used")
    hint = f"wrap it in {base.__name__}(...)"
    if base is tuple:
        hint = "declare its own class there, or write (a.x, a.y)"
    elif upcast.name == base.__name__:
        message = f"this {upcast.name} has its own {method}, which hides its class's"
        return Problem(upcast.span, message, f"make {method} a field")
    elif not classes.is_standard(base.__module__):
        hint = f"make it {_a(base)}, with a field for what differs"
    loss = "where Python would show True" if upcast.name == "bool" else "and Python would notice"
    message = f"this {upcast.name} becomes {_a(base)} {use}, {loss}"
    return Problem(upcast.span, message, hint)
