"""Folding against CPython: small expressions of every shape, at every value of their variables."""

import ast
from itertools import product

import pytest

from retrobuild.compiler import ir
from retrobuild.compiler.ir import make, walk
from retrobuild.compiler.ir.printer import format_expression
from retrobuild.compiler.passes import conditions, fold, strings
from support.interpreter import Failed, evaluate
from support.random_ir import SPAN

RANGES = {"n": ir.Int(-3, 3), "u": ir.Int(0, 4), "high": ir.Int(4, 6), "p": ir.BOOL, "q": ir.BOOL}
VARIABLES = {name: ir.Variable(name, kind) for name, kind in RANGES.items()}
OPERATORS = ("+", "-", "*", "//", "%", "&", "|", "^")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
SYMBOLS = {
    type(node.op if isinstance(node, ast.BinOp) else node.ops[0]): symbol
    for symbol in (*OPERATORS, "<<", ">>", *COMPARISONS)
    for node in [ast.parse(f"a {symbol} b", mode="eval").body]
}


def as_ir(node):
    match node:
        case ast.Constant(value):
            return ir.Constant(value)
        case ast.UnaryOp(ast.USub(), ast.Constant(value)):
            return ir.Constant(-value)
        case ast.Name(name):
            return make.read(VARIABLES[name])
        case ast.UnaryOp(ast.Not(), operand):
            return ir.Unary("not", as_ir(operand), ir.BOOL)
        case ast.UnaryOp(ast.USub(), operand):
            return ir.Unary("-", as_ir(operand), ir.I16)
        case ast.Call(ast.Name("abs"), [operand]):
            return ir.Unary("abs", as_ir(operand), ir.I16)
        case ast.Call(ast.Name(name), [left, right]):
            return ir.Binary(name, as_ir(left), as_ir(right), ir.I16)
        case ast.BinOp(left, operator, right):
            return ir.Binary(SYMBOLS[type(operator)], as_ir(left), as_ir(right), ir.I16)
        case ast.Compare(left, [operator], [right]):
            return ir.Compare(SYMBOLS[type(operator)], as_ir(left), as_ir(right))
        case ast.BoolOp(operator, [left, right]):
            return ir.Logic(type(operator).__name__.lower(), as_ir(left), as_ir(right))
        case ast.IfExp(condition, then, otherwise):
            return ir.Choose(as_ir(condition), as_ir(then), as_ir(otherwise), ir.I16)


def folded(python):
    tree = as_ir(ast.parse(python, mode="eval").body)
    return walk.rewrite(tree, lambda node: fold.fold(node, SPAN, ()))


def outcome(run, *arguments):
    try:
        return run(*arguments)
    except (ZeroDivisionError, Failed):
        return "division by zero"


TRUTHS = ("0", "1", "p", "q", "(not p)", "(n < 1)", "(4 // u > 1)")
NUMBERS = ("-1", "0", "3", "4", "n", "u", "high", "p", "(u + 1)", "(4 // u)")
CONSTANTS = (-2, 0, 1, 3, 6)
SHAPES = [
    ("{} {} {}", NUMBERS, OPERATORS + COMPARISONS, NUMBERS),
    ("{}({}, {})", ("min", "max"), NUMBERS, NUMBERS),
    ("{}({})", ("-", "abs", "not "), (*NUMBERS, "u - 4", "-n")),
    ("(n {} {}) {} {}", OPERATORS, CONSTANTS, OPERATORS, CONSTANTS),
    ("(n {} {}) {} {}", ("<<", ">>"), (0, 1, 2), ("<<", ">>"), (0, 1)),
    ("{}({}(n, {}), {})", ("min", "max"), ("min", "max"), (-1, 2), (0, 1)),
    ("({}) {} {}", ("n + 1", "n - 1", "n - u", "2 if p else 0"), COMPARISONS, (0, 1, 2)),
    ("{}({} {} {})", ("", "not "), TRUTHS, ("and", "or"), TRUTHS),
    ("{} if {} else {}", TRUTHS, TRUTHS, TRUTHS),
    ("{} if n {} u else {}", ("n", "u", "1"), COMPARISONS, ("n", "u", "1")),
]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape[0])
def test_the_value_is_pythons(shape):
    template, *choices = shape
    for parts in product(*choices):
        python = template.format(*parts)
        code, node = compile(python, python, "eval"), folded(python)
        names = [name for name in code.co_names if name in RANGES]
        for values in product(*(range(RANGES[it].low, RANGES[it].high + 1) for it in names)):
            given = dict(zip(names, values))
            actual = outcome(evaluate, node, {VARIABLES[it]: given[it] for it in given})
            assert actual == outcome(eval, code, given), (python, values)


@pytest.mark.parametrize(
    ("python", "simplest"),
    [
        ("min(u, high)", "u"),
        ("max(u, high)", "high"),
        ("min(high, u)", "u"),
        ("max(n, n + 1)", "n + 1"),
        ("u % (high + 1)", "u"),
        ("p & 1", "p"),
        ("high % 4", "high - 4"),
        ("n + -1", "n - 1"),
        ("n * 6 // 3", "n * 2"),
        ("n % 6 % 3", "n % 3"),
        ("n >> 1 >> 1", "n >> 2"),
        ("abs(u)", "u"),
        ("p ^ 1", "not p"),
        ("not n", "n == 0"),
        ("u > 0", "u != 0"),
        ("u < 1", "u == 0"),
        ("n - u < 0", "n < u"),
        ("n + 1 > n", "1"),
        ("p == 1", "p"),
        ("p and p", "p"),
        ("q if p else 0", "p and q"),
        ("1 if p else q", "p or q"),
        ("n if not p else u", "u if p else n"),
        ("2 if p else 2", "2"),
    ],
)
def test_the_simplest_form_is_found(python, simplest):
    expected = as_ir(ast.parse(simplest, mode="eval").body)
    assert format_expression(folded(python)) == format_expression(expected)


def test_a_number_does_not_become_a_condition():
    choice = as_ir(ast.parse("2 if not n else 3", mode="eval").body)
    assert conditions.choose(choice) is choice


@pytest.mark.parametrize(("length", "stays"), [(2048, False), (2049, True)])
def test_an_even_table_is_computed_only_if_its_offsets_fit_an_int(length, stays):
    items = tuple(range(-20_000, -20_000 + 16 * length, 16))
    table = ir.ListVariable("table", ir.I16, length, True, items, SPAN)
    item = ir.Item(table, make.read(ir.Variable("index", ir.LENGTH)), ir.I16)
    assert (fold.fold(item, SPAN, ()) is item) == stays


def test_only_a_cut_of_a_strings_own_length_is_the_whole_of_it():
    text, other = (make.read(ir.Variable(name, ir.Text(0, 9))) for name in ("text", "other"))
    whole, part = (
        ir.Substring(text, make.ZERO, ir.TextLength(it, ir.Int(0, 9)), text.type)
        for it in (text, other)
    )
    assert (strings.simplify(whole, SPAN), strings.simplify(part, SPAN)) == (text, part)


def test_a_cut_of_a_cut_is_one_cut_unless_that_drops_a_division():
    text, u = make.read(ir.Variable("text", ir.Text(9, 9))), make.read(VARIABLES["u"])

    def twice(count):
        inner = ir.Substring(text, make.ONE, count, ir.Text(0, 4))
        return strings.simplify(ir.Substring(inner, make.ONE, make.ONE, ir.Text(1, 1)), SPAN)

    assert twice(u) == ir.Substring(text, ir.Constant(2), make.ONE, ir.Text(1, 1))
    assert type(twice(folded("4 // u")).text) is ir.Substring
