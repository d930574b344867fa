"""An object outlives any number of collections, whichever kind of place alone refers to it."""

import pytest

CHURN = """
@dataclass
class Box:
    item: list[int]

latest = [0, 0]
shelf = [[0, 0]]
box = Box([0, 0])

def make(n: int) -> list[int]:
    made = [n, n + 1]
    shelf.append(made)
    shelf.pop()
    return made

def churn() -> None:
    n = 0
    while n < 200:
        n += make(n)[1] - n
"""
HOLDERS = {
    "a global": ("global latest; latest = make(777)", "latest"),
    "a caller's local": ("mine = make(777)", "mine"),
    "an item of a list": ("shelf[0] = make(777)", "shelf[0]"),
    "a field": ("box.item = make(777)", "box.item"),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_what_is_held_is_kept(lay_out, holder):
    keep, kept = HOLDERS[holder]
    layout = lay_out(f"{CHURN}\ndef main() -> None:\n    {keep}\n    churn()\n    print({kept})\n")
    assert layout.collects and layout.agrees_with_python()


def test_each_field_is_scanned_in_the_records_where_it_is_used(lay_out):
    source = """
@dataclass
class Pair:
    left: list[int]
    right: list[int]

def show(pair: Pair) -> None:
    print(pair.left, pair.right)

def main() -> None:
    first = Pair(make(777), [1, 2])
    second = Pair([3, 4], make(888))
    churn()
    show(first)
    show(second)
"""
    layout = lay_out(CHURN + source, whole_lists=False)
    assert layout.collects and layout.agrees_with_python()
