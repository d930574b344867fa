"""The typed tree: what a program does, with every name resolved and every type known.

It still has Python's values (tuples, lists, objects, None) and knows nothing of how a machine
holds them. `check` makes it and `lower` reads it. Two rules keep both simple:

- Nothing is implicit. Conversions, run-time checks and calls of special methods are spelled out.
- An expression that has an effect stands only directly in a `Let` or a `Do`, so statements alone
  decide the order of events. Any other expression may be repeated or dropped.

A node is equal only to itself, so an analysis can key its findings by node.
"""

from retrobuild.compiler.tree.nodes import *  # noqa: F403
