"""Moves a value into a statement soon after, where that is the only one to read it."""

from retrobuild_targets.ti83.codegen import algebra, tree
from retrobuild_targets.ti83.codegen.interference import sequences
from retrobuild_targets.ti83.codegen.liveness import Liveness
from retrobuild_targets.ti83.codegen.tree import Body, Expression, Statement, Variable

_REACH = 4
_LARGEST_MOVED = 64  # nodes; or a long run of `n = f(n)` would nest without limit


def forward(program: tree.Program) -> tree.Program:
    liveness = Liveness.of(program)
    return tree.map_routines(program, lambda body: _body(body, liveness))


def _body(body: Body, liveness: Liveness) -> Body:
    done: list[Statement] = []
    for old in body:
        later = _read_later(old, liveness)
        statement = tree.map_bodies(old, lambda inner: _body(inner, liveness))
        while moved := _move_any(done, statement, later):
            statement = moved
        done.append(statement)
    return tuple(done)


def _move_any(done: list[Statement], user: Statement, later: int) -> Statement | None:
    """Take one store out of the last few statements, and put its value in the user."""
    read = changed = 0
    for back, store in enumerate(reversed(done[-_REACH:]), 1):
        if not isinstance(store, tree.Store):
            return None
        stored = tree.read_by(tree.outputs(store))
        is_free = algebra.is_total(store.value) and not store.value.reads & changed
        can_pass = back == 1 or is_free and not stored & (read | changed)
        if can_pass and (moved := _move(store, user, later)):
            del done[-back]
            return moved
        read |= tree.read_by(tree.inputs(store))
        changed |= stored
    return None


def _read_later(statement: Statement, liveness: Liveness) -> int:
    """The variables whose present values outlive the statement's own expressions."""
    match statement:
        case tree.Store(Variable() as target):
            return liveness.after[statement] & ~target.reads
        case tree.Store() | tree.Evaluate() | tree.Command():
            return liveness.after[statement] | tree.read_by(tree.outputs(statement))
        case tree.If(_, then, otherwise):
            first, second = (
                liveness.before[side[0]] if side else liveness.after[statement]
                for side in (then, otherwise)
            )
            return first | second
        case tree.For(counter):
            return liveness.looping[statement] & ~counter.reads
    return -1


def _move(store: Statement, user: Statement, later: int) -> Statement | None:
    if not (isinstance(store, tree.Store) and isinstance(variable := store.target, Variable)):
        return None
    value, inputs = store.value, tree.inputs(user)
    if variable.reads & later or not variable.reads & tree.read_by(inputs):
        return None
    if _fits(variable, value, user):
        return tree.map_inputs(user, lambda old: _replaced(old, variable, value, user))
    return None


def _replaced(
    old: Expression, variable: Variable, value: Expression, user: Statement
) -> Expression:
    new = algebra.replace_variable(old, variable, value)
    return algebra.truth(new) if isinstance(user, tree.If) else new


def _fits(variable: Variable, value: Expression, user: Statement) -> bool:
    inputs = tree.inputs(user)
    parts = [part for each in inputs for part in tree.parts(each)]
    if sum(part is variable for part in parts) != 1 or value.reads & tree.ANS_BIT:
        return False
    if sum(1 for _ in tree.parts(value)) > _LARGEST_MOVED:
        return False
    if not value.is_pure and not all(each.is_pure for each in inputs):
        return False
    if any(each.reads & variable.reads for each in sequences(user)):
        return isinstance(value, tree.Number | tree.Real | Variable)
    if variable.kind == "string":
        is_prompt = isinstance(user, tree.Command) and user.name == "Input "
        return value != algebra.EMPTY and not is_prompt
    # Only a list's name can be indexed.
    is_indexed = any(
        isinstance(p, tree.Operation) and p.symbol == "item" and p.operands[0] is variable
        for p in parts
    )
    return not is_indexed
