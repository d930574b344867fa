"""Rows of single characters, which the calculator joins, copies and searches a run at a time."""

MAP = ["X..*", ".XX.", "*..X"]


def fresh(width, height):
    return [["."] * width for _ in range(height)]


def show(grid, left, right):
    for row in grid:
        print("(" + "".join(row[left:right]) + ")", "*" in row)


def main():
    grid = [list(row) for row in MAP]
    for left in range(0, 6, 2):
        show(grid, left, left + 3)
    wide = fresh(60, 3)
    for turn in range(3):
        for x in range(turn, 7 - 3 * turn):
            wide[turn][x] = "*"
        wide = [row for row in wide if "*" in row] + fresh(60, 1)
    show(wide, 0, 8)
    pairs = []
    while len(pairs) < len(wide[0][:5]):
        pairs.append("AB" if len(pairs) % 2 else "CD")
    pairs.insert(1, "EF")
    del pairs[3]
    print("".join(pairs), len(pairs), pairs[-1])
    trail = []
    while "".join(trail).count("X") < 3:
        trail.extend(MAP[len(trail) % 3])
    print("".join(trail[2:]))
