from retrobuild.compiler import ir
from retrobuild.compiler.analysis.liveness import Liveness
from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.ir import make

SPAN = Span("game.py", 1)
A, B, C = (ir.Variable(name, ir.I16) for name in "abc")


def copy(target, source):
    return ir.Assign(target, make.read(source), span=SPAN)


def liveness(*body):
    return Liveness(ir.Function("f", (), (ir.I16,), body, SPAN))


def test_a_value_lives_round_a_loop():
    first, second = copy(A, B), copy(B, C)
    live = liveness(ir.While(make.read(A), (first, second), span=SPAN))
    assert live.at_entry == {A, B, C}
    assert live.after(first) == {A, C}
    assert live.after(second) == {A, B, C}


def test_an_endless_loop_is_left_only_by_its_jumps():
    label, last = ir.Label("done"), copy(B, C)
    body = (copy(A, B), ir.If(make.read(C), (ir.Leave(label, span=SPAN),), span=SPAN), last)
    loop = ir.Block(label, (ir.While(make.TRUE, body, span=SPAN),), span=SPAN)
    live = liveness(loop, ir.Return((make.read(A),), span=SPAN))
    assert live.after(last) == {B, C}


def test_a_call_need_not_keep_its_results_but_must_keep_a_counter():
    call = ir.Call("g", (), (A,), span=SPAN)
    live = liveness(ir.For(C, make.ZERO, make.read(B), 1, (call, copy(A, A)), span=SPAN))
    assert live.across(call) == {C}
    assert live.at_entry == {B}
