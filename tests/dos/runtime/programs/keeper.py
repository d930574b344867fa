"""Prints what it saved last time, and saves one number more."""

from retrobuild import load, load_list, save, save_list


def main() -> None:
    values = load_list("LIST")
    print(" ".join([str(value) for value in values[:5]]))
    values.append(-32768 + 1000 * len(values))
    save_list("LIST", values)
    print(load("RUNS", 100))
    save("RUNS", len(values))
