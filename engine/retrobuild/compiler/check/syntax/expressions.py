"""Checks an expression, by handing its operands to the module that knows the operation."""

import ast
from collections.abc import Sequence
from functools import partial

from retrobuild.compiler.check.core import unification
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import (
    Known,
    Lambda,
    Operand,
    Value,
    all_plain,
    is_immutable,
    is_text,
    truth_value,
)
from retrobuild.compiler.check.definitions import classes
from retrobuild.compiler.check.operations import (
    arithmetic,
    attributes,
    comparisons,
    constants,
    conversions,
    iteration,
    keys,
    members,
    membership,
    names,
    reductions,
    sequences,
    subscripts,
)
from retrobuild.compiler.check.refusals import Refused, no_floats, no_mutable
from retrobuild.compiler.check.syntax import assignments, calls, comprehensions, f_strings
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.operators import Comparison
from retrobuild.compiler.tree.types import ListType, TupleType, Type

_COMPARISONS: dict[type[ast.cmpop], Comparison] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


def evaluate(b: Builder, node: ast.expr, expected: Type | None = None) -> Operand:
    with b.at(node):
        return _evaluate(b, node, expected)


def condition(b: Builder, node: ast.expr) -> Value:
    """The expression's truth, which is a constant if the build can tell."""
    with b.at(node):
        match node:
            case ast.BoolOp(kind, [first, *rest]):
                answer = condition(b, first)
                for other in rest:
                    word = "and" if isinstance(kind, ast.And) else "or"
                    answer = b.lazily(answer, word, partial(condition, b, other))
                return answer
            case ast.UnaryOp(ast.Not(), operand):
                return make.negate(condition(b, operand))
        return conversions.truth(b, _evaluate(b, node, None))


def _evaluate(b: Builder, node: ast.expr, expected: Type | None) -> Operand:
    match node:
        case ast.Constant(float() | complex()):
            raise no_floats()
        case ast.Constant():
            return Known(node.value)
        case ast.Name():
            return names.read(b, node.id)
        case ast.Attribute():
            return attributes.read(b, b.required(node.value), node.attr)
        case ast.Subscript():
            return subscripts.read(b, assignments.subscript(b, node))
        case ast.Call():
            return calls.evaluate(b, node, expected)
        case ast.BinOp():
            return _binary(b, node, expected)
        case ast.UnaryOp(ast.Not()):
            return truth_value(condition(b, node))
        case ast.UnaryOp():
            return arithmetic.unary(b, node.op, b.required(node.operand, expected), expected)
        case ast.BoolOp():
            return _boolean(b, node.op, node.values, expected)
        case ast.Compare():
            return truth_value(_chain(b, evaluate(b, node.left), node.ops, node.comparators))
        case ast.IfExp():
            then = partial(evaluate, b, node.body, expected)
            otherwise = partial(evaluate, b, node.orelse, expected)
            return conversions.choose(b, condition(b, node.test), then, otherwise, expected)
        case ast.NamedExpr(ast.Name(name)):
            assignments.plain(b, [node.target], node.value)
            return names.read(b, name)
        case ast.Tuple():
            return _tuple(b, node.elts, expected)
        case ast.List():
            return _list(b, node.elts, sequences.new_type(b, expected))
        case ast.ListComp():
            type = sequences.new_type(b, expected)
            return reductions.collect(b, comprehensions.generator(b, node, type.element), type)
        case ast.GeneratorExp():
            wide = expected if types.is_wide(expected) else None
            return comprehensions.generator(b, node, _element(expected) or wide)
        case ast.JoinedStr():
            return f_strings.f_string(b, node)
        case ast.FormattedValue():
            return f_strings.field(b, node)
        case ast.Lambda():
            return Lambda(node, b.scope)
        case ast.Dict() | ast.Set():
            return _constant_table(b, node)
        case ast.DictComp() | ast.SetComp():
            raise no_mutable("dict" if isinstance(node, ast.DictComp) else "set")
        case ast.Starred():
            raise Refused("* cannot unpack here", "use it in a list, a call or an assignment")
        case _ if node.__class__.__name__ == "TemplateStr":
            raise Refused("t-strings are not supported", "use an f-string")
    raise Refused(f"`{ast.unparse(node)}` is not supported", "use an ordinary function or value")


def _element(expected: Type | None) -> Type | None:
    expected = types.without_none(expected)
    return expected.element if isinstance(expected, ListType) else None


def _binary(b: Builder, node: ast.BinOp, expected: Type | None) -> Operand:
    match node:
        case ast.BinOp(ast.List([item]), ast.Mult(), count) if not isinstance(item, ast.Starred):
            return _repeated(b, item, count, sequences.new_type(b, expected))
    left = b.required(node.left, expected)
    if isinstance(node.op, ast.Mod) and is_text(left):  # None may be shown, too.
        left, right = b.after([left], partial(evaluate, b, node.right))
        return arithmetic.binary(b, node.op, left, right)
    inherited = left.type if isinstance(left, Value | Known) else None
    if not (types.is_wide(inherited) or isinstance(inherited, ListType)):
        inherited = expected
    is_count = isinstance(node.op, ast.LShift | ast.RShift | ast.Pow)
    left, right = b.after([left], partial(b.required, node.right, None if is_count else inherited))
    return arithmetic.binary(b, node.op, left, right, expected)


def _repeated(b: Builder, item: ast.expr, count: ast.expr, type: ListType) -> Value:
    """`[item] * count`, without first making `[item]`."""
    only, times = b.in_order(
        [partial(evaluate, b, item, type.element), partial(evaluate, b, count)]
    )
    element, size = conversions.as_new_item(b, only, type), conversions.as_int(b, times)
    return sequences.made(b, make.operation("filled", type, element, size))


