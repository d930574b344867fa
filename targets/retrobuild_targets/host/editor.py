"""The calculator's line editor, which `input()` and the fake home screen both type in."""

from types import MappingProxyType

from retrobuild import WIDTH, Key

_SIGNS = MappingProxyType(
    {
        Key.POINT: ".",
        Key.COMMA: ",",
        Key.PLUS: "+",
        Key.MINUS: "-",
        Key.NEG: "⁻",
        Key.TIMES: "*",
        Key.DIVIDE: "/",
        Key.POWER: "^",
        Key.OPEN: "(",
        Key.CLOSE: ")",
    }
)
_ALPHA_SIGNS = MappingProxyType({Key.ZERO: " ", Key.POINT: ":", Key.NEG: "?", Key.PLUS: '"'})
_SECOND_SIGNS = MappingProxyType(
    {Key.OPEN: "{", Key.CLOSE: "}", Key.TIMES: "[", Key.MINUS: "]", Key.NEG: "Ans", Key.COMMA: "ᴇ"}
)


class LineEditor:
    """Keys that would open a menu or type a function's name do nothing."""

    def __init__(self) -> None:
        self._tokens: list[str] = []
        self._place = 0
        self._second = self._alpha = self._locked = self._inserting = False

    @property
    def formula(self) -> str:
        """The line with negation and subtraction told apart, as a sum needs."""
        return "".join(self._tokens)

    @property
    def text(self) -> str:
        return self.formula.replace("⁻", "-").replace("ᴇ", "E")

    @property
    def cursor(self) -> int:
        return len("".join(self._tokens[: self._place]))

    @property
    def shifted(self) -> bool:
        return self._second or self._alpha

    def misses_letter(self, key: Key) -> bool:
        """Whether this key could only be meant as its letter, but lacks its ALPHA."""
        return bool(key.letter) and not self.shifted and not self._token(key, second=False)

    def fill(self, text: str) -> None:
        self._tokens, self._place = list(text), len(text)

    def press(self, key: Key) -> None:
        second, self._second = self._second, key is Key.SECOND and not self._second
        if key is Key.ALPHA:
            self._alpha, self._locked = second or not self._alpha, second
        elif key is not Key.SECOND:
            self._edit(key, second)
            self._alpha = self._locked

    def _edit(self, key: Key, second: bool) -> None:
        match key:
            case Key.LEFT:
                self._move(0 if second else self._place - 1)
            case Key.RIGHT:
                self._move(len(self._tokens) if second else self._place + 1)
            case Key.UP | Key.DOWN:
                self._move(self._place + (WIDTH if key is Key.DOWN else -WIDTH))
            case Key.DEL if second:
                self._inserting = not self._inserting
            case Key.DEL:
                del self._tokens[self._place : self._place + 1]
            case Key.CLEAR:
                self._tokens.clear()
                self._move(0)
            case _ if token := self._token(key, second):
                self._tokens[self._place : self._place + (not self._inserting)] = [token]
                self._place += 1

    def _move(self, place: int) -> None:
        self._place = min(max(place, 0), len(self._tokens))
        self._inserting = False

    def _token(self, key: Key, second: bool) -> str:
        if second:
            return _SECOND_SIGNS.get(key, "")
        if self._alpha:
            return key.letter or _ALPHA_SIGNS.get(key, "")
        return str(key.digit) if key.digit >= 0 else _SIGNS.get(key, "")
