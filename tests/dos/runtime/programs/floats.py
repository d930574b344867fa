"""Floats in each kind of place, and in each spelling."""

SPELLINGS = (
    *(" 1_0.2_5e+0_1\n", "+.5", "-5.", "-0", "00.00E9", "iNfiniTy", "-inf", "+NaN", "1e-999999"),
    *("", " ", ".", "-", "e5", "1e", "1e+", "1_", "_1", "1__0", "1_.5", "1._5", "1e_5", "1 2"),
    *("--1", "infi", "nanx", "1.2.3", "0x10", "1\0", "\x1c1", "\xa02", "0." + "0" * 400 + "1e401"),
)
total = 0.1


def both_ways(a, b):
    global total
    total += a
    a, b = b, a
    return a - b, 3, b / a


def halves(x, depth):
    """`kept` must outlive the calls, and `x / 3` need not."""
    if depth == 0:
        return x
    kept = x * 1.1
    return halves(x / 3 + 1, depth - 1) * kept - halves(kept, depth - 1)


def last_large(numbers):
    """`found` is assigned in one pass, and must survive the later ones."""
    for number in numbers:
        if number * number + 0.5 > 4:
            found = number / 7
    return found


def main():
    low, high, history = 0.0, 1.5, [2.5]
    for step in range(4):
        low, high = high, low + high * 0.3
        first, count, second = both_ways(high, low if step % 2 else 2.0)
        history.append(first * count + second)
        print(low, high, total, halves(low, step))
    print(history, last_large([3.0, history[1], 0.25, 0.5]), sorted(history, key=lambda x: x**-2))
    for text in SPELLINGS:
        try:
            print(float(text))
        except ValueError:
            print("no")
