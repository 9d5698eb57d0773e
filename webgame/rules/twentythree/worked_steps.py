"""Follows an answer that is written as steps, such as "3×6=18, 18+4=22+1=23", to one sum."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from webgame.rules.errors import TryAgain, Unreadable
from webgame.rules.twentythree.expression import (
    SIGNS,
    Expression,
    Leaf,
    Operation,
    numbers_in,
    pretty,
    steps_in,
)
from webgame.rules.twentythree.sums import is_number, read_sum, tokens_of, with_plain_signs
from webgame.rules.words import folded, signed

_EQUALS, _ARROW, _BREAK = "=", "→", ";"
_WORDS = {
    r"[-=]+>|[→⇒⟶➔➜➡>]": _ARROW,
    r"\b(?:(?:which |that )?(?:is|makes|gives|equals)|to (?:get|make)|giving|making)\b": _EQUALS,
    r"\bstep ?\d[:.)]?|\b(?:first|then|next|finally|and|so|now)\b:?|[\n\r、。•|]|\.(?!\d)": _BREAK,
    # A comma between digits starts a step only if a sum follows, and is otherwise a decimal point.
    r"(?<!\d),|,(?!\d)|(?<!\b0),(?=\d+ ?[-+*/x×÷·(])": _BREAK,
    r",": ".",
    r"\badd\b": "+",
    r"\b(?:subtract|take away)\b": "-",
    r"\bmultiply by\b": "*",
    r"\bdivide by\b": "/",
}
_RESULT = re.compile(r"-?\d+(?:\.\d+|/0*[1-9]\d*)?")


def has_steps(text: str) -> bool:
    return len(list(_parts(text))) > 1


def work_through(
    text: str, dice: Sequence[int], check: Callable[[Operation], None], use: str
) -> Expression:
    """The one sum that the steps come to. Raises `TryAgain` at the first step that is wrong."""
    work = _Work(dice, check)
    promised = ""
    parts = [(link, tokens_of(part)) for link, part in _parts(text)]
    for (link, tokens), (next_link, _) in zip(parts, [*parts[1:], (_BREAK, [])], strict=True):
        joined = "".join(tokens)
        lone = len(tokens) == 1 and is_number(joined)
        if lone and link == _BREAK and next_link == _EQUALS:
            promised = joined  # The result comes first, as in "18 = 3 × 6".
        elif promised:
            work.step(tokens)
            work.confirm(promised)
            promised = ""
        elif work.made and (lone or (link == _EQUALS and work.is_result(joined))):
            work.confirm(joined)
        elif work.made and link == _EQUALS:
            work.after_equals(tokens)
        else:
            work.step(tokens)
    if not work.made:
        raise Unreadable("Type your answer first, such as 3 × 6 + 4 + 1.")
    *spare, answer = work.made
    if spare and use == "all":
        raise TryAgain(f"You made {signed(spare[0].value)}, but no later step uses it.")
    return answer


def _parts(text: str) -> Iterator[tuple[str, str]]:
    """Each sum or number, after the mark that links it to the one before."""
    with_plain_signs(text)  # It refuses the powers and fractions that folding would hide.
    plain = _without_list_marks(folded(text).rstrip("!"))
    for words, mark in _WORDS.items():
        plain = re.sub(words, mark, plain)
    # A browser puts a space between pasted lines: "3×6=18 18+4=22".
    plain = re.sub(r"([=→] *-?[\d./]+) +(?=[\d(])", r"\1;", with_plain_signs(plain))
    for marks, part in re.findall(r"([=→;\s]*)([^=→;\s][^=→;]*)", _BREAK + plain):
        yield next(mark for mark in (_EQUALS, _ARROW, _BREAK) if mark in marks), part


def _without_list_marks(text: str) -> str:
    if bullet := re.match(r"[-*] ", text):
        return re.sub(rf"(?m)^ *{re.escape(bullet[0])}", "", text)
    if not re.match(r"1(?:\)|\. )", text):
        return text
    # A number and a bracket may also end a sum in brackets, which is passed over.
    return re.sub(r"(\([^()]*\))|(?<!\S)\d(?:\)|\. )", lambda found: found[1] or _BREAK, text)


class _Work:
    """The dice that no step has used yet, and the results that none has."""

    def __init__(self, dice: Sequence[int], check: Callable[[Operation], None]) -> None:
        self._rolled, self._check = dice, check
        self._dice = list(dice)
        self.made: list[Expression] = []
        self._seen = set(map(Fraction, dice))
        self._last = ""
        """The latest step, as it was written."""

    def step(self, tokens: list[str]) -> None:
        """Works out a sum. One that starts with a sign goes on from the latest result."""
        tokens = self._with_results(tokens)
        if self.made and tokens[0] in SIGNS:
            tokens = [str(self.made[-1].value), *tokens]
        self._last = pretty(read_sum(tokens))
        numbers = _numbers(tokens)
        used = Counter(Fraction(number) for each in self.made for number in numbers_in(each))
        if not self._has(numbers) and used < numbers <= Counter(map(Fraction, self._rolled)):
            self._dice, self.made = list(self._rolled), []  # It spells out the earlier steps.
        result = read_sum(tokens, self._take)
        for operation in steps_in(result):
            self._check(operation)
        self.made.append(result)
        self._seen.add(result.value)

    def is_result(self, text: str) -> bool:
        """Whether what follows "=" states a result, where "18/3" may instead go on from 18."""
        if not _RESULT.fullmatch(text):
            return False
        top, slash, bottom = text.partition("/")
        goes_on = slash and int(top) == self.made[-1].value and self._has(_numbers([bottom]))
        return not goes_on

    def confirm(self, claim: str) -> None:
        value = self.made[-1].value
        if Fraction(claim) != value:
            raise TryAgain(f"{self._last} is {signed(value)}, not {signed(claim)}.")

    def after_equals(self, tokens: list[str]) -> None:
        """A sum after "=" goes on from the result, or says the same thing more simply."""
        value = self.made[-1].value
        tokens = self._with_results(tokens)
        if tokens[0] == "-" and is_number("".join(tokens[1:2])):
            tokens = [f"-{tokens[1]}", *tokens[2:]]
        numbers = _numbers(tokens)
        if value in numbers and self._has(numbers):
            return self.step(tokens)
        written = read_sum(tokens)
        try:
            if written.value == value:
                return None
        except ZeroDivisionError:
            raise TryAgain(f"{pretty(written)} divides by zero.") from None
        if value in numbers:
            return self.step(tokens)
        if is_number(tokens[0]) and self._has(_numbers(tokens[1:])):
            self.confirm(tokens[0])
        raise TryAgain(
            f"{self._last} is {signed(value)}, but {pretty(written)} is {signed(written.value)}."
        )

    def _with_results(self, tokens: list[str]) -> list[str]:
        """Joins the tokens that spell a result in hand, such as 23/5 or −1, into one number."""
        text = " ".join(tokens)
        for value in (each.value for each in self.made):
            spelled = " ".join(re.findall(r"\d+|\D", str(value)))
            start = r"(?:^(?=- \d+ \S)|(?<=[-+*/(\[{] ))" if value < 0 else r"(?<!\S)"
            text = re.sub(rf"{start}{spelled}(?!\S)", str(value), text, count=1)
        return text.split()

    def _has(self, numbers: Counter[Fraction]) -> bool:
        return numbers <= Counter([*map(Fraction, self._dice), *(e.value for e in self.made)])

    def _take(self, token: str) -> Expression:
        """The latest result with this value, or else a die."""
        value = Fraction(token)
        for index in reversed(range(len(self.made))):
            if self.made[index].value == value:
                return self.made.pop(index)
        if value in self._dice:
            self._dice.remove(int(value))
            return Leaf(int(value))
        if value in self._seen:
            raise TryAgain(f"The {signed(token)} in {self._last} is already used.")
        raise TryAgain(f"No die shows {signed(token)}, and no earlier step makes it.")


def _numbers(tokens: list[str]) -> Counter[Fraction]:
    return Counter(Fraction(token) for token in tokens if is_number(token))
