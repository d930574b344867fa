"""The intermediate representation: a typed, immutable tree.

Four rules keep every later stage simple:

- Integers are exact. A node's type is the interval that its value is promised to lie in; a
  program that breaks the promise is in error, which the host target reports. A back end picks
  machine widths from the intervals, so there are no conversion nodes. A checked build keeps its
  promises with `Checked`. A type goes beyond 32 bits only there, or under a mask.
- A float is one of the machine's own numbers, or else several integers that hold its bits. Either
  way only intrinsics compute with it, so no pass can change how it is rounded.
- Expressions have no effects. They may be reordered or repeated, but one that can fail (a
  division, an index, a check) must not be lifted out of the `If`, `Logic` or `Choose` that
  guards it.
- Control flow is nested. `Leave` is the only jump, and it only goes outwards.

The tree has two stages. The front end produces the *object stage*, where lists and records are
reached through references. `memory` lays them out and removes the nodes marked "object stage",
so the optimiser and the back ends see only variables and lists with fixed names.
"""

from retrobuild.compiler.ir.expressions import *  # noqa: F403
from retrobuild.compiler.ir.program import *  # noqa: F403
from retrobuild.compiler.ir.statements import *  # noqa: F403
from retrobuild.compiler.ir.storage import *  # noqa: F403
from retrobuild.compiler.ir.types import *  # noqa: F403
