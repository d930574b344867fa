"""Integers, strings and control flow at the calculator's awkward edges, against CPython."""

import pytest

from retrobuild_targets.builds import Builds
from retrobuild_targets.ti83.emulator import Memory
from retrobuild_targets.ti83.machine import Calculator
from retrobuild_targets.ti83.models import TI83, TI83P
from retrobuild_targets.ti83.tokens import detokenize
from support.calculator import build_game, play
from support.games import write_game
from support.targets import on_calculator, on_cpython

EDGES = """
from retrobuild import i32
VALUES: list[i32] = [0, 1, -1, 3, -7, 255, 32767, -32768, 999999999, 2147483646, -2147483647]
"""

both_ways = pytest.mark.parametrize("optimise", [True, False], ids=["optimised", "O0"])


def agrees(folder, body, before="", optimise=True, model=TI83P):
    path = write_game(folder, body, before)
    expected = [line.upper() if model is TI83 else line for line in on_cpython(path)]
    assert expected
    assert on_calculator(path, optimise, model) == expected


@pytest.mark.parametrize(
    "values",
    [
        "a // b if b else 0, a % b if b else 0, int(b != 0 and a % b == 0)",
        "a & b, a | b, a ^ b",
        "int(a < b), int(a == b - 1), int(a + 1 > b)",
        "a >> (b & 255), a & (1 << (b & 15)), a & ~(1 << (b & 15))",
    ],
)
def test_two_32_bit_operands(tmp_path, values):
    agrees(tmp_path, f"for a in VALUES:\n for b in VALUES:\n  print({values})", EDGES)


@pytest.mark.parametrize("constant", [1, 2, 3, 7, 10, 12, 100, 255, 0xF0, 1024, 65536, -2, -256])
def test_a_constant_operand(tmp_path, constant):
    values = "a // K, a % K, abs(a) % K, (abs(a) // 2 + 1) % K, a & K, a | K, a ^ K"
    agrees(tmp_path, f"for a in VALUES:\n print({values}, len(str(a)))", f"{EDGES}K = {constant}")


@both_ways
def test_more_live_numbers_and_strings_than_the_calculator_has_names_for(tmp_path, optimise):
    names = [f"v{number}" for number in range(40)]
    lines = [f"{name} = step({number})" for number, name in enumerate(names)]
    lines += [f"s{name} = 'XY'[: step({name}) % 3]" for name in names[:14]]
    lines += [f"print({name}, '<' + s{name} + '>')" for name in names[:14]]
    lines += [f"print({' + '.join(names)})"]
    step = "calls = 0\ndef step(n: int) -> int:\n global calls\n calls += 1\n return n + calls"
    agrees(tmp_path, "\n".join(lines), step, optimise)


def test_calls_deeper_than_there_are_letters(tmp_path):
    functions = ["def f0(n: int) -> None:\n print(n)"]
    for depth in range(1, 32):
        inner = f"f{depth - 1}(n + i)"
        loop = (
            f" for i in range(n % 2, 2 - n // 99):\n  if i:\n   {inner}\n  elif n < 2:\n   {inner}"
        )
        functions.append(f"def f{depth}(n: int) -> None:\n{loop}\n print(n)")
    agrees(tmp_path, "f31(1)\nf31(2)", "\n".join(functions), optimise=False)


@both_ways
def test_recursion_keeps_its_strings_and_loops(tmp_path, optimise):
    spell = """
    def spell(prefix: str, left: int) -> None:
        if not left:
            print(prefix)
        for letter in "AB"[:left]:
            spell(prefix + letter, left - 1)
            print("<" + prefix + letter)
    """
    agrees(tmp_path, "spell('', 3)", spell, optimise)


def test_a_loop_with_a_variable_step(tmp_path):
    body = """
    for step in range(1, 9):
        start = 3 * step - 5
        for value in range(start, 15, step):
            if value == 12:
                break
            print(value)
    """
    agrees(tmp_path, body)


