"""A function that lengthens a global string may also use it, and must leave it there."""

log = ""


def note(text: str) -> str:
    global log
    log += text
    shout = log + "!"
    log += log[::-1][:1]
    print(shout)
    return log


def main() -> None:
    while len(log) < 6:
        print(note("AB"))
    print(note("C"), log)
