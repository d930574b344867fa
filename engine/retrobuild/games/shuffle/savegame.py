"""A puzzle as a list of numbers: a version, the size, the moves, the results and the pieces."""

from typing import Final

from retrobuild import u8

from .puzzle import MOST_MOVES, SIZES, SMALLEST, Puzzle

VERSION: Final = 1
JUNK: Final = 255
RESULTS_AT: Final = 3
PIECES_AT: Final = RESULTS_AT + SIZES


def packed(puzzle: Puzzle) -> list[int]:
    pieces = [puzzle.cells[place] for place in puzzle.homes]
    return [VERSION, puzzle.size, puzzle.result] + list(puzzle.results) + pieces


def unpack(saved: list[int], puzzle: Puzzle, largest: int) -> None:
    """A save whose board makes no sense is ignored."""
    if len(saved) < PIECES_AT or saved[0] != VERSION:
        return
    size = saved[1]
    pieces: list[u8] = [
        saved[at] if 0 <= saved[at] < JUNK else JUNK for at in range(PIECES_AT, len(saved))
    ]
    if not (SMALLEST <= size <= largest and sorted(pieces) == list(range(size * size))):
        return
    puzzle.arrange(size, pieces)
    for index in range(SIZES):
        puzzle.results[index] = min(max(saved[RESULTS_AT + index], 0), MOST_MOVES)
    puzzle.moves = max(saved[2], 0)
