"""Makes up answers to `input()`, and learns which kinds each of a program's questions takes."""

import random
import re
import string
from collections import defaultdict
from dataclasses import dataclass

from retrobuild_targets.verify.vocabulary import Vocabulary, secrets

# A bare letter, as in "(Y/N)" or "Q to quit", or a word in capitals.
_OPTION = re.compile(r"(?<![\w'])(?:[A-Za-z]|[A-Z]{2,12})(?![\w'])")
_NUMBER = re.compile(r"(?<![\w.])\d{1,4}(?!\w)")
_LEAST_WEIGHT, _MOST_WEIGHT = 0.05, 20.0


@dataclass(frozen=True)
class Answer:
    question: str
    kind: str
    text: str


class Answerer:
    def __init__(self, vocabulary: Vocabulary, chance: random.Random) -> None:
        self._words = vocabulary
        self._chance = chance
        self._weights: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
        """By question and kind of answer."""
        self._endings: set[Answer] = set()
        self._heard: set[str] = set()
        self._ways_on: dict[str, list[Answer]] = defaultdict(list)
        """The answers that have led from a question to another."""
        self._is_stuck = False

    def answer(self, said: str) -> Answer:
        """`said` is all that the program has written since the last answer, with its prompt."""
        ways_on = self._ways_on[_question(said)]
        if self._is_stuck and ways_on and self._chance.random() < 0.5:
            return self._chance.choice(ways_on)
        # An answer that has ended the game is given again only now and then.
        for _ in range(3):
            choices = self._choices(said)
            weights = [self._weights[each.question, each.kind] for each in choices]
            [answer] = self._chance.choices(choices, weights)
            if answer not in self._endings:
                break
        return answer

    def learn(self, answer: Answer, said: str | None) -> None:
        """From what the program said next, or None if it ended."""
        self._is_stuck = said is not None and _question(said) == answer.question
        if said is None:
            self._endings.add(answer)
            return
        news = set(_gist(said)) - self._heard
        self._heard |= news
        self._weigh(answer, 2 if news else 0.75 if self._is_stuck else 1.2)
        if not self._is_stuck and answer not in self._ways_on[answer.question]:
            self._ways_on[answer.question].append(answer)

    def regret(self, answer: Answer) -> None:
        """The program could not read it at all."""
        self._weigh(answer, 0.1)

    def _weigh(self, answer: Answer, factor: float) -> None:
        weight = self._weights[answer.question, answer.kind] * factor
        self._weights[answer.question, answer.kind] = min(max(weight, _LEAST_WEIGHT), _MOST_WEIGHT)

    def _choices(self, said: str) -> list[Answer]:
        question, kinds = _question(said), self._kinds(said)
        single = [text for kind in ("digit", "compared", "cell") for text in kinds[kind]]
        for count in (2, 3, 4) if self._words.separators else ():
            separator = self._chance.choice(self._words.separators)
            first = self._chance.choice(kinds["compared"] or single)
            numbers = [str(self._chance.randint(0, 9)) for _ in range(count)]
            rest = self._chance.choices(single + kinds["stored"], k=count - 1)
            kinds[f"{count} numbers"] = [separator.join(numbers)]
            kinds[f"{count} words"] = [separator.join([first, *rest])]
        return [Answer(question, kind, self._chance.choice(v)) for kind, v in kinds.items() if v]

    def _kinds(self, said: str) -> dict[str, list[str]]:
        chance = self._chance
        mentioned = [int(number) for number in _NUMBER.findall(said)][-6:]
        between = sorted(chance.choices(mentioned, k=2)) if mentioned else ()
        return {
            "digit": list(string.digits),
            "number": [str(chance.randrange(chance.choice((20, 100, 100, 1000))))],
            "mentioned": [str(chance.randint(*between))] if between else [],
            "bound": self._words.bounds,
            "fraction": self._words.fractions,
            "offered": _OPTION.findall(said)[-12:],
            "compared": self._words.compared,
            "stored": self._words.stored,
            "secret": secrets(),
            "yes or no": ["y", "n", "Y", "N", "yes", "no"],
            "cell": [chance.choice("ABCDE") + chance.choice("12345")],
            "nonsense": ["", "".join(chance.choices(string.ascii_uppercase, k=3))],
        }


def _gist(said: str) -> list[str]:
    """The lines, without what changes from one time to the next."""
    return [re.sub(r"[\d\s]+", " ", line) for line in said.split("\n") if line.strip()]


def _question(said: str) -> str:
    """The last line with words in it, since a prompt may be a bare `?`."""
    return next((line for line in reversed(_gist(said)) if re.search("[A-Za-z]", line)), "")
