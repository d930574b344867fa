"""Where each object will live, and how much room it gets on this machine.

`capacities` bounds the lists. `planning` gives each region one of the `pools`, which grows where
no useful bound is known, and `layout` makes the list variables.
"""
