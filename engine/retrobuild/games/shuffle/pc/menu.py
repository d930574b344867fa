"""Panels over the board: a list to choose from, which scrolls if it is long, and a notice."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Annotated, Final, NamedTuple

from retrobuild import Capacity, i16
from retrobuild.pc import (
    CHARACTER_WIDTH,
    Event,
    Input,
    Surface,
    bitmap,
    draw_bitmap,
    draw_text,
    fill,
    report_moves,
)

from .events import is_click, next_event
from .picture import Inks
from .shapes import WIDTH, Area, centred, write_centred

MENU_WIDTH: Final = 200
ROW_HEIGHT: Final = 12
MOST_ROWS: Final = 10
MOST_ITEMS: Final = 251
TITLE_HEIGHT: Final = 22
FOOTER_HEIGHT: Final = 22
NOTICE_HEIGHT: Final = 33
BORDER: Final = 5
BAR_WIDTH: Final = 11
ARROW_HEIGHT: Final = 8
UP_ARROW: Final = bitmap("...#... ..###.. .#####. #######")
DOWN_ARROW: Final = bitmap("####### .#####. ..###.. ...#...")

Label = Annotated[str, Capacity(12)]


class Item(NamedTuple):
    label: Label
    value: Label


class Answer(Enum):
    NOT_YET = auto()
    CHOSEN = auto()
    CLOSED = auto()


def draw_panel(area: Area, title: str, footer: str, inks: Inks) -> None:
    area.paint(inks.dark)
    area.inset(1).bevel(inks.light, inks.middle)
    write_centred(area.y + 7, title, inks.accent)
    write_centred(area.bottom - 14, footer, inks.light)


def draw_notice(y: i16, title: str, text: str, advice: str, inks: Inks) -> None:
    width = CHARACTER_WIDTH * max(len(title), len(text), len(advice)) + 4 * BORDER
    height = NOTICE_HEIGHT + (ROW_HEIGHT if advice else 0)
    draw_panel(Area((WIDTH - width) // 2, y, width, height), title, advice, inks)
    write_centred(y + 7 + ROW_HEIGHT, text, inks.light)


@dataclass
class Menu:
    inks: Inks
    items: Annotated[list[Item], Capacity(MOST_ITEMS)] = field(default_factory=list)
    selected: i16 = 0
    top: i16 = 0
    """The first item in sight."""

    @property
    def rows(self) -> i16:
        return min(len(self.items), MOST_ROWS)

    @property
    def scrolls(self) -> bool:
        return len(self.items) > MOST_ROWS

    @property
    def area(self) -> Area:
        return centred(MENU_WIDTH, TITLE_HEIGHT + ROW_HEIGHT * self.rows + FOOTER_HEIGHT)

    @property
    def list_area(self) -> Area:
        area = self.area
        width = area.width - 2 * BORDER - (BAR_WIDTH if self.scrolls else 0)
        return Area(area.x + BORDER, area.y + TITLE_HEIGHT, width, ROW_HEIGHT * self.rows)

    @property
    def bar(self) -> Area:
        area = self.list_area
        return Area(area.right, area.y, BAR_WIDTH, area.height)

    @property
    def thumb(self) -> Area:
        bar = self.bar
        track = bar.height - 2 * ARROW_HEIGHT
        height = max(track * self.rows // len(self.items), 6)
        y = (track - height) * self.top // (len(self.items) - self.rows)
        return Area(bar.x + 3, bar.y + ARROW_HEIGHT + y, 7, height)

    def add(self, label: str, value: str = "") -> None:
        self.items.append(Item(label, value))

    # Drawing

    def open(self, title: str, footer: str, selected: i16) -> None:
        self.selected = selected
        self.top = max(0, min(selected - self.rows // 2, len(self.items) - self.rows))
        for outside in self.area.surroundings():
            outside.copy(Surface.SPARE)
        draw_panel(self.area, title, footer, self.inks)
        x, y, _, height = self.list_area
        for rule in (y - 4, y + height + 3):
            fill(x, rule, MENU_WIDTH - 2 * BORDER, 1, self.inks.middle)
        self.draw_list()

    def draw_list(self) -> None:
        for index in range(self.top, self.top + self.rows):
            self.draw_item(index)
        if self.scrolls:
            self.draw_bar()

    def draw_item(self, index: i16) -> None:
        area, inks = self.list_area, self.inks
        label, value = self.items[index]
        y = area.y + ROW_HEIGHT * (index - self.top)
        is_selected = index == self.selected
        fill(area.x, y, area.width, ROW_HEIGHT, inks.accent if is_selected else inks.dark)
        draw_text(area.x + 4, y + 2, label, inks.dark if is_selected else inks.light)
        x = area.right - 3 - CHARACTER_WIDTH * len(value)
        draw_text(x, y + 2, value, inks.dark if is_selected else inks.accent)

    def draw_bar(self) -> None:
        bar, inks = self.bar, self.inks
        bar.paint(inks.dark)
        draw_bitmap(bar.x + 3, bar.y + 1, UP_ARROW, inks.light)
        draw_bitmap(bar.x + 3, bar.bottom - 5, DOWN_ARROW, inks.light)
        fill(bar.x + 6, bar.y + ARROW_HEIGHT, 1, bar.height - 2 * ARROW_HEIGHT, inks.middle)
        self.thumb.paint(inks.light)

    # Choosing

    def insist(self) -> bool:
        """Like `choose`, where a stray click must not close it."""
        while (answer := self.handle(event := self.follow_pointer())) is not Answer.CHOSEN:
            if answer is Answer.CLOSED and event.kind is Input.ESCAPE:
                return False
        return True

    def follow_pointer(self) -> Event:
        """Until the next key or click, which is returned."""
        report_moves(True)
        while (event := next_event()).kind is Input.MOVE:
            self.point_at(event.x, event.y)
        report_moves(False)
        return event

    def point_at(self, x: i16, y: i16) -> None:
        index = self.top + (y - self.list_area.y) // ROW_HEIGHT
        if self.list_area.holds(x, y) and index != self.selected:
            self.select(index)

    def choose(self) -> bool:
        """Wait until an item is chosen, or until the menu is closed."""
        event = self.follow_pointer()
        if event.kind is Input.DOUBLE_CLICK:  # Its first half opened this menu.
            event = self.follow_pointer()
        while (answer := self.handle(event)) is Answer.NOT_YET:
            event = self.follow_pointer()
        return answer is Answer.CHOSEN

    def handle(self, event: Event) -> Answer:
        if is_click(event):
            return self.click(event.x, event.y)
        if event.kind is Input.ENTER or event.character == " ":
            return Answer.CHOSEN
        if event.kind in (Input.ESCAPE, Input.RIGHT_CLICK):
            return Answer.CLOSED
        self.select(self.item_for(event))
        return Answer.NOT_YET

    def item_for(self, key: Event) -> i16:
        count = len(self.items)
        match key.kind:
            case Input.UP:
                return (self.selected - 1) % count
            case Input.DOWN:
                return (self.selected + 1) % count
            case Input.PAGE_UP:
                return max(self.selected - self.rows, 0)
            case Input.PAGE_DOWN:
                return min(self.selected + self.rows, count - 1)
            case Input.HOME:
                return 0
            case Input.END:
                return count - 1
        for step in range(1, count):
            index = (self.selected + step) % count
            if self.items[index].label[0] == key.character.upper():
                return index
        return self.selected

    def click(self, x: i16, y: i16) -> Answer:
        if self.list_area.holds(x, y):
            self.point_at(x, y)
            return Answer.CHOSEN
        if self.scrolls and self.bar.holds(x, y):
            self.click_bar(y)
        return Answer.NOT_YET if self.area.holds(x, y) else Answer.CLOSED

    def click_bar(self, y: i16) -> None:
        """An arrow scrolls by a row, and the track by a page."""
        bar, thumb = self.bar, self.thumb
        step = self.rows if bar.y + ARROW_HEIGHT <= y < bar.bottom - ARROW_HEIGHT else 1
        if y < thumb.y:
            self.top = max(self.top - step, 0)
        elif y >= thumb.bottom:
            self.top = min(self.top + step, len(self.items) - self.rows)
        self.selected = max(self.top, min(self.selected, self.top + self.rows - 1))
        self.draw_list()

    def select(self, index: i16) -> None:
        before, self.selected = self.selected, index
        if self.top <= index < self.top + self.rows:
            self.draw_item(before)
            self.draw_item(index)
        else:
            self.top = index if index < self.top else index - self.rows + 1
            self.draw_list()