def test_an_empty_list_is_not_copied_ahead_of_its_guard(tmp_path):
    body = """
    items: list[int] = []
    for n in range(3):
        if len(items) == 0:
            copy = [n, n, 7]
        else:
            copy = items[:]
        items.append(n)
        print(copy)
    """
    agrees(tmp_path, body)


def test_a_string_is_not_read_ahead_of_the_flag_that_says_it_is_set(tmp_path):
    body = """
    for n in range(3):
        if n < 2:
            if n == 0:
                continue
            word = "AB"[n:]
        else:
            word = "ABCD"[n:]
        if len(word) > 1:
            print(word)
    """
    assert play(build_game(tmp_path, body), memory=Memory()).printed == ["CD"]


def test_leaving_loops_leaks_no_memory(tmp_path):
    search = """
    def search(wanted: int) -> int:
        for row in range(3):
            column = 0
            while True:
                if 3 * row + column == wanted:
                    return row
                column += 1
                if column == 3:
                    break
        return -1
    """
    built = build_game(tmp_path, "while True:\n print(search(wait_key() % 10))", search)
    in_use = []
    result = play(built, "7 8 9 " * 30, on_key=lambda read: in_use.append(read.ram))
    assert result.printed[:90] == ["0", "1", "1"] * 30
    assert in_use[3:6] == in_use[87:90]


def test_a_plain_ti83_computes_with_lowercase_and_shows_capitals(tmp_path):
    body = """
    for code in range(ord("a"), ord("z") + 1):
        word = chr(code) + "Q"
        print(word, ord(word[0]), word == "QQ", word.upper() == word, "xyzq".find(word[0]))
    """
    agrees(tmp_path, body, model=TI83)


@pytest.mark.parametrize("shown", ["word", "word == 'ab'", "chr(len(word) + 95) == 'A'"])
def test_the_plain_build_is_right_when_made_after_the_plus_one(tmp_path, shown):
    path = write_game(
        tmp_path, f"for word in WORDS:\n print({shown})", "WORDS = ['ab', 'AB', 'Abc']"
    )
    builds = Builds(path, None)
    builds.build(Calculator(TI83P))
    plain = builds.build(Calculator(TI83))
    assert play(plain).printed == [line.upper() for line in on_cpython(path)]


def test_text_never_becomes_a_keyword(tmp_path):
    agrees(
        tmp_path, "for word in WORDS:\n print(word, len(word))", 'WORDS = "sin(", "L1", "->A:End"'
    )


def test_whole_lists_need_no_loop(tmp_path):
    body = """
    dice = [randint(1, 6), randint(1, 6), randint(1, 6)]
    both = dice + [face + 1 for face in dice]
    print(both.count(3) + sum(both[1:]) + max(dice))
    """
    assert "For(" not in detokenize(build_game(tmp_path, body).data)


def test_a_variable_step_is_left_to_for(tmp_path):
    path = write_game(tmp_path, "for n in range(2, 9):\n for k in range(n * n, 70, n):\n  print(k)")
    assert "int(" not in detokenize(Builds(path, None).build(Calculator(TI83P)).data)
    assert on_calculator(path) == on_cpython(path)


def test_a_long_run_of_early_exits(tmp_path):
    exits = "".join(
        f"        if n + i == {3 * k}:\n            {('break', 'continue', 'return last')[k % 3]}\n"
        + f"        last = last % 50 + {k}\n" * (k % 16 == 0)
        for k in range(140)
    )
    search = f"def search(n: int) -> int:\n    last = 0\n    for i in range(3):\n{exits}"
    body = "for n in range(0, 440, 23):\n    print(search(n))"
    agrees(tmp_path, body, search + "    return last + 1000\n")


def test_a_long_run_of_steps_does_not_become_one_line(tmp_path):
    steps = "".join(f"    n = (n * 3 + {k}) % 1000\n" for k in range(120))
    path = write_game(tmp_path, f"for first in range(2):\n    n = first\n{steps}    print(n)")
    lines = detokenize(Builds(path, None).build(Calculator(TI83P)).data).splitlines()
    assert max(line.count("fPart(") for line in lines) in range(1, 100)
    assert on_calculator(path) == on_cpython(path)
