"""References that are None, or not yet set, beside ones that share their pools."""


class Room:
    def __init__(self, size):
        self.cells = [size] * size
        self.loot = None
        self.next = None


LOST = None
SHELVES = [None, [1, 2], None, [3]]


def total(items):
    return -1 if items is None else sum(items)


def find(wanted):
    for shelf in SHELVES:
        if shelf and wanted in shelf:
            return shelf
    return None


def main():
    global LOST
    first = room = Room(1)
    for size in range(2, 30):
        room.next = Room(size % 4)
        room.loot = find(size % 5)
        if size % 3:
            room = room.next
        LOST = None if size % 2 else [size, total(LOST)]
    sums = 0
    while first:
        sums += total(first.loot) + total(first.cells)
        first = first.next
    print(sums, total(LOST), total(None), total([4, 5]), find(3) is SHELVES[3])
