"""Exact arithmetic on a tree of numbers and the four signs."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
"""Each sign as it is typed and as it is printed."""

_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


@dataclass(frozen=True)
class Leaf:
    """A number in an expression."""

    number: int

    @property
    def value(self) -> Fraction:
        return Fraction(self.number)

    def __str__(self) -> str:
        return str(self.number)


@dataclass(frozen=True)
class Operation:
    """Two expressions joined by a sign."""

    left: "Expression"
    sign: str
    right: "Expression"

    @cached_property
    def value(self) -> Fraction:
        """The exact value. Raises `ZeroDivisionError` if it divides by zero."""
        value: Fraction = _OPERATIONS[self.sign](self.left.value, self.right.value)
        return value

    def __str__(self) -> str:
        """The expression with no more brackets than it needs."""
        left, right = str(self.left), str(self.right)
        if _precedence(self.left) < _precedence(self):
            left = f"({left})"
        if _precedence(self.right) < _precedence(self) + (self.sign in "-/"):
            right = f"({right})"
        return f"{left} {self.sign} {right}"


Expression = Leaf | Operation


def _precedence(expression: Expression) -> int:
    if isinstance(expression, Leaf):
        return 3
    return 2 if expression.sign in "*/" else 1


def numbers_in(expression: Expression) -> list[int]:
    if isinstance(expression, Leaf):
        return [expression.number]
    return numbers_in(expression.left) + numbers_in(expression.right)


def steps_in(expression: Expression) -> Iterator[Operation]:
    """An expression's operations, in an order in which they can be worked out."""
    if isinstance(expression, Operation):
        yield from steps_in(expression.left)
        yield from steps_in(expression.right)
        yield expression


def pretty(expression: Expression) -> str:
    return str(expression).translate(str.maketrans(SIGNS))


def canonical(expression: Expression) -> str:
    """A text that is equal for expressions that differ only in the order of terms or factors."""
    if isinstance(expression, Leaf):
        return str(expression)
    plus, minus = "+-" if expression.sign in "+-" else "*/"

    def terms(part: Expression, inverted: bool) -> list[str]:
        if isinstance(part, Operation) and part.sign in (plus, minus):
            return terms(part.left, inverted) + terms(part.right, inverted != (part.sign == minus))
        return [(minus if inverted and canonical(part) + minus != "1/" else plus) + canonical(part)]

    return f"({''.join(sorted(terms(expression, False)))})"
