"""Calls: evaluating arguments, matching them to parameters, and choosing how the callee is made."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from types import FunctionType, MethodDescriptorType
from typing import Any, cast

from retrobuild.api.directives import Hook, directive_of
from retrobuild.compiler import tree
from retrobuild.compiler.check.builtins import functions as builtin
from retrobuild.compiler.check.builtins import hooks, methods
from retrobuild.compiler.check.core.arguments import bind, is_in_library
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    NOTHING,
    Known,
    Lambda,
    Method,
    Operand,
    Partial,
    Value,
    all_plain,
)
from retrobuild.compiler.check.definitions import annotations, sources
from retrobuild.compiler.check.operations import constants, conversions, members, records
from retrobuild.compiler.check.refusals import Refused, about
from retrobuild.compiler.check.syntax import functions, idioms
from retrobuild.compiler.source import span_of
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.types import ListType, Type

Hints = Mapping[int | str, Type]
"""The types that a callee wants, by position and by name."""


def evaluate(b: Builder, node: ast.Call, expected: Type | None) -> Operand:
    callee = b.evaluate(node.func)
    if whole := idioms.call(b, callee, node, expected):
        return whole
    hints, is_strict = _hints(b, callee, expected)

    def argument(node: ast.expr, place: int | str) -> Operand:
        operand = b.evaluate(node, hints.get(place))
        if is_strict and place in hints:
            with b.at(node):
                converted = conversions.coerce(b, operand, hints[place])
            return operand if all_plain(operand) else converted
        return operand

    operands = [callee]
    for item in node.args:
        if isinstance(item, ast.Starred):
            *operands, row = b.after(operands, partial(_as_value, b, item.value))
            if not (isinstance(row, Value) and isinstance(row.type, types.TupleType)):
                raise Refused(
                    "* in a call needs a tuple of fixed length", "pass each item by itself"
                )
            operands += make.unpack(row)
        else:
            operands = b.after(operands, partial(argument, item, len(operands) - 1))
    count = len(operands)
    labels = [keyword.arg for keyword in node.keywords if keyword.arg]
    if len(labels) < len(node.keywords):
        raise Refused("** in a call is not supported", "name each argument")
    for keyword, label in zip(node.keywords, labels):
        operands = b.after(operands, partial(argument, keyword.value, label))
    return apply(b, operands[0], operands[1:count], dict(zip(labels, operands[count:])), expected)


def _as_value(b: Builder, node: ast.expr) -> Operand:
    with b.at(node):
        return conversions.as_value(b, b.evaluate(node))


def _hints(b: Builder, callee: Operand, expected: Type | None) -> tuple[Hints, bool]:
    """What the arguments should be, and whether they must be."""
    wanted: Mapping[str, Type | None]
    match callee:
        case Known(FunctionType() as function) if not builtin.is_builtin(function):
            wanted = _parameter_types(b, _implementation(b, function), None)
        case Partial(FunctionType() as function, given):
            function = _implementation(b, function)
            wanted = dict(list(_parameter_types(b, function, given[0]).items())[len(given) :])
        case Known(type() as cls) if not builtin.is_builtin(cls) and cls.__module__ != "builtins":
            fields = members.field_types(b.unit.annotations.of_class(cls))
            accepted = annotations.signature(cls).parameters if fields else ()
            wanted = {name: fields.get(name) for name in accepted}
        case Method(Value(ListType() as items), name):
            return methods.hints(items, name), False
        case Known(function):
            required = builtin.requirements(function)
            return required or builtin.hints(b, function, expected), bool(required)
        case _:
            return {}, False
    places: list[tuple[int | str, Type | None]] = [*wanted.items(), *enumerate(wanted.values())]
    return {place: hint for place, hint in places if hint}, True


def _parameter_types(
    b: Builder, function: FunctionType, first: Operand | None
) -> Mapping[str, Type | None]:
    directive = directive_of(function)
    if directive == "build time":
        return {}
    if directive or _is_inlined(b, function, first):
        return functions.declared_parameters(b, function)
    return b.unit.signature(function, _owner(b, function, first), b.span).parameters


def _owner(b: Builder, function: FunctionType, first: Operand | None) -> Type | None:
    """The type of `self`, if the function is a method of its first argument."""
    parameters = sources.parameters_of(b.modules.sources.definition(function))
    annotation = parameters[0].annotation if parameters else None
    if first is None or annotation and not ast.unparse(annotation).strip("'").endswith("Self"):
        return None
    type = conversions.type_of(b, first)
    return type if members.class_of(type) else None


def _is_inlined(b: Builder, function: FunctionType, first: Operand | None) -> bool:
    """A classmethod's `cls` and a lambda's untyped parameters exist only at each call."""
    is_class = isinstance(first, Known) and isinstance(first.constant, type)
    return is_class or function.__name__ == "<lambda>"


def _implementation(b: Builder, function: FunctionType) -> FunctionType:
    if directive_of(function) == "primitive":
        return b.modules.runtime(function.__name__)
    file, module = function.__code__.co_filename, function.__globals__.get("__name__", "")
    if not (
        b.modules.is_own(file)
        or module.startswith("retrobuild")
        or module in b.modules.target.runtime
    ):
        raise builtin.unknown(function)
    return function


def apply(
    b: Builder,
    callee: Operand,
    operands: Sequence[Operand],
    keywords: Mapping[str, Operand],
    expected: Type | None = None,
) -> Operand:
    match callee:
        case Method():
            return methods.call(b, callee, operands, keywords)
        case Lambda() if keywords:
            raise Refused("a lambda takes no keyword arguments here", "pass them by position")
        case Lambda():
            return functions.inline_lambda(b, callee, operands, expected)
        case Partial(FunctionType() as function, given):
            return call(b, function, [*given, *operands], keywords)
        case Known(MethodDescriptorType() as method) if method.__objclass__ is str and operands:
            text = conversions.coerce(b, operands[0], types.STR)
            return methods.call(b, Method(text, method.__name__), operands[1:], keywords)
        case Known(function) if function is str.maketrans and all_plain(*operands):
            return constants.fold(function, *operands)
        case Known(Hook() as hook):
            return hooks.call(b, hook)
        case Known(function) if builtin.is_builtin(function):
            return builtin.call(b, function, operands, keywords, expected)
        case Known(FunctionType() as function):
            return call(b, function, operands, keywords)
        case Known(type() as cls) if cls.__module__ != "builtins":
            return records.construct(b, b.unit.annotations.of_class(cls), operands, keywords)
        case Known(function) if callable(function):
            raise builtin.unknown(function)
    raise Refused(f"{types.describe(conversions.type_of(b, callee))} cannot be called")


def call(
    b: Builder,
    callee: Callable[..., object],
    operands: Sequence[Operand],
    keywords: Mapping[str, Operand] | None = None,
) -> Operand:
    """Call a function that is written in the language."""
    assert isinstance(callee, FunctionType)
    function = _implementation(b, callee)
    directive = directive_of(function)
    if directive == "build time":
        return _call_now(function, operands, keywords or {})
    if hasattr(function, "__wrapped__"):
        raise Refused(f"the decorator on {function.__name__} is not supported", "remove it")
    signature = annotations.signature(callee)
    given = bind(callee.__name__, signature, operands, keywords or {})
    arguments: list[Operand | object] = [
        given[name] if name in given else _Default(parameter.default)
        for name, parameter in signature.parameters.items()
    ]
    if is_in_library(function):
        arguments = list(map(_as_count, arguments, signature.parameters.values()))
    first = operands[0] if operands else None
    is_inline = directive == "inline" or _is_inlined(b, function, first)
    if is_inline or directive:
        declared = functions.declared_parameters(b, function)
        ready = [_ready(b, *pair) for pair in zip(arguments, declared.values())]
        if is_inline:
            return functions.inline(b, function, dict(zip(declared, ready)))
        return _intrinsic(b, function, ready, list(declared.values()))
    callable_ = b.unit.signature(function, _owner(b, function, first), b.span)
    parameters = sources.parameters_of(b.modules.sources.definition(function))
    passed = []
    for argument, type, parameter in zip(arguments, callable_.parameters.values(), parameters):
        # What is still to be converted has no expression of its own, as with `key=` or `*row`.
        span = span_of(parameter, function.__code__.co_filename)
        default = about(f"the default of {parameter.arg}", span)
        with b.watching(span=span), default if isinstance(argument, _Default) else nullcontext():
            passed.append(conversions.coerce(b, _ready(b, argument, type), type))
    return b.perform(tree.Call(callable_.result, callable_.name, tuple(passed)), "result")


def _as_count(argument: object, parameter: inspect.Parameter) -> object:
    """The prelude's ints are positions and counts, which Python lets be as large as they like."""
    is_number = isinstance(argument, Value) and isinstance(argument.type, types.IntType)
    if is_number and parameter.annotation is int:
        return conversions.saturated(cast(Value, argument))
    return argument


class _Default:
    def __init__(self, constant: object) -> None:
        self.constant = constant


def _ready(b: Builder, argument: Any, type: Type | None) -> Operand:
    if isinstance(argument, _Default):
        return constants.operand_for(b, argument.constant, type)
    operand: Operand = argument
    return operand


def _call_now(
    function: FunctionType, operands: Sequence[Operand], keywords: Mapping[str, Operand]
) -> Operand:
    if not all(isinstance(each, Known) for each in (*operands, *keywords.values())):
        raise Refused(
            "this argument must be known when the game is built",
            "pass a literal or a module-level constant",
        )
    return constants.fold(function, *operands, **keywords)


def _intrinsic(
    b: Builder, function: FunctionType, operands: Sequence[Operand], wanted: Sequence[Type | None]
) -> Operand:
    arguments = tuple(
        conversions.coerce(b, operand, type or conversions.type_of(b, operand))
        for operand, type in zip(operands, wanted)
    )
    node = b.modules.sources.definition(function)
    result = b.unit.annotations.resolve(sources.result_of(node), function.__globals__)
    effect: Any = directive_of(function)
    value = b.perform(tree.Intrinsic(result, function.__name__, arguments, effect), "result")
    return NOTHING if value is make.NONE else value
