"""The limits of the passes that move, merge and drop statements, on IR built by hand."""

import pytest

from retrobuild.compiler import ir
from retrobuild.compiler.analysis.effects import EffectTable
from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.ir import make
from retrobuild.compiler.passes import branches, control, inline, orders, stores
from retrobuild.compiler.target import Tuning
from support.random_ir import SPAN
from support.snippets import find

A, B, C = (ir.Variable(name, ir.I16) for name in "abc")
P, Q = (ir.Variable(name, ir.BOOL) for name in "pq")
a, b, c, p, q = map(make.read, (A, B, C, P, Q))
STOP = ir.Fail("STOP", span=SPAN)


def assign(variable, value):
    return ir.Assign(variable, value, span=SPAN)


def show(*values):
    return ir.Intrinsic("print_number", values, (), span=SPAN)


def when(condition, then, otherwise=()):
    return ir.If(condition, tuple(then), tuple(otherwise), span=SPAN)


def program(*main, **others):
    bodies = {"main": main, "finish": ()}
    functions = {name: ir.Function(name, (), (), body, SPAN) for name, body in bodies.items()}
    return ir.Program("TEST", functions | others, "main", "finish")


def swept(*body):
    return stores.remove(body, EffectTable(program(*body)))


@pytest.mark.parametrize("then", [STOP, show(a)])
@pytest.mark.parametrize("otherwise", [STOP, show(b)])
def test_what_follows_an_if_goes_only_if_both_branches_stop(then, otherwise):
    after = show(c)
    body = control.simplify((when(p, [then], [otherwise]), after))
    assert (after not in body) == (then is otherwise is STOP)


@pytest.mark.parametrize(
    ("stop", "body", "left"),
    [
        (make.ZERO, (show(a),), []),
        (make.ONE, (show(a),), [ir.Assign, ir.Intrinsic]),
        (ir.Constant(2), (show(a),), [ir.For]),
        (b, (), []),
        (make.binary("//", b, c), (), [ir.For]),
    ],
)
def test_a_loop_of_no_passes_or_one_or_no_body_is_no_loop(stop, body, left):
    loop = ir.For(A, make.ZERO, stop, 1, body, span=SPAN)
    assert list(map(type, control.simplify((loop,)))) == left


@pytest.mark.parametrize(("otherwise", "count"), [([], 1), ([show(a)], 2)])
def test_an_if_with_an_else_does_not_spell_and(otherwise, count):
    body = [assign(P, ir.Compare("<", a, b))]
    branches.append(body, when(p, [assign(P, q)], otherwise))
    assert len(body) == count


@pytest.mark.parametrize(("symbol", "moves"), [("*", True), ("//", False)])
def test_a_division_does_not_move_into_a_branch_of_its_own_line(symbol, moves):
    first = assign(A, make.binary(symbol, b, c))
    assert (first not in swept(first, when(p, [show(a, a)]))) == moves


@pytest.mark.parametrize("can_fail", [True, False])
def test_a_moved_value_takes_its_line_along_only_if_it_can_fail(can_fail):
    cells, elsewhere = ir.ListVariable("cells", ir.I16, 4, True, None, SPAN), Span("game.py", 99)
    value = ir.Item(cells, b, ir.I16) if can_fail else make.add(b, c)
    [reader] = swept(ir.Assign(A, value, span=elsewhere), ir.Return((a,), span=SPAN))
    assert reader.span == (elsewhere if can_fail else SPAN)


def test_a_copy_goes_though_its_source_is_read_on_the_way():
    body = swept(assign(A, make.add(b, c)), show(a, a), assign(B, a), show(b, b))
    assert [it.variable for it in body if type(it) is ir.Assign] == [B]


def test_a_copy_stays_if_its_target_is_read_beside_its_source():
    body = assign(A, make.add(b, c)), show(a, b), assign(B, a), show(b, b)
    assert swept(*body) == body


@pytest.mark.parametrize(("size", "calls"), [(2, 0), (1, 2)])
def test_parameters_and_results_do_not_count_against_inlining(size, calls):
    """The body has four nodes."""
    double = ir.Function("f", (A,), (ir.I16,), (ir.Return((make.add(a, a),), span=SPAN),), SPAN)
    twice = (ir.Call("f", (make.ONE,), (result,), span=SPAN) for result in (B, C))
    inlined = inline.inline(program(*twice, f=double), Tuning(inline_size=size))
    assert len(find(inlined, ir.Call)) == calls


@pytest.mark.parametrize(("depth", "calls"), [(40, 0), (41, 1)])
def test_inlining_nests_only_so_deep(depth, calls):
    call = ir.Call("f", (), (), span=SPAN)
    for _ in range(depth - 1):
        call = when(p, [call])
    callee = ir.Function("f", (), (), (when(q, [show(a)]),), SPAN)
    assert len(find(inline.inline(program(call, f=callee), Tuning()), ir.Call)) == calls


def test_an_order_holds_for_the_statements_after_a_guard():
    before = program(when(ir.Compare("<", a, b), [STOP]), show(c), show(make.subtract(a, b)))
    [difference] = find(orders.exploit(before, EffectTable(before)), "-")
    assert difference.type.low == 0
