"""The `match` statement, as a chain of tests."""

import ast
from collections.abc import Sequence

from retrobuild.compiler.check.core import unification
from retrobuild.compiler.check.core.builder import Builder
from retrobuild.compiler.check.core.operands import Known, Operand, Value
from retrobuild.compiler.check.operations import (
    comparisons,
    conversions,
    members,
    names,
    reductions,
    sequences,
    subscripts,
)
from retrobuild.compiler.check.refusals import Refused
from retrobuild.compiler.ir.make import COMPARE
from retrobuild.compiler.tree import make, types
from retrobuild.compiler.tree.operators import Comparison
from retrobuild.compiler.tree.types import ListType

_SIMPLE: dict[object, types.Type] = {int: types.INT, str: types.STR, bool: types.BOOL}
Captures = list[tuple[str, Operand]]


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
        for name, operand in captures:
            _capture(b, name, operand)
        return b.condition(case.guard) if case.guard else make.TRUE

    if case.guard:
        test = b.lazily(test, "and", guard)
    with b.capture() as then:
        if test is not make.FALSE:
            if not case.guard:
                guard()
            b.run(case.body)
    with b.capture() as otherwise:
        if test is not make.TRUE:
            _cases(b, subject, cases[1:], unmatched)
    with b.at(case.pattern):
        b.branch(test, then, otherwise)


def _capture(b: Builder, name: str, operand: Operand) -> None:
    """The host cannot watch a pattern, so a capture may not make a number narrower."""
    variable = names.variable_of(b, name)
    if variable and not _holds(variable.type, conversions.type_of(b, operand)):
        raise Refused(f"{name} is already {types.describe(variable.type)}", "use another name")
    names.bind(b, name, operand)


def _holds(wanted: types.Type, found: types.Type) -> bool:
    return unification.same(wanted, found) or unification.same(
        wanted, unification.common_type(wanted, found)
    )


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
                captures += [(name, subject)] if name else []
                return _test(b, inner, subject, captures, seen) if inner else make.TRUE
            case ast.MatchOr(options):
                return _alternatives(b, options, subject, captures, seen)
            case ast.MatchSequence(items):
                value = conversions.as_value(b, subject)
                inner_test = _sequence(b, items, make.content(value), captures)
                return make.both(make.has_value(value), inner_test)
            case ast.MatchClass():
                value = conversions.as_value(b, subject)
                inner_test = _instance(b, pattern, make.content(value), captures)
                return make.both(make.has_value(value), inner_test)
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
        sources = dict(later)
        later = [(name, _either(b, taken, operand, sources[name])) for name, operand in own]
        test = make.either(taken, test)
    captures += later
    return test


def _either(b: Builder, condition: Value, first: Operand, second: Operand) -> Value:
    yes = conversions.as_value(b, first)
    return make.choose(condition, yes, conversions.coerce(b, second, yes.type))


def _all(b: Builder, pairs: Sequence[tuple[ast.pattern, Value]], captures: Captures) -> Value:
    tests = (_test(b, pattern, value, captures, []) for pattern, value in pairs)
    return make.all_of(tests)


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
            captures.append((each.name, reductions.collect(b, rest, ListType(b.type_variable()))))
    symbol: Comparison = ">=" if stars else "=="
    if isinstance(subject.type, types.TupleType):
        items = make.unpack(subject)
        if not COMPARE[symbol](len(items), len(fixed)):
            return make.FALSE
        return _all(b, [(each, items[place]) for each, place in zip(fixed, places)], captures)
    if not isinstance(subject.type, types.ListType) or subject.type.kind == "bytes":
        raise Refused(f"{types.describe(subject.type)} never matches a sequence pattern")
    size = make.length(subject)
    found = [sequences.item(subject, make.arithmetic("wrap", make.number(i), size)) for i in places]
    fits = make.compare(symbol, size, make.number(len(fixed)))
    return make.both(fits, _all(b, list(zip(fixed, found)), captures))


def _instance(b: Builder, pattern: ast.MatchClass, subject: Value, captures: Captures) -> Value:
    cls = b.evaluate(pattern.cls)
    if isinstance(cls, Known) and _SIMPLE.get(cls.constant) == subject.type:
        return _all(b, [(inner, subject) for inner in pattern.patterns], captures)
    if not (isinstance(cls, Known) and cls.constant is members.class_of(subject.type)):
        raise Refused(
            f"this is always {types.describe(subject.type)}", "match on its value or its fields"
        )
    positional = getattr(cls.constant, "__match_args__", ())[: len(pattern.patterns)]
    fields = [*positional, *pattern.kwd_attrs]
    inner = [*pattern.patterns, *pattern.kwd_patterns]
    if len(fields) < len(inner) or not set(fields) <= set(members.field_names(subject.type)):
        raise Refused(f"{types.describe(subject.type)} has no such fields")
    return _all(
        b, [(each, members.field(subject, name)) for each, name in zip(inner, fields)], captures
    )
