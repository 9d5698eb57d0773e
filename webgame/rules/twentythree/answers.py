"""Reads and judges a typed answer, written as one sum or as steps."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from webgame.rules.errors import TryAgain, Unreadable, quoted
from webgame.rules.twentythree.expression import (
    Expression,
    Operation,
    numbers_in,
    pretty,
    steps_in,
)
from webgame.rules.twentythree.options import PuzzleOptions
from webgame.rules.twentythree.sums import NO_DECIMALS, read_sum, tokens_of, with_plain_signs
from webgame.rules.twentythree.worked_steps import has_steps, work_through
from webgame.rules.words import counted, listed, signed

MAX_LENGTH = 200


def judge(text: str, numbers: Sequence[int], options: PuzzleOptions) -> Expression:
    """Reads a right answer. Raises `TryAgain` for a wrong one, and `Unreadable` for nonsense."""
    try:
        answer = read_answer(text)
    except Unreadable:
        if len(text) > MAX_LENGTH or not has_steps(text):
            raise
        answer = work_through(text, numbers, partial(check_step, options=options), options.use)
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
    """Reads an answer that is written as one sum."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"That answer is too long: the limit is {MAX_LENGTH} characters.")
    plain = with_plain_signs(text)
    if re.search(r"\d[.,]\d", plain):
        raise Unreadable(NO_DECIMALS)
    sides = [side for side in plain.split("=") if side.strip()]
    sums = [side for side in sides if not side.strip().isdecimal()] or sides[:1]
    if not sums:
        raise Unreadable("Type your answer first, such as 3 × 6 + 4 + 1.")
    if len(sums) > 1:
        raise Unreadable("Write the answer as one sum, with brackets, such as (2 + 3) × 5 − 2.")
    return read_sum(tokens_of(sums[0]))
