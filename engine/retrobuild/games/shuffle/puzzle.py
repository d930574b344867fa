"""The rules: a square of pieces with one gap, a count of moves, and the best results.

The board lies in one list of cells, row after row, with empty cells all around it. A place is an
index into that list, so a step in any direction is an addition, and needs no check for the edge.
"""

from dataclasses import dataclass, field
from typing import Annotated, Final

from retrobuild import TARGET, Capacity, choice, i16, randint, u8

SMALLEST: Final = 3
LARGEST: Final = 10 if TARGET == "dos" else 5
SIZES: Final = LARGEST - SMALLEST + 1

ROW: Final = LARGEST + 1
CELLS: Final = ROW * (LARGEST + 2)
NO_PIECE: Final = 0

NEVER_SOLVED: Final = 0
MOST_MOVES: Final = 32767

Place = u8
Places = Annotated[list[Place], Capacity(LARGEST * LARGEST)]


def row_of(place: Place) -> int:
    return place // ROW - 1


def column_of(place: Place) -> int:
    return place % ROW


def weight(piece: u8) -> int:
    """Piece 1 is the heaviest."""
    return LARGEST * LARGEST - piece


@dataclass
class Puzzle:
    size: u8 = SMALLEST
    cells: list[u8] = field(default_factory=lambda: [NO_PIECE] * CELLS)
    homes: Places = field(default_factory=list)
    """The board's places in reading order: where pieces 1, 2, 3... belong, and last the gap."""
    gap: Place = ROW
    disorder: int = 0
    """The sum of each piece's weight times how far it is beyond its home.

    Such a sum is least just when the heaviest come first, so it is 0 just when the board is solved.
    A calculator can keep it up to date far sooner than it can look at every cell.
    """
    moves: int = 0
    results: list[i16] = field(default_factory=lambda: [NEVER_SOLVED] * SIZES)

    @property
    def is_solved(self) -> bool:
        return self.disorder == 0

    @property
    def result(self) -> int:
        """The moves, as far as a result can hold them."""
        return min(self.moves, MOST_MOVES)

    def best(self, size: u8) -> int:
        return self.results[size - SMALLEST]

    def set_up(self, size: u8) -> None:
        """Lay out a solved board."""
        self.size = size
        self.homes.clear()
        for place in range(CELLS):
            self.cells[place] = NO_PIECE
        for start in range(ROW, ROW * (size + 1), ROW):
            for place in range(start, start + size):
                self.homes.append(place)
                self.cells[place] = len(self.homes)
        self.gap = self.homes[-1]
        self.cells[self.gap] = NO_PIECE
        self.disorder = 0

    def arrange(self, size: u8, pieces: list[u8]) -> None:
        """Lay out these pieces, in reading order."""
        self.set_up(size)
        for place, piece in zip(self.homes, pieces):
            self.cells[place] = piece
            if piece == NO_PIECE:
                self.gap = place
            else:
                self.disorder += weight(piece) * (place - self.homes[piece - 1])

    def deal(self, size: u8) -> None:
        """Start afresh. Each solvable order with the gap at home is as likely as any other."""
        self.set_up(size)
        while self.is_solved:
            self.mix()
        self.moves = 0

    def mix(self) -> None:
        """With the gap at home, moves can undo just the orders made by an even number of swaps."""
        is_odd = False
        for last in range(1, len(self.homes) - 1):
            other = randint(0, last)
            if other != last:
                self.swap(self.homes[last], self.homes[other])
                is_odd = not is_odd
        if is_odd:
            self.swap(ROW, ROW + 1)

    def swap(self, place: Place, other: Place) -> None:
        one, another = self.cells[place], self.cells[other]
        self.cells[place], self.cells[other] = another, one
        self.disorder += (weight(one) - weight(another)) * (other - place)

    def has_piece(self, place: Place) -> bool:
        return self.cells[place] != NO_PIECE

    def movable(self) -> list[Place]:
        """The places of the pieces that touch the gap."""
        return [self.gap + step for step in (-1, 1, -ROW, ROW) if self.has_piece(self.gap + step)]

    def random_move(self, unwanted: Place) -> Place:
        return choice([place for place in self.movable() if place != unwanted])

    def slide(self, place: Place) -> None:
        """Push a piece that touches the gap into it."""
        self.cells[self.gap] = piece = self.cells[place]
        self.disorder += weight(piece) * (self.gap - place)
        self.gap = place
        self.cells[self.gap] = NO_PIECE

    def play(self, place: Place) -> None:
        """A slide by the player, which is counted."""
        self.slide(place)
        self.moves += 1

    def finish(self) -> None:
        """The player has solved it."""
        best = self.best(self.size)
        if best == NEVER_SOLVED or self.moves < best:
            self.results[self.size - SMALLEST] = self.result
