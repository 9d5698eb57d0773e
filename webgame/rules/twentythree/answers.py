"""Reads and judges a typed answer, without evaluating it as code."""

import re
from collections import Counter
from collections.abc import Sequence

from webgame.rules.errors import TryAgain, Unreadable, quoted
from webgame.rules.twentythree.expression import (
    Expression,
    Leaf,
    Operation,
    numbers_in,
    pretty,
    steps_in,
)
from webgame.rules.twentythree.options import PuzzleOptions
from webgame.rules.words import counted, folded, listed, signed

MAX_LENGTH = 200

_SPELLINGS = {
    "+": r"plus|➕",
    "-": r"minus",
    "*": r"times|multiplied by|[xх×·⋅∙•∗✕✖⨯]",
    "/": r"divided by|over|[÷:⁄∕➗]",
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def judge(text: str, numbers: Sequence[int], options: PuzzleOptions) -> Expression:
    """Reads a right answer. Raises `TryAgain` for a wrong one, and `Unreadable` for nonsense."""
    answer = read_answer(text)
    _check_numbers(Counter(numbers_in(answer)), Counter(numbers), options.use)
    for step in steps_in(answer):
        check_step(step, options)
    if answer.value != options.target:
        raise TryAgain(f"{pretty(answer)} makes {signed(answer.value)}, not {options.target}.")
    return answer


def check_step(step: Operation, options: PuzzleOptions) -> None:
    if step.sign == "/" and not step.right.value:
        raise TryAgain(f"{pretty(step)} divides by zero.")
    if options.fractions == "no" and step.value.denominator != 1:
        raise TryAgain(
            f"{pretty(step)} makes {signed(step.value)}, but here every step must be whole."
        )


def _check_numbers(used: Counter[int], rolled: Counter[int], use: str) -> None:
    for number in used - rolled:
        if rolled[number]:
            have = counted(rolled[number], "die shows", "dice show")
            raise TryAgain(f"You used {number} too often: only {have} {number}.")
        joined = ", and digits cannot be joined" if number > 9 else ""
        raise TryAgain(f"No die shows {quoted(number, 12)[1:-1]}{joined}.")
    if use == "all" and (unused := sorted((rolled - used).elements())):
        are = "is" if len(unused) == 1 else "are"
        raise TryAgain(f"Use every die: {listed(f'a {n}' for n in unused)} {are} unused.")


def read_answer(text: str) -> Expression:
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"That answer is too long: the limit is {MAX_LENGTH} characters.")
    reader = _Reader(_tokens(text))
    answer = reader.sum()
    if reader.next:
        raise Unreadable(f"The bracket {quoted(reader.next)} closes nothing.")
    return answer


def _tokens(text: str) -> list[str]:
    # Folding would turn 5² into 52 and ½ into 1/2, so these are looked for first.
    if re.search("[⁰¹²³⁴-⁹]", text) or re.search(r"\^|\* *\*", folded(text)):
        raise Unreadable("There are no powers in this game: use + − × ÷ and brackets.")
    if re.search(r"[¼-¾⅐-⅟]|\d[.,]\d", text):
        raise Unreadable("Use the numbers on the dice, and make any fraction with ÷.")
    plain = folded(text).rstrip(".")
    for sign, spellings in _SPELLINGS.items():
        plain = re.sub(spellings, sign, plain)

    sides = [side for side in plain.split("=") if side.strip()]
    sums = [side for side in sides if not side.strip().isdecimal()] or sides[:1]
    if not sums:
        raise Unreadable("Type your answer first, such as 3 × 6 + 4 + 1.")
    if len(sums) > 1:
        raise Unreadable("Write the answer as one sum, with brackets, such as (2 + 3) × 5 − 2.")
    tokens: list[str] = re.findall(r"\d+|[^\W\d]+|\S", sums[0])
    for token in tokens:
        if not token.isdecimal() and token not in list("+-*/()[]{}"):
            raise Unreadable(f"{quoted(token)} is not a number, a bracket or one of + − × ÷.")
    return tokens


class _Reader:
    """A recursive-descent parser for a sum of products of numbers or bracketed sums."""

    def __init__(self, tokens: list[str]) -> None:
        self._left = tokens[::-1]

    @property
    def next(self) -> str:
        return self._left[-1] if self._left else ""

    def _take(self) -> str:
        return self._left.pop() if self._left else ""

    def sum(self) -> Expression:
        total = self._product()
        while self.next in ("+", "-"):
            total = Operation(total, self._take(), self._product())
        return total

    def _product(self) -> Expression:
        bracketed = self.next in _CLOSERS
        product, sign = self._factor(), ""
        while self.next in ("*", "/", *_CLOSERS) or self.next.isdecimal():
            if self.next in ("*", "/"):
                sign = self._take()
            elif self.next.isdecimal() and not bracketed:
                raise Unreadable(f"A sign is missing before {quoted(self.next)}.")
            elif sign == "/":
                raise Unreadable("That division has two readings: add a × sign, or brackets.")
            else:
                sign = "*"
            bracketed = self.next in _CLOSERS
            product = Operation(product, sign, self._factor())
        return product

    def _factor(self) -> Expression:
        token = self._take()
        if token.isdecimal():
            return Leaf(int(token))
        if token in _CLOSERS:
            inside = self.sum()
            if self._take() != _CLOSERS[token]:
                raise Unreadable(f"The bracket {quoted(token)} is not closed.")
            return inside
        if token == "-":
            raise Unreadable("A leading minus is not allowed: a − goes between two numbers.")
        raise Unreadable(
            f"A number is missing {f'before {quoted(token)}' if token else 'at the end'}."
        )
