"""The call graph, effects, safety and the validator, on IR built by hand."""

import pytest

from retrobuild.compiler import ir
from retrobuild.compiler.analysis import calls, safety
from retrobuild.compiler.analysis.effects import EffectTable
from retrobuild.compiler.ir import make
from retrobuild.compiler.ir.validate import InvalidProgram, validate
from support.random_ir import SPAN

SCORE = ir.Variable("score", ir.I16, 0)
INDEX = ir.Variable("index", ir.Int(-1, 3))
CELLS = ir.ListVariable("cells", ir.U8, 4, True, (1, 2, 3, 4), SPAN)


def call(name):
    return ir.Call(name, (), (), span=SPAN)


def program(**bodies):
    functions = {
        name: ir.Function(name, (), (), tuple(body), SPAN)
        for name, body in ({"finish": []} | bodies).items()
    }
    return ir.Program("TEST", functions, "main", "finish")


def test_groups_come_callees_first():
    tangled = program(
        main=[call("even")],
        even=[call("odd")],
        odd=[call("even"), call("leaf")],
        leaf=[],
        idle=[call("idle")],
    )
    order = [set(group) for group in calls.groups(tangled)]
    assert order.index({"leaf"}) < order.index({"even", "odd"}) < order.index({"main"})
    assert calls.recursive(tangled) == {"even", "odd", "idle"}
    assert "idle" not in calls.reachable(tangled)


def test_a_long_chain_of_calls_needs_no_deep_stack():
    chain = {f"f{n}": [call(f"f{n + 1}")] for n in range(3000)}
    assert calls.groups(program(main=[call("f0")], f3000=[], **chain)).count(("f3000",)) == 1


def test_effects_pass_through_calls_and_leave_locals_behind():
    store = ir.SetItem(CELLS, make.read(INDEX), make.read(SCORE), span=SPAN)
    leaf = [ir.Assign(INDEX, make.ZERO, span=SPAN), store]
    table = EffectTable(program(main=[call("middle")], middle=[call("leaf")], leaf=leaf))
    done = table.of(call("middle"))
    assert (done.reads, done.writes, done.resizes) == ({SCORE}, {CELLS}, set())


def test_any_intrinsic_may_change_an_exposed_list():
    expose = ir.Intrinsic("remember", (CELLS,), (), "writes", span=SPAN)
    other = ir.Intrinsic("tick", (), (), span=SPAN)
    assert EffectTable(program(main=[expose, other])).of(other).writes == {CELLS}
    assert not EffectTable(program(main=[other])).of(other).writes


def test_an_index_that_owes_its_safety_to_a_guard_cannot_be_moved():
    guarded = ir.Item(CELLS, ir.Read(INDEX, ir.Int(0, 3)), ir.U8)
    assert not safety.can_fail(guarded)
    assert safety.unguarded(guarded) is None


def test_unguarded_types_hold_anywhere():
    doubled = ir.Binary("*", ir.Read(INDEX, ir.Int(1, 3)), ir.Constant(2), ir.Int(2, 6))
    assert safety.unguarded(doubled).type == ir.Int(-2, 6)


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        (ir.Leave(ir.Label("away"), span=SPAN), "away is left from outside"),
        (call("missing"), "a call of missing"),
        (ir.Append(CELLS, make.ONE, span=SPAN), "fixed list cells is resized"),
        (ir.If(make.read(SCORE), (), span=SPAN), "not a boolean"),
        (ir.Assign(SCORE, ir.TextConstant("A", SPAN), span=SPAN), "wrong number or kind"),
        (ir.Return((make.ONE,), span=SPAN), "returned values"),
        (ir.Reserve(make.ONE, 1, span=SPAN), "not laid out"),
    ],
)
def test_the_validator_names_the_fault(statement, fault):
    with pytest.raises(InvalidProgram, match=fault):
        validate(program(main=[statement]))


POINTER = ir.Variable("pointer", ir.REFERENCE)
ONLY_IN = {
    "object": [
        ir.New(POINTER, ir.Site("made", SPAN, (ir.U8,)), (), span=SPAN),
        ir.Sort(ir.Column(make.read(POINTER), 0), span=SPAN),
        ir.Intrinsic("fetch", (), (POINTER,), span=SPAN),
        ir.For(INDEX, make.ZERO, make.ONE, 1, (), follows_length=True, span=SPAN),
    ],
    "flat": [
        ir.Sort(CELLS, span=SPAN),
        ir.Assign(SCORE, ir.Item(CELLS, make.ZERO, ir.U8), span=SPAN),
        ir.Intrinsic("show", (CELLS,), (), span=SPAN),
        ir.Intrinsic("show", (ir.Window(CELLS, make.ZERO, make.ONE),), (), span=SPAN),
    ],
}


@pytest.mark.parametrize(("stage", "other"), [("object", "flat"), ("flat", "object")])
def test_the_validator_tells_the_stages_apart(stage, other):
    for statement in ONLY_IN[stage]:
        validate(program(main=[statement]), stage)
        with pytest.raises(InvalidProgram, match="laid out|follows a length"):
            validate(program(main=[statement]), other)


def test_the_variable_of_a_series_exists_only_inside_it():
    series = ir.Series(INDEX, make.ZERO, make.ONE, make.read(INDEX))
    both = [ir.Fill(CELLS, series, span=SPAN), ir.Assign(SCORE, make.read(INDEX), span=SPAN)]
    for body in both, both[::-1]:
        with pytest.raises(InvalidProgram, match="index is .* outside"):
            validate(program(main=body))


def test_a_statement_that_may_fail_reads_what_finish_does():
    report = ir.Intrinsic("show", (make.read(SCORE), CELLS), (), span=SPAN)
    stop = ir.Fail("STOPPED", span=SPAN)
    guarded = ir.If(make.TRUE, (call("check"),), span=SPAN)
    table = EffectTable(program(main=[guarded], check=[stop], idle=[], finish=[report]))
    assert table.of(stop).reads == table.of(guarded).reads == {SCORE, CELLS}
    assert not table.of(call("idle")).reads
