"""Generated programs whose numbers and indices stray near the edges, and often over them."""

import random

_TYPES = ("int", "int", "i16", "u16", "u8")
_EDGES = (0, 1, 2, 3, 7, 100, 255, 256, 32767, 32768, 46341, 65535, 65536, 2**30, 2**31 - 1)
_OPERATORS = ("+", "+", "-", "-", "*", "*", "&", "|", "^")
_MASKS = ("& 255", "& 0xFFFF", "& 0x7FFFFFFF", "% 2**31", "% 16", "% 1000", "// 3", ">> 9", ">> 31")


class _Writer:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.names = ["a", "b", "c"]
        self.boldness = self.chance.choice((0.02, 0.1, 0.4))

    def constant(self):
        chance = self.chance
        number = chance.choice(_EDGES if chance.random() < self.boldness else _EDGES[:5])
        return f"(-{number} - 1)" if chance.random() < self.boldness / 2 else str(number)

    def index(self):
        name, offset = self.chance.choice(self.names), self.chance.randrange(-2, 3)
        safe = f"{name} % 4", f"{name} & 3", "-1"
        bold = f"{self.names[-1]} + {offset}", f"{offset} - {self.names[-1]}", name, self.number(1)
        return self.chance.choice(bold if self.chance.random() < 2 * self.boldness else safe)

    def number(self, depth=3):
        pick, inner = self.chance.choice, lambda: self.number(depth - 1)
        leaves = self.constant, lambda: pick(self.names), lambda: pick([*self.names, "g"])
        if depth <= 0 or self.chance.random() < 0.2:
            return pick(leaves)()
        forms = (
            *[lambda: f"({inner()} {pick(_OPERATORS)} {pick(self.names)})"] * 3,
            *[lambda: f"({pick(self.names)} {pick(_OPERATORS)} {inner()})"] * 3,
            *[lambda: f"({inner()} {pick(_MASKS)})"] * 2,
            lambda: f"({inner()} // ({pick(self.names)} | 1))",
            lambda: f"({inner()} << ({pick(self.names)} & {pick((3, 15, 63))}))",
            lambda: f"{pick(('-', 'abs', '~'))}({pick(self.names)} + {inner()})",
            lambda: f"{pick(('min', 'max'))}({inner()}, {inner()})",
            lambda: f"({inner()} if {self.condition(depth - 1)} else {inner()})",
            lambda: f"{pick(('xs', 'ys'))}[{self.index()}]",
            lambda: f"sum(n * {pick(self.names)} for n in {pick(('xs', 'ys'))})",
            lambda: f"{pick(('one', 'two'))}({pick(self.names)} + {inner()})",
        )
        return pick(forms)()

    def condition(self, depth=2):
        symbol = self.chance.choice(("<", "<=", ">", "==", "!="))
        return f"{self.chance.choice(self.names)} + {self.number(depth)} {symbol} {self.number(1)}"

    def statement(self, depth):
        pick, kind = self.chance.choice, self.chance.randrange(9 if depth else 6)
        if kind < 2:
            sign = pick(("", "+", "-", "*"))
            value = f"{pick('abc')} + {self.number()} {pick((*_MASKS, ''))}"
            return [f"{pick('abcg')} {sign}= {value}"]
        if kind < 4:
            return [f"{pick(('xs', 'ys'))}[{self.index()}] {pick(('', '+'))}= a ^ {self.number(2)}"]
        if kind < 6:
            return [pick((f"print({self.number()})", "print(a, b, c, g)", "ys.append(c & 127)"))]
        if kind == 6:
            return [f"if {self.condition()}:", *self.body(depth - 1, 2)]
        ends = "3", "len(xs)", "len(ys) - 1", "1, len(ys) + 1", "3, -1, -1", "a & 3, b & 7"
        self.names.append(counter := f"i{depth}")
        lines = [f"for {counter} in range({pick(ends)}):", *self.body(depth - 1, pick((1, 1, 2)))]
        self.names.pop()
        return lines

    def body(self, depth, count):
        return [f"    {line}" for _ in range(count) for line in self.statement(depth)]

    def program(self):
        kinds = [self.chance.choice(_TYPES[: self.chance.choice((1, 5))]) for _ in range(7)]
        starts = [self.chance.randrange(6) for _ in range(3)]
        return [
            "from retrobuild import i16, randint, u8, u16",
            f"g: {kinds[0]} = 1",
            f"xs: list[{kinds[1]}] = [1, 2, 3, 4]",
            "ys = [5, 0, 7, 1, 2]",
            f"def one(n: {kinds[2]}) -> int:",
            "    return n * n - g",
            f"def two(n: int) -> {kinds[3]}:",
            "    return n + xs[n & 3]",
            "def main() -> None:",
            "    global g",
            *(
                f"    {name}: {kind} = randint({start}, {start})"
                + self.chance.choice(("", " + len(input())", " + int(input())"))
                for name, kind, start in zip("abc", kinds[4:], starts)
            ),
            *self.body(2, self.chance.randrange(3, 9)),
            "    print(a, b, c, g, sum(n & 255 for n in xs + ys))",
        ]


def program(seed):
    """Its `input` is always "1", which the compiler cannot know."""
    lines = _Writer(seed).program()
    stand_in = "def input() -> str:\n    return str(randint(0, 99999) // 100000 + 1)\n"
    return "\n".join([lines[0], stand_in, *lines[1:], ""])
