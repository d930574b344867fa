"""The event loop, and what each item of the options menu does."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Final

from retrobuild import load_list, save_failed, save_list
from retrobuild.pc import (
    Event,
    Input,
    Mode,
    can_show,
    list_files,
    set_mode,
    show_pointer,
    wait_frame,
)

from .. import savegame
from ..command_line import NO_SEED, CommandLine
from ..puzzle import LARGEST, NEVER_SOLVED, ROW, Place, Puzzle
from . import titles
from .board import Board
from .events import is_click, is_letter, next_event, stop_leaving
from .lbm import EXPLANATIONS, Problem, cure
from .menu import Answer, Menu, draw_notice
from .options import LONGEST_NAME, Options
from .picture import EMPTY, Picture
from .shapes import SCREEN

SLOT: Final = "puzzle"
SMALLEST: Final = 4
MIDDLE_Y: Final = 84
BOTTOM_Y: Final = 162
ARROWS: Final = {Input.LEFT: 1, Input.RIGHT: -1, Input.UP: ROW, Input.DOWN: -ROW}
"""For each, the step from the gap to the piece that it pushes."""


class Choice(IntEnum):
    """The options menu, from the top."""

    GOAL = 0
    PICTURE = auto()
    SIZE = auto()
    NUMBERS = auto()
    GRID = auto()
    MODE = auto()
    SHUFFLE = auto()
    NEW_GAME = auto()
    QUIT = auto()


def on_or_off(is_on: bool) -> str:
    return "On" if is_on else "Off"


def counted(moves: int) -> str:
    return "1 move" if moves == 1 else f"{moves} moves"


@dataclass
class App:
    puzzle: Puzzle
    picture: Picture
    options: Options
    board: Board
    menu: Menu
    is_running: bool = True
    is_saved: bool = True
    """Whether the latest try at saving worked."""

    # Starting and ending

    def start(self, command: CommandLine) -> None:
        self.options.restore()
        savegame.unpack(load_list(SLOT), self.puzzle, LARGEST)
        if not command.picture:
            titles.show()
        if self.puzzle.is_solved or command.picture or command.seed != NO_SEED:
            self.puzzle.deal(max(self.puzzle.size, SMALLEST))
        problem = self.open_picture(command.picture) if command.picture else Problem.NONE
        if problem or not command.picture:
            self.open_any_picture()
        if problem:
            self.explain(command.picture, problem)

    def open_any_picture(self) -> None:
        """The one last played, or else the first that can be shown."""
        if self.options.picture and not self.open_picture(self.options.picture):
            return
        for name in list_files("LBM", beside_program=True):
            if not self.open_picture(name):
                return
        self.open_picture(EMPTY)

    def save(self) -> None:
        save_list(SLOT, savegame.packed(self.puzzle))
        self.is_saved = not save_failed()
        if self.is_saved:
            self.options.store()
            self.is_saved = not save_failed()

    def save_and_tell(self) -> None:
        """During play, a disk that goes on failing is mentioned only once."""
        is_news = self.is_saved
        self.save()
        if is_news:
            self.offer_to_save_again("Play on")

    def offer_to_save_again(self, way_out: str) -> None:
        menu = self.menu
        while not self.is_saved:
            menu.items.clear()
            menu.add("Try again")
            menu.add(way_out)
            menu.open("THE GAME IS NOT SAVED", "Disk full or protected?", 0)
            tries_again = menu.insist() and menu.selected == 0
            self.board.show()
            if not tries_again:
                return
            self.save()

    # Playing

    def run(self) -> None:
        while self.is_running:
            if not self.board.looks_solved():
                self.handle(next_event())
            elif self.puzzle.moves:
                self.celebrate()
            else:
                self.deal(self.puzzle.size)
        self.save()
        stop_leaving()
        self.offer_to_save_again("Quit anyway")

    def handle(self, event: Event) -> None:
        if event.kind is Input.ESCAPE:
            self.is_running = False
        elif event.kind is Input.RIGHT_CLICK or is_letter(event, "M"):
            self.offer_options()
        elif is_letter(event, "G"):
            self.show_goal()
        elif self.puzzle.has_piece(place := self.place_pushed_by(event)):
            self.move(place)

    def place_pushed_by(self, event: Event) -> Place:
        if is_click(event):
            return self.board.movable_at(event.x, event.y)
        return self.puzzle.gap + ARROWS.get(event.kind, 0)

    def move(self, place: Place) -> None:
        gap = self.puzzle.gap
        self.puzzle.play(place)
        self.board.show_slide(gap, self.options.scrolls)

    def celebrate(self) -> None:
        moves, old_best = self.puzzle.moves, self.puzzle.best(self.puzzle.size)
        self.puzzle.set_up(self.puzzle.size)
        self.puzzle.finish()
        self.save_and_tell()
        if not self.picture.is_empty:
            self.board.melt_together()
        is_record = old_best == NEVER_SOLVED or moves < old_best
        verdict = "A new best!" if is_record else f"Your best is {old_best}."
        draw_notice(BOTTOM_Y, f"Solved in {counted(moves)}", verdict, "", self.picture.inks)
        # A stray arrow, or the second half of a double click, must not sweep the picture away.
        while (kind := next_event().kind) is Input.DOUBLE_CLICK or kind in ARROWS:
            pass
        self.is_running = kind is not Input.ESCAPE
        if self.is_running:
            self.deal(self.puzzle.size)

    def deal(self, size: int) -> None:
        self.puzzle.deal(size)
        self.board.compose()
        self.board.show()

    def stir(self) -> None:
        """Random moves, none of which undoes the one before."""
        self.board.show()
        moves, before = 3 * len(self.puzzle.homes) // 2 + 16, self.puzzle.gap
        while moves > 0 or self.board.looks_solved():
            place = self.puzzle.random_move(before)
            before = self.puzzle.gap
            self.puzzle.slide(place)
            wait_frame()
            self.board.show_slide(before, glides=False)
            moves -= 1

    def show_goal(self) -> None:
        show_pointer(False)
        self.board.show_goal()
        wait_for_dismissal()
        self.picture.palette.show()
        self.board.show()
        show_pointer(True)

    # Pictures

    def open_picture(self, name: str) -> Problem:
        problem = self.picture.open(name)
        if not problem:
            self.options.picture = name if len(name) <= LONGEST_NAME else ""
            self.board.compose()
            SCREEN.paint(self.picture.inks.dark)
            self.picture.palette.show()
            self.board.show()
        return problem

    def explain(self, name: str, problem: Problem) -> None:
        self.board.compose()
        self.board.show()
        draw_notice(MIDDLE_Y, name[-32:], EXPLANATIONS[problem], cure(problem), self.picture.inks)
        wait_for_dismissal()
        self.board.show()

    # Menus

    def offer_options(self) -> None:
        choice, has_changed = Choice.GOAL, False
        while self.ask_for_option(choice):
            choice = Choice(self.menu.selected)
            has_changed |= Choice.PICTURE <= choice <= Choice.MODE
            if self.obey(choice):
                break
        self.board.show()
        if has_changed and self.is_running:
            self.save_and_tell()

    def ask_for_option(self, selected: Choice) -> bool:
        menu, puzzle, needs_numbers = self.menu, self.puzzle, self.board.needs_numbers
        menu.items.clear()
        menu.add("View goal")
        menu.add("Picture", self.picture.name[-LONGEST_NAME:])
        menu.add("Size", f"{puzzle.size}x{puzzle.size}")
        menu.add("Numbers", "Always" if needs_numbers else on_or_off(self.options.numbers))
        menu.add("Grid", "Always" if self.picture.is_empty else on_or_off(self.options.grid))
        menu.add("Mode", "Scroll" if self.options.scrolls else "Jump")
        menu.add("Shuffle")
        menu.add("New game")
        menu.add("Quit")
        best = puzzle.best(puzzle.size)
        menu.open("OPTIONS", counted(puzzle.moves) + (f", best {best}" if best else ""), selected)
        while not is_letter(event := menu.follow_pointer(), "M"):
            if (answer := menu.handle(event)) is not Answer.NOT_YET:
                return answer is Answer.CHOSEN
        return False

    def obey(self, choice: Choice) -> bool:
        """Whether that is the end of the menu."""
        match choice:
            case Choice.GOAL:
                self.show_goal()
            case Choice.PICTURE:
                return self.offer_pictures()
            case Choice.SIZE:
                return self.offer_sizes()
            case Choice.NUMBERS | Choice.GRID | Choice.MODE:
                self.switch(choice)
                return False
            case Choice.SHUFFLE:
                self.stir()
            case Choice.NEW_GAME:
                self.deal(self.puzzle.size)
            case Choice.QUIT:
                self.is_running = False
        return True

    def switch(self, choice: Choice) -> None:
        options = self.options
        if choice is Choice.MODE:
            options.scrolls = not options.scrolls
        elif not self.picture.is_empty:
            if choice is Choice.GRID:
                options.grid = not options.grid
            elif not self.board.needs_numbers:
                options.numbers = not options.numbers
            self.board.compose()

    def offer_pictures(self) -> bool:
        menu, selected = self.menu, 0
        menu.items.clear()
        menu.add(EMPTY)
        for name in list_files("LBM", beside_program=True):
            if name == self.picture.name:
                selected = len(menu.items)
            menu.add(name)
        menu.open("PICTURE", "Add any .LBM file", selected)
        if not menu.choose():
            return False
        name = menu.items[menu.selected].label
        if problem := self.open_picture(name):
            self.explain(name, problem)
        elif self.board.looks_solved():  # Choosing a plainer picture is no way to win.
            self.options.numbers = True
            self.board.compose()
        return True

    def offer_sizes(self) -> bool:
        menu, puzzle = self.menu, self.puzzle
        menu.items.clear()
        for size in range(SMALLEST, LARGEST + 1):
            best = puzzle.best(size)
            menu.add(f"{size}x{size}", f"best {best}" if best else "")
        menu.open("SIZE", "Starts a new game", puzzle.size - SMALLEST)
        if not menu.choose():
            return False
        self.deal(SMALLEST + menu.selected)
        return True


def wait_for_dismissal() -> None:
    """The click that brought something up may have been the first of two."""
    while next_event().kind is Input.DOUBLE_CLICK:
        pass


def play(command: CommandLine) -> bool:
    """False if the player left without a save."""
    if not can_show(Mode.VGA_256):
        print("Shuffle needs a VGA or MCGA. SHUFFLE /CALC plays with numbers, on any screen.")
        return True
    set_mode(Mode.VGA_256)
    puzzle, picture, options = Puzzle(), Picture(), Options()
    app = App(puzzle, picture, options, Board(puzzle, picture, options), Menu(picture.inks))
    app.start(command)
    app.run()
    return app.is_saved
