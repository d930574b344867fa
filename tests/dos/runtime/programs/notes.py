"""Shows each key's code. 1 prints, 2 asks for a line, 3 polls, 4 fails, 5 hangs, CLEAR quits."""

from retrobuild import Key, arguments, clear, pause, poll_key, put, teacher_key, wait_key


def redraw() -> None:
    put(11, 7, "AGAIN")


def main() -> None:
    for word in arguments():
        print(word)
    teacher_key(redraw)
    count = 0
    while (key := wait_key()) is not Key.CLEAR:
        put(0, 7, f"{int(key):3}")
        if key is Key.ONE:
            count += 1
            print(count)
            print(-count)
            print("A LINE OF MANY LETTERS"[: 14 + count])
        elif key is Key.TWO:
            print(input("NAME? "))
        elif key is Key.THREE:
            pause(18)
            put(4, 7, f"{int(poll_key()):3}")
        elif key is Key.FOUR:
            print(1 // count)
        elif key is Key.FIVE:
            while True:
                pause(1)
        elif key is Key.DEL:
            clear()
