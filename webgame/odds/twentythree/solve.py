"""`webgame.odds.solve` and `webgame.odds.difficulty`: the public functions of a hand of 23."""

from collections.abc import Iterable
from itertools import islice

from webgame.rules.errors import Unreadable
from webgame.rules.twentythree.difficulty import seconds
from webgame.rules.twentythree.expression import Leaf
from webgame.rules.twentythree.options import PuzzleOptions, read_hand
from webgame.rules.twentythree.search import simplest


def solve(numbers: Iterable[int] | str, **options: object) -> str | None:
    """Finds a simple way to make the target from 3 to 5 numbers, or None. Takes 23's options.

    >>> solve([3, 3, 8, 8], target=24)
    '8 / (3 - 8 / 3)'
    """
    leaves = [Leaf(number) for number in _read_numbers(numbers)]
    solution = simplest(leaves, PuzzleOptions.read(options).goal)
    return None if solution is None else str(solution)


def difficulty(
    numbers: Iterable[int] | str,
    target: object = 23,
    use: object = "all",
    fractions: object = "yes",
    **options: object,
) -> float | None:
    """The seconds that a practised player typically needs, or None. Takes what `solve` takes.

    >>> round(difficulty([1, 3, 4, 6])), difficulty([1, 1, 1, 1])
    (10, None)
    """
    hand, given = _read_numbers(numbers), {"target": target, "use": use, "fractions": fractions}
    return seconds(hand, PuzzleOptions.read(given | options).goal)


def _read_numbers(numbers: Iterable[int] | str) -> tuple[int, ...]:
    if isinstance(numbers, str) or not isinstance(numbers, Iterable):
        return read_hand(str(numbers))
    words = [str(number) for number in islice(numbers, 6)]
    hand = read_hand(" ".join(words))
    if len(hand) != len(words):
        raise Unreadable("Each item of the list must be one whole number from 1 to 20.")
    return hand
