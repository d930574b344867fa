"""What one pass over the program learns for the next.

A place that the source gives no type, such as a variable or the items of a `[]`, has a type
variable, which lasts from pass to pass. Each store widens it to hold one more value. A pass that
relied on a variable which then changed is stale, and so the checker goes round again. Types only
widen, so that comes to an end; for an annotated program, usually after one pass.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from retrobuild.compiler.check.refusals import Refused, Unsettled
from retrobuild.compiler.tree.types import Type, TypeVariable, describe

_MOST_WIDENINGS = 12


class Inference:
    def __init__(self) -> None:
        self.is_stale = False
        self._variables: dict[Hashable, Inferred] = {}
        self._facts: set[Hashable] = set()
        self._has_new_facts = False

    def begin_pass(self) -> None:
        if self._has_new_facts:  # They change what code means, so its types are found afresh.
            self._variables.clear()
        self.is_stale = self._has_new_facts = False
        for variable in self._variables.values():
            variable.was_missed = False

    def variable(self, origin: Hashable) -> "Inferred":
        if origin not in self._variables:
            self._variables[origin] = Inferred(inference=self)
        return self._variables[origin]

    def knows(self, fact: Hashable) -> bool:
        """A fact is anything besides a type that a later line may show to be so."""
        return fact in self._facts

    def learn(self, fact: Hashable) -> None:
        if fact not in self._facts:
            self._facts.add(fact)
            self.is_stale = self._has_new_facts = True


@dataclass(eq=False)
class Inferred(TypeVariable):
    """Unlike one that an annotation has fixed, it can be widened."""

    inference: Inference = field(kw_only=True)
    was_missed: bool = False
    """This pass needed the type before there was one."""
    widenings: int = 0


def miss(variable: TypeVariable) -> None:
    if isinstance(variable, Inferred):
        variable.was_missed = True


def needed(variable: TypeVariable) -> Type:
    if variable.type is None:
        miss(variable)
        raise Unsettled(
            "the type of this list's items is not known here",
            "annotate it where it is made, as in `items: list[int] = []`",
        )
    return variable.type


def settle(variable: TypeVariable, type: Type) -> None:
    if isinstance(variable, Inferred):
        if variable.widenings == _MOST_WIDENINGS:
            raise Refused(
                f"this type grows without end: {describe(type)[:60]}...",
                "use a class, whose objects may refer to others of their kind",
            )
        variable.widenings += 1
        variable.inference.is_stale |= variable.was_missed or variable.type is not None
    variable.type = type
