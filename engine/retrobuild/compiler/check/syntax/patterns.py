"""The `match` statement, as a chain of tests."""

import ast
from collections.abc import Sequence
from functools import partial
from typing import Any, cast

from retrobuild.compiler import tree
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Known, Operand, Value
from retrobuild.compiler.check.definitions import webs
from retrobuild.compiler.check.operations import (
    attributes,
    comparisons,
    conversions,
    dispatch,
    names,
    reductions,
    sequences,
    subscripts,
)
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.ir.make import COMPARE
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.operators import Comparison
from retrobuild.compiler.tree.types import IntType, ListType

Captures = list[tuple[ast.pattern, str, Operand]]


def match(b: Builder, node: ast.Match) -> None:
    subject = b.keep(b.evaluate(node.subject))
    type = conversions.type_of(b, subject)
    members: set[object] | None = set(type.cls) if isinstance(type, types.EnumType) else None
    _cases(b, subject, node.cases, members)


def _cases(
    b: Builder, subject: Operand, cases: Sequence[ast.match_case], unmatched: set[object] | None
) -> None:
    """`unmatched` holds the enum members that no earlier case has taken."""
    if not cases:
        return
    case = cases[0]
    captures: Captures = []
    seen: list[object] = []
    test = _test(b, case.pattern, subject, captures, seen)
    if unmatched is not None and case.guard is None:
        unmatched = unmatched.difference(seen)
        test = test if unmatched else make.TRUE

    def guard() -> Value:
        for capture in captures:
            _capture(b, *capture)
        return b.condition(case.guard) if case.guard else make.TRUE

    if case.guard:
        test = b.lazily(test, "and", guard)
    with b.path() as then:
        if test is not make.FALSE:
            if not case.guard:
                guard()
            b.run(case.body)
    with b.path() as otherwise:
        if test is not make.TRUE:
            _cases(b, subject, cases[1:], unmatched)
    with b.at(case.pattern):
        b.branch(test, then, otherwise)


def _capture(b: Builder, pattern: ast.pattern, name: str, operand: Operand) -> None:
    """The host cannot watch a pattern, so a capture may not make a number narrower."""
    name = names.meant(b, pattern, name)
    wanted, found = names.place_of(b, name).type, conversions.type_of(b, operand)
    if isinstance(wanted, IntType) and not make.bounds(tree.Blank(found)).within(wanted.bounds):
        raise Refused(f"{webs.written(name)} is already {wanted.name}", "use another name")
    names.bind(b, name, operand)


def _test(
    b: Builder, pattern: ast.pattern, subject: Operand, captures: Captures, seen: list[object]
) -> Value:
    with b.at(pattern):
        match pattern:
            case ast.MatchValue():
                wanted = b.evaluate(pattern.value)
                seen += [wanted.constant] if isinstance(wanted, Known) else []
                return comparisons.compare(b, "==", subject, wanted)
            case ast.MatchSingleton():
                return comparisons.identical(b, subject, Known(pattern.value))
            case ast.MatchAs(inner, name):
                captures += [(pattern, name, subject)] if name else []
                return _test(b, inner, subject, captures, seen) if inner else make.TRUE
            case ast.MatchOr(options):
                return _alternatives(b, options, subject, captures, seen)
            case ast.MatchSequence(items):
                value = conversions.as_value(b, subject)
                fits = partial(_sequence, b, items, make.content(value), captures)
                return b.lazily(make.has_value(value), "and", fits)
            case ast.MatchClass():
                value = conversions.as_value(b, subject)
                fits = partial(_instance, b, pattern, make.content(value), captures)
                return b.lazily(make.has_value(value), "and", fits)
        raise Refused("this kind of pattern is not supported", "use an if statement")


def _alternatives(
    b: Builder,
    options: Sequence[ast.pattern],
    subject: Operand,
    captures: Captures,
    seen: list[object],
) -> Value:
    later: Captures = []
    test = _test(b, options[-1], subject, later, seen)
    for option in reversed(options[:-1]):
        own: Captures = []
        taken = _test(b, option, subject, own, seen)
        others = {name: operand for _, name, operand in later}
        later = [(at, name, _either(b, taken, it, others[name])) for at, name, it in own]
        test = make.either(taken, test)
    captures += later
    return test


def _either(b: Builder, condition: Value, first: Operand, second: Operand) -> Value:
    yes = conversions.as_value(b, first)
    return make.choose(condition, yes, conversions.coerce(b, second, yes.type))


def _all(b: Builder, pairs: Sequence[tuple[ast.pattern, Value]], captures: Captures) -> Value:
    return b.all_of(partial(_test, b, pattern, value, captures, []) for pattern, value in pairs)


def _sequence(
    b: Builder, patterns: Sequence[ast.pattern], subject: Value, captures: Captures
) -> Value:
    stars = [place for place, each in enumerate(patterns) if isinstance(each, ast.MatchStar)]
    star = stars[0] if stars else len(patterns)
    fixed = [*patterns[:star], *patterns[star + 1 :]]
    places = [*range(star), *range(star - len(fixed), 0)]
    for each in patterns:
        if isinstance(each, ast.MatchStar) and each.name:
            ends = Known(star), Known(star - len(fixed) or None), Known(None)
            rest = subscripts.read(b, subscripts.Subscript(subject, ends))
            captures.append(
                (each, each.name, reductions.collect(b, rest, ListType(b.type_variable())))
            )
    symbol: Comparison = ">=" if stars else "=="
    if isinstance(subject.type, types.TupleType):
        items = make.unpack(subject)
        if not COMPARE[symbol](len(items), len(fixed)):
            return make.FALSE
        return _all(b, [(each, items[place]) for each, place in zip(fixed, places)], captures)
    if not isinstance(subject.type, types.ListType) or subject.type.kind == "bytes":
        raise Refused(f"{types.describe(subject.type)} never matches a sequence pattern")
    size = make.length(subject)
    fits = make.compare(symbol, size, make.number(len(fixed)))

    def items_fit() -> Value:
        found = (
            sequences.item(subject, make.arithmetic("wrap", make.number(i), size)) for i in places
        )
        return _all(b, list(zip(fixed, found)), captures)

    return b.lazily(fits, "and", items_fit)


def _instance(b: Builder, pattern: ast.MatchClass, subject: Value, captures: Captures) -> Value:
    cls = b.evaluate(pattern.cls)
    is_instance = dispatch.truth(b, b.apply(Known(isinstance), [subject, cls]))
    named: Any = cast(Known, cls).constant
    if named in (int, float, str, bool):
        return b.lazily(
            is_instance,
            "and",
            partial(_all, b, [(it, subject) for it in pattern.patterns], captures),
        )
    fields = [*getattr(named, "__match_args__", ())[: len(pattern.patterns)], *pattern.kwd_attrs]
    inner = [*pattern.patterns, *pattern.kwd_patterns]
    if len(fields) < len(inner):
        raise Refused(f"{named.__name__} has no such fields")

    def fields_fit() -> Value:
        values = [conversions.as_value(b, attributes.read(b, subject, name)) for name in fields]
        return _all(b, list(zip(inner, values)), captures)

    return b.lazily(is_instance, "and", fields_fit)
