"""What each operation on floats costs under DOS, on average, with its call.

python bench/floats.py
"""

import random
import tempfile
from pathlib import Path

from tables import heading, row

from support.clocks_8088 import measure_loaded
from support.dos_floats import Evaluation, any_case, driver, everyday, on_cpython

CLOCKS_IN_A_MS = 4773
ARITHMETIC = ["x + y", "x - y", "x * y", "x / y"]
OTHERS = [
    *("x % y", "math.sqrt(x)", "round(x, 2)", "float(text)", 'f"{x:.2f}"', 'f"{x}"'),
    *("x ** 3", "x ** y", "math.exp(y)", "math.log(x)", "math.sin(x)", "math.atan(x)"),
]


def everyday_case(chance):
    x = everyday(chance)
    return x, everyday(chance), 0, f"{x:.2f}"


def cost(folder, expression, cases):
    executable = driver(folder, [expression])
    measured = measure_loaded(Evaluation(executable, 0, cases), executable.code_bytes)
    return measured.instructions / len(cases), measured.clocks / len(cases), executable.code_bytes


def net_cost(folder, expression, make_case, count):
    """Less that of a program which only reads the same arguments, and gives an answer."""
    chance = random.Random(1)
    cases, _ = on_cpython(expression, [make_case(chance) for _ in range(count)])
    idle = 'f"1234.56"' if expression.startswith('f"') else "x"
    if "text" in expression:
        idle = "x if len(text) else y"
    return [a - b for a, b in zip(cost(folder, expression, cases), cost(folder, idle, cases))]


def main():
    heading("Operation", "Instructions", "On hard cases", "ms at 4.77 MHz", "Bytes")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for expression in ARITHMETIC + OTHERS:
            count = 2000 if expression in ARITHMETIC else 100
            instructions, clocks, size = net_cost(folder, expression, everyday_case, count)
            hard = round(net_cost(folder, expression, any_case, count)[0]) if count > 100 else ""
            row(f"`{expression}`", round(instructions), hard, clocks / CLOCKS_IN_A_MS, size)


if __name__ == "__main__":
    main()
