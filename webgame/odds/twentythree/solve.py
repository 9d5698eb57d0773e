"""`webgame.odds.solve`: the public function that solves a hand of 23."""

from collections.abc import Iterable
from itertools import islice

from webgame.rules.errors import Unreadable
from webgame.rules.twentythree.expression import Leaf
from webgame.rules.twentythree.options import PuzzleOptions, read_hand
from webgame.rules.twentythree.search import simplest


def solve(numbers: Iterable[int] | str, **options: object) -> str | None:
    """Finds a simple way to make the target from 3 to 5 numbers, or None. Takes 23's options.

    >>> solve([3, 3, 8, 8], target=24)
    '8 / (3 - 8 / 3)'
    """
    if isinstance(numbers, str) or not isinstance(numbers, Iterable):
        hand = read_hand(str(numbers))
    else:
        words = [str(number) for number in islice(numbers, 6)]
        hand = read_hand(" ".join(words))
        if len(hand) != len(words):
            raise Unreadable("Each item of the list must be one whole number from 1 to 20.")
    solution = simplest([Leaf(number) for number in hand], PuzzleOptions.read(options).goal)
    return None if solution is None else str(solution)