def _boolean(
    b: Builder, kind: ast.boolop, nodes: Sequence[ast.expr], expected: Type | None
) -> Operand:
    """`and` and `or` give one of their operands, not just a truth."""
    first = evaluate(b, nodes[0], expected)
    if len(nodes) == 1:
        return first
    is_and, rest = isinstance(kind, ast.And), partial(_boolean, b, kind, nodes[1:], expected)
    if isinstance(first, Value) and first.type == types.BOOL:

        def later() -> Value:
            operand = rest()
            if (type := conversions.type_of(b, operand)) != types.BOOL:
                raise Refused(
                    f"this is sometimes a bool and sometimes {types.describe(type)}",
                    "compare each side, as in `a and n != 0`, or use `x if condition else y`",
                )
            return conversions.truth(b, operand)

        return b.lazily(first, "and" if is_and else "or", later)
    kept = b.keep(first)
    if_true = make.content(kept) if isinstance(kept, Value) else kept
    then, otherwise = (rest, lambda: kept) if is_and else (lambda: if_true, rest)
    return conversions.choose(b, conversions.truth(b, kept), then, otherwise, expected)


def _chain(
    b: Builder, left: Operand, kinds: Sequence[ast.cmpop], others: Sequence[ast.expr]
) -> Value:
    like = left.type if isinstance(left, Value) else None
    is_hint = types.is_wide(like) or isinstance(like, ListType)
    hint = like if is_hint and not isinstance(kinds[0], ast.In | ast.NotIn) else None
    right_node = others[0]
    if isinstance(kinds[0], ast.In | ast.NotIn) and isinstance(right_node, ast.List | ast.Set):
        right_node = ast.copy_location(ast.Tuple(right_node.elts, ast.Load()), right_node)
    left, right = b.after([left], partial(evaluate, b, right_node, hint))
    if len(kinds) == 1:
        return _compare(b, kinds[0], left, right)
    runs_code = isinstance(right, Value) and members.has_method(right.type, classes.ORDER_METHODS)
    if runs_code or not (isinstance(others[0], ast.Name) and all(map(_is_simple, others[1:]))):
        left, right = b.keep(left), b.keep(right)
    first = _compare(b, kinds[0], left, right)
    return b.lazily(first, "and", partial(_chain, b, right, kinds[1:], others[1:]))


def _compare(b: Builder, kind: ast.cmpop, left: Operand, right: Operand) -> Value:
    match kind:
        case ast.In() | ast.NotIn():
            answer = membership.contains(b, right, left)
        case ast.Is() | ast.IsNot():
            answer = comparisons.identical(b, left, right)
        case _:
            return comparisons.compare(b, _COMPARISONS[type(kind)], left, right)
    return make.negate(answer) if isinstance(kind, ast.NotIn | ast.IsNot) else answer


def _is_simple(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Constant)


def _tuple(b: Builder, nodes: Sequence[ast.expr], expected: Type | None) -> Operand:
    if any(isinstance(node, ast.Starred) for node in nodes):
        return _list(b, nodes, sequences.new_type(b, expected, "tuple"))
    expected = types.without_none(expected)
    hints: Sequence[Type | None] = [_element(expected)] * len(nodes)
    if isinstance(expected, TupleType) and len(expected.items) == len(nodes):
        hints = expected.items

    def item(node: ast.expr, hint: Type | None) -> Operand:
        operand = evaluate(b, node, hint)
        with b.at(node):
            is_number = isinstance(operand, Value) and isinstance(operand.type, types.IntType)
            return conversions.fitted(b, operand, hint) if is_number else operand

    items = b.in_order(partial(item, *pair) for pair in zip(nodes, hints))
    if all_plain(*items) and not any(isinstance(i, Known) and types.is_wide(i.type) for i in items):
        return constants.fold(lambda *constants: constants, *items)
    row = make.pack(
        [
            each if isinstance(each, Value) else conversions.fitted(b, each, hint)
            for each, hint in zip(items, hints)
        ]
    )
    unification.limited(row.type)
    return row


def _list(b: Builder, nodes: Sequence[ast.expr], type: ListType) -> Value:
    element = type.element

    def item(node: ast.expr) -> Operand:
        with b.at(node):
            operand = evaluate(b, node, element)
            return conversions.as_item(b, operand, type) if element else operand

    if not any(isinstance(node, ast.Starred) for node in nodes):
        return conversions.new_list(b, b.in_order(partial(item, node) for node in nodes), type)
    result = conversions.new_list(b, [], type)
    for node in nodes:
        if isinstance(node, ast.Starred):
            iteration.each(b, evaluate(b, node.value), partial(reductions.append, b, result))
        else:
            reductions.append(b, result, evaluate(b, node, type.element))
    return result


def _constant_table(b: Builder, node: ast.Dict | ast.Set) -> Known:
    kind = "dict" if isinstance(node, ast.Dict) else "set"
    parts = [*node.keys, *node.values] if isinstance(node, ast.Dict) else [*node.elts]
    operands = [evaluate(b, part) for part in parts if part]
    known = [it for it in operands if isinstance(it, Known) and is_immutable(it.constant)]
    if not parts or len(known) < len(parts):
        raise no_mutable(kind)
    keys.check_keys(b, [it.constant for it in known[: len(getattr(node, "keys", parts))]])
    half = len(parts) // 2
    if kind == "set":
        return constants.fold(lambda *items: frozenset(items), *operands)
    return constants.fold(lambda *items: dict(zip(items[:half], items[half:])), *operands)
