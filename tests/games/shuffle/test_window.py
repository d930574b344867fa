"""In a real DOSBox window, with DOSBox's own mouse driver and its pointer."""

from retrobuild_targets.common.pcscript import typed
from support.dosbox_window import dosbox_window, until
from support.golden import difference
from support.shuffle import FILES, MENU, START, click_on, executable, item, on_host

SIZE = (320, 200)
POINTER = 17


def test_the_pointer_leaves_no_trail_and_hides_from_the_goal():
    steps = [click_on(14, 4), click_on(10, 4), MENU, item("numbers"), MENU, click_on(9, 4)]
    files = FILES | {"SHUFFLE.EXE": executable().exe}
    with dosbox_window(files, "SHUFFLE", START) as window:

        def wait_for(done, pointer):
            """Only the pointer may differ from the host's screen."""
            expected = on_host(done).last_shot

            def matches():
                box = difference(window.screenshot(SIZE), expected)
                if not (box and pointer):
                    return not (box or pointer)
                return max(box[2] - box[0], box[3] - box[1]) <= POINTER

            until(matches)

        wait_for([], pointer=True)
        for count, step in enumerate(steps, 1):
            window.click(step.x, step.y, SIZE, button=3 if step is MENU else 1)
            wait_for(steps[:count], pointer=True)
        window.type("g")
        wait_for([*steps, *typed("g")], pointer=False)


def test_the_pointer_is_white_on_the_title_screen():
    expected = on_host([], []).last_shot
    with dosbox_window({"SHUFFLE.EXE": executable().exe}, "SHUFFLE") as window:

        def has_white_pointer():
            screen = window.screenshot(SIZE)
            left, top, right, bottom = box = difference(screen, expected) or (0, 0, *SIZE)
            whites = [each.crop(box).convert("L").histogram()[255] for each in (screen, expected)]
            return max(right - left, bottom - top) <= POINTER and whites[0] > whites[1] + 20

        until(has_white_pointer)
