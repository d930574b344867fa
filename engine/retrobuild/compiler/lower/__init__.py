"""Turns the typed tree into object-stage IR. It refuses nothing, and infers nothing.

This is where it is decided how Python's values are held: `layout` flattens them, `lists` makes
columns, and `iteration` and `reductions` turn iterators into loops and whole-list operations.
`functions` walks the tree, and finds each operation in one of those modules' `OPERATIONS`.
"""

from retrobuild.compiler import ir, tree
from retrobuild.compiler.lower.functions import lower_function
from retrobuild.compiler.lower.storage import Storage


def lower(program: tree.Program) -> ir.Program:
    storage = Storage()
    functions = {name: lower_function(each, storage) for name, each in program.functions.items()}
    return ir.Program(
        program.name, functions, program.entry, program.finish, program.limits, program.script
    )
