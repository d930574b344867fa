"""Generated programs that print, ask and compare text play as in CPython, wrapped or not."""

import random

import pytest

from retrobuild_targets.common.keyscript import parse_script
from retrobuild_targets.machines import to_verify
from retrobuild_targets.verify import Verifier

PIECES = ["", " ", "  ", "\n", "\n\n", "\t", '"', "'", "a", "A", "$", "S", "π", "word ", "W" * 17]


class Writer:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.functions = []

    def constant(self):
        return repr("".join(self.chance.choices(PIECES, k=self.chance.choice([0, 1, 1, 2, 5]))))

    def text(self):
        one, other = self.constant(), self.constant()
        forms = [
            one,
            one,
            "text",
            "text[n % 3 :]",
            f"({one} if n % 2 else {other})",
            "TEXTS[n % 4]",
        ]
        return self.chance.choice([*forms, f"{one} + text", f"str(n - 5) + {one}"])

    def simple(self):
        text, other = self.text(), self.text()
        forms = [
            *[f"print({text})", f"print({text}, end={other})", f"print({text}, n, sep={other})"]
            * 2,
            *["print(n - 3)", "print(n, end='')", "print()", "n = (n * 7 + 1) % 23", "wait_key()"],
            f"text = ({text})[:9]",
            f"text = input({text})",
            f"n = ({text}).find({other}) + 1 + (text == {self.constant()})",
        ]
        return self.chance.choice(forms + [f"{name}()" for name in self.functions])

    def block(self, depth, exits):
        lines = []
        for _ in range(self.chance.randint(1, 4)):
            kind = self.chance.randrange(8 if depth else 5)
            if kind == 4:
                lines += [f"if n % 7 == {self.chance.randrange(7)}: {self.chance.choice(exits)}"]
            elif kind == 5:
                lines += ["for _ in range(n % 3):", *self.block(depth - 1, ["break", "continue"])]
            elif kind == 6:
                lines += ["if n % 2:", *self.block(depth - 1, exits)]
                lines += ["else:", *self.block(depth - 1, exits)]
            else:
                lines.append(self.simple())
        return [f" {line}" for line in lines]

    def program(self):
        texts = ", ".join(self.constant() for _ in range(4))
        lines = ["from retrobuild import wait_key", f"TEXTS = [{texts}]", "n = 1", "text = 'a'"]
        for name in "first", "second", "third":
            body = self.block(2, ["return"] * 5 + ["exit()"])
            lines += [f"def {name}() -> None:", " global n, text", *body]
            self.functions.append(name)
        return "\n".join([*lines, "for n in range(4):", " first()", " third()", " second()", ""])


@pytest.mark.parametrize("seed", range(4))
def test_a_generated_program(tmp_path, seed):
    path = tmp_path / "game.py"
    path.write_text(Writer(seed).program(), encoding="utf-8")
    verifier = Verifier(path, to_verify("ti83"), optimise=seed % 3 != 0, wrap=seed % 2 == 1)
    keys = '"A" "" "\\"S" "TWO WORDS" ' * 9 + "1 " * 60
    assert verifier.check([parse_script(keys)]) == [None]
