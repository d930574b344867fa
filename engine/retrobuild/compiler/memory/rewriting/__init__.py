"""The changes to the program.

Before there is a plan, `preparation`, `moves`, `copy_in` and `loops` change the object stage so as
to allow a better one, and `texts` checks declared capacities. Afterwards `flattening` makes the
flat stage, with `reading` for expressions and `writing` for changes to lists. `allocation` finds
room, with the functions that `collector`, `heap` and `elastic` generate, and `rooting` shows the
first two what is live.
"""
