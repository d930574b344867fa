"""Lists with no bound that the compiler could know: alone, nested, in records and in recursion."""

from dataclasses import dataclass, field


@dataclass
class Table:
    keys: list[str] = field(default_factory=list)
    values: list[list[int]] = field(default_factory=list)

    def add(self, key: str, value: int) -> None:
        if key not in self.keys:
            self.keys.append(key)
            self.values.append([])
        self.values[self.keys.index(key)].append(value)

    def drop(self, key: str) -> None:
        place = self.keys.index(key)
        del self.keys[place]
        del self.values[place]


LENGTHS = Table(["NONE"], [[0, 70]])
history = [5, 6, 7]


def collatz(n: int) -> list[int]:
    steps = [n]
    while (n := steps[-1]) != 1:
        steps.append(3 * n + 1 if n % 2 else n // 2)
    return steps


def quicksort(xs: list[int]) -> list[int]:
    if len(xs) < 2:
        return xs
    lower = quicksort([x for x in xs[1:] if x < xs[0]])
    return lower + [xs[0]] + quicksort([x for x in xs[1:] if x >= xs[0]])


def ways(coins: list[int], amount: int) -> int:
    if amount == 0:
        return 1
    usable = [coin for coin in coins if coin <= amount]
    total = 0
    for place, coin in enumerate(usable):
        total += ways(usable[place:], amount - coin)
    return total


def depth(n: int) -> int:
    mine = [n, n + 1]
    return depth(n - 1) + mine[1] - mine[0] if n else 0


def main() -> None:
    steps = collatz(27)
    print(len(steps), max(steps), quicksort(steps[:24])[-3:])
    while len(history) != 100:
        history.append((history[-1] * 3 + history[-3]) % 101)
    del history[2:90]
    history.sort()
    print(history)
    print(ways(collatz(5), 9), depth(70))

    endings = Table()
    for step in steps[:40]:
        endings.add("END" + str(step % 5), step)
        LENGTHS.add("L" * len(str(step)), step % 7)
    endings.drop("END2")
    for table in endings, LENGTHS:
        for key, values in zip(table.keys, table.values):
            print(key, len(values), sum(values))

    pairs: list[tuple[str, int]] = []
    while sum(n for _, n in pairs) < 150:
        pairs.insert(len(pairs) // 2, ("P" + str(len(pairs)), len(pairs)))
    pairs.pop(0)
    pairs.reverse()
    print(pairs[0], pairs[-1], len(pairs))
    pairs.clear()
    print(pairs)
