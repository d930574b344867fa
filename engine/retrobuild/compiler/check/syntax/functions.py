"""Checks a function's body: as a function of its own, or in place of a call."""

import ast
from collections.abc import Hashable, Mapping, Sequence
from contextlib import nullcontext
from types import FunctionType

from retrobuild.compiler import tree
from retrobuild.compiler.check.core import unification
from retrobuild.compiler.check.core.builder import Builder, Frame
from retrobuild.compiler.check.core.operands import NOTHING, Known, Lambda, Operand, Scope
from retrobuild.compiler.check.core.unit import Signature
from retrobuild.compiler.check.definitions import sources
from retrobuild.compiler.check.operations import conversions, names
from retrobuild.compiler.check.refusals import Refused, only_none
from retrobuild.compiler.diagnostics import Problem
from retrobuild.compiler.source import span_of
from retrobuild.compiler.tree import make, types, walk
from retrobuild.compiler.tree.types import Type

_DEEPEST_INLINING = 20


def _open(
    function: FunctionType, node: sources.Definition, context: Hashable, result: Type | None
) -> tuple[Scope, Frame]:
    assigned = sources.locals_of(node)
    parameters = {parameter.arg for parameter in sources.parameters_of(node)}
    scope = Scope(function.__globals__, function.__code__.co_filename, {*assigned, *parameters})
    once = {name for name, count in assigned.items() if count == 1} - parameters
    return scope, Frame(context, result, once)


def check_waiting(b: Builder) -> None:
    while b.unit.waiting:
        b.unit.functions.append(_check_function(b, b.unit.waiting.popleft()))


def _check_function(caller: Builder, signature: Signature) -> tree.Function:
    function = signature.function
    node = caller.modules.sources.definition(function)
    span = span_of(node, function.__code__.co_filename)
    scope, frame = _open(function, node, function, signature.result)
    is_api = caller.modules.is_engine(scope.file)
    b = caller.__class__(caller.unit, scope, frame, signature.caller if is_api else span)
    b.in_library = is_api
    parameters = tuple(names.declare(b, *each) for each in signature.parameters.items())
    _run_to_result(b, signature, sources.body_of(node))
    return tree.Function(signature.name, parameters, signature.result, finished(b), span)


def finished(b: Builder) -> tree.Body:
    """The body, once what could only be told at its end has been reported."""
    # The line that would have given one of these its type was refused.
    lost = b.scope.refused_names.intersection(b.frame.only_none)
    certain = [it for it in b.unit.problems if not lost & b.frame.doubted.get(it, set())]
    b.unit.problems[:] = certain or b.unit.problems
    for name in b.frame.only_none.keys() - lost:
        refused = only_none(name)
        b.unit.problems.append(Problem(b.frame.only_none[name], refused.message, refused.hint))
    return tuple(b.statements)


def _run_to_result(b: Builder, signature: Signature, body: Sequence[ast.stmt]) -> None:
    problems = len(b.unit.problems)
    b.run(body)
    if signature.result == types.NONE or walk.ends_abruptly(b.statements):
        return
    if isinstance(signature.result, types.OptionalType):
        return_from(b, None)
    elif _may_be_exhaustive(body[-1]):
        b.fail("NO RESULT")
    elif len(b.unit.problems) == problems:
        message = f"{signature.function.__name__} can end without returning a value"
        b.report(Refused(message, "add a return at its end"))


def _may_be_exhaustive(last: ast.stmt) -> bool:
    """mypy can see that some chains of tests cover every case, so they get the benefit."""
    return isinstance(last, ast.Match) or isinstance(last, ast.If) and bool(last.orelse)


def _declared(b: Builder, annotation: ast.expr | None, function: FunctionType) -> Type | None:
    annotations, module = b.unit.annotations, function.__globals__
    if annotation is None or annotations.is_open(annotation, module):
        return None
    return annotations.resolve(annotation, module)


def declared_parameters(b: Builder, function: FunctionType) -> dict[str, Type | None]:
    """For an inline function or an intrinsic; None where a parameter takes any type."""
    known = b.unit.declared_parameters
    if function not in known:
        parameters = sources.parameters_of(b.modules.sources.definition(function))
        known[function] = {each.arg: _declared(b, each.annotation, function) for each in parameters}
    return known[function]


def inline(b: Builder, function: FunctionType, arguments: Mapping[str, Operand]) -> Operand:
    node = b.modules.sources.definition(function)
    result = _declared(b, sources.result_of(node), function)
    scope, frame = _open(function, node, b.origin(function), result)
    frame.exit, frame.depth = tree.Label(function.__name__), b.frame.depth + 1
    if frame.depth > _DEEPEST_INLINING:
        raise Refused(f"{function.__name__} cannot call itself", "make it an ordinary function")
    for name, type in declared_parameters(b, function).items():
        operand = arguments[name]
        if type:
            converted = conversions.coerce(b, operand, type)
            if not isinstance(operand, Known):
                operand = converted
            else:
                own = type if operand.constant is None else types.without_none(type)
                operand = Known(operand.constant, own)
        if name in sources.locals_of(node):
            variable = tree.Variable(name, type or conversions.type_of(b, operand))
            scope.bound[name] = variable
            b.assign(variable, conversions.coerce(b, operand, variable.type))
        else:
            scope.bound[name] = b.keep(operand)
    *first, last = body = sources.body_of(node)
    returns = [each for each in sources.own_nodes(body) if isinstance(each, ast.Return)]
    with b.inside(scope, frame), b.block(frame.exit):
        if returns == [last] and returns[0].value:
            b.run(first)
            operand = b.evaluate(returns[0].value, result)
            is_converted = result and not isinstance(operand, Known)
            return conversions.coerce(b, operand, result) if result and is_converted else operand
        b.run(body)
    return make.read(frame.returned) if frame.returned else NOTHING


def inline_lambda(
    b: Builder, function: Lambda, operands: Sequence[Operand], expected: Type | None
) -> Operand:
    parameters = [each.arg for each in sources.parameters_of(function.node)]
    if len(parameters) != len(operands):
        raise Refused(f"this lambda must take {len(operands)} argument(s)")
    scope = function.scope.inner([*parameters, *sources.assigned_names([function.node.body])])
    scope.bound.update(zip(parameters, map(b.keep, operands)))
    with b.inside(scope):
        return b.evaluate(function.node.body, expected)


def return_from(b: Builder, node: ast.expr | None) -> None:
    frame = b.frame
    with b.at(node) if node else nullcontext():
        operand = b.evaluate(node, frame.result) if node else NOTHING
        value = conversions.coerce(b, operand, frame.result or conversions.type_of(b, operand))
    if frame.exit is None:
        b.emit(tree.Return(value, span=b.span))
        return
    if value.type != types.NONE:
        type = unification.for_variable(value.type)
        frame.returned = frame.returned or tree.Variable("result", type)
        b.assign(frame.returned, conversions.coerce(b, value, frame.returned.type))
    b.leave(frame.exit)
