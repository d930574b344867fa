"""Strings with no bound that the compiler could know, in every place that can hold one."""

from dataclasses import dataclass


@dataclass
class Page:
    text: str


log = "LOG:"
shelf = ["A", "", "C"]


def note(text: str) -> None:
    global log
    log += text


def doubled(text: str, least: int) -> str:
    while len(text) < least:
        text = text + "-" + text
    return text


def nested(n: int) -> str:
    if n == 0:
        return "X"
    inner = nested(n - 1)
    if n % 3 == 0:
        return inner
    return "(" + inner + "," + inner[:2] + ")"


def halves(text: str) -> tuple[str, str]:
    return text[len(text) // 2 :], text[: len(text) // 2]


def ends(text: str) -> str:
    text += "!"
    return text[-3:]


def show(text: str) -> None:
    print(len(text), text[:5], text[-5:])


def main() -> None:
    long = doubled("AB", 700)
    show(long)
    show(long + long)
    show(nested(20))
    first, second = halves(long)
    first, second = halves(second + "Z" + first)
    show(first)
    show(second)
    print(ends(first), first + "?" == second, "Z" in first + second)
    while (long + "Q").find("Q") > 40:
        long = long[100:]
    show(long)
    while len(log) < 600:
        note(log)
    show(log)
    page = Page("")
    for n in range(18):
        page.text = str(n) + page.text if n % 2 else page.text + log[:n]
        shelf[n % 3] += shelf[(n + 1) % 3][:20] + "."
    show(page.text)
    shelf[1] = shelf[1][5:]
    shelf.append(shelf[0] + shelf[2])
    for text in shelf:
        show(text)
    ticker = ""
    while ticker[-3:] != "120":
        ticker = (ticker + str(int("0" + ticker[-3:]) + 10).zfill(3))[-20:]
    print(ticker, len(", ".join(log.split(":"))))
