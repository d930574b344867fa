from typing import get_args

from retrobuild.compiler.lower.functions import OPERATIONS
from retrobuild.compiler.tree.operators import Operator


def test_every_operator_has_a_lowering():
    operators = {name for group in get_args(Operator) for name in get_args(group)}
    # These two must not evaluate their operands in advance, so the walk itself has them.
    assert operators - OPERATIONS.keys() == {"and", "or"}
    assert OPERATIONS.keys() <= operators
