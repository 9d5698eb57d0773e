"""Parses a typed sum, without evaluating it as code."""

import re
from collections.abc import Callable
from fractions import Fraction

from webgame.rules.errors import Unreadable, quoted
from webgame.rules.twentythree.expression import Expression, Leaf, Operation
from webgame.rules.words import folded

NO_DECIMALS = "Use the numbers on the dice, and make any fraction with ÷."

_SPELLINGS = {
    "+": r"plus|➕",
    "-": r"minus",
    "*": r"times|multiplied by|[xх×·⋅∙•∗✕✖⨯]",
    "/": r"divided by|over|[÷:⁄∕➗]",
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def with_plain_signs(text: str) -> str:
    """Folded text, with every spelling of a sign made one of + - * /."""
    # Folding would turn 5² into 52 and ½ into 1/2, so these are looked for first.
    if re.search("[⁰¹²³⁴-⁹]", text) or re.search(r"\^|\* *\*", folded(text)):
        raise Unreadable("There are no powers in this game: use + − × ÷ and brackets.")
    if re.search("[¼-¾⅐-⅟]", text):
        raise Unreadable(NO_DECIMALS)
    plain = folded(text).rstrip(".")
    for sign, spellings in _SPELLINGS.items():
        plain = re.sub(spellings, sign, plain)
    return plain


def tokens_of(plain: str) -> list[str]:
    tokens: list[str] = re.findall(r"\d+(?:\.\d+)?|[^\W\d]+|\S", plain)
    for token in tokens:
        if not is_number(token) and token not in list("+-*/()[]{}"):
            raise Unreadable(f"{quoted(token)} is not a number, a bracket or one of + − × ÷.")
    return tokens


def is_number(token: str) -> bool:
    return token[-1:].isdecimal()


def as_written(token: str) -> Expression:
    """A number as an expression. In a worked step it may be negative, or a fraction."""
    value = Fraction(token)
    whole = Leaf(value.numerator)
    return whole if value.denominator == 1 else Operation(whole, "/", Leaf(value.denominator))


def read_sum(tokens: list[str], number: Callable[[str], Expression] = as_written) -> Expression:
    """Parses a sum. `number` gives what each number in it stands for."""
    reader = _Reader(tokens, number)
    expression = reader.sum()
    if reader.next:
        raise Unreadable(f"The bracket {quoted(reader.next)} closes nothing.")
    return expression


class _Reader:
    """A recursive-descent parser for a sum of products of numbers or bracketed sums."""

    def __init__(self, tokens: list[str], number: Callable[[str], Expression]) -> None:
        self._left, self._number = tokens[::-1], number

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
        while self.next in ("*", "/", *_CLOSERS) or is_number(self.next):
            if self.next in ("*", "/"):
                sign = self._take()
            elif is_number(self.next) and not bracketed:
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
        if is_number(token):
            return self._number(token)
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
