"""What is true of a program's objects, on any machine. Nothing here changes the program.

`pointers` finds what each reference may point to, `lifetimes` which objects may be live together,
`ownership` which have only one reference, `frames` which die with their call, and `roots` where a
collector must look. `counts` bounds how often a statement runs, and `growth`, with `idioms`, how
long a list can get.
"""
