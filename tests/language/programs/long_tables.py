"""Constant tables with more items than a calculator's list can hold."""

SQUARES = [n * n % 2003 - 1000 for n in range(1200)]
BITS = tuple(n % 3 % 2 for n in range(2000))
WORDS = ["W" * (n % 2) + chr(65 + n % 26) for n in range(1001)]


def main() -> None:
    for n in range(0, 1001, 200):
        print(SQUARES[n + 199], BITS[2 * n - 1], WORDS[n])
    print(len(SQUARES), max(SQUARES), sum(BITS), 24 in SQUARES)
