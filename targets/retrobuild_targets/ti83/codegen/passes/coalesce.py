"""Makes one variable of two, where one is copied to the other and they never disagree."""

from retrobuild_targets.ti83.codegen import tree
from retrobuild_targets.ti83.codegen.graph import heat
from retrobuild_targets.ti83.codegen.interference import interference, rename
from retrobuild_targets.ti83.codegen.tree import Variable


def coalesce(program: tree.Program) -> tree.Program:
    apart = interference(program)
    merged: dict[Variable, list[Variable]] = {}
    for statement, _ in sorted(heat(program), key=lambda each: -each[1]):
        match statement:
            case tree.Store(Variable() as target, Variable() as source) if source.index:
                one, other = (merged.get(each, [each]) for each in (target, source))
                clash = any(apart[each.index] & tree.read_by(other) for each in one)
                if one is not other and not clash and not (target.pinned or source.pinned):
                    merged.update(dict.fromkeys(one + other, one + other))
    largest = {each: max(group, key=lambda one: one.items) for each, group in merged.items()}
    return rename(program, {old: new for old, new in largest.items() if old is not new})
