"""Exact odds under best play. `figures` and `solve` are public; the rest is private."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import islice

from webgame.odds.games import analysis_of
from webgame.rules.errors import Unreadable
from webgame.rules.games import find_game
from webgame.rules.twentythree.expression import Leaf
from webgame.rules.twentythree.options import PuzzleOptions, read_hand
from webgame.rules.twentythree.search import simplest

__all__ = ["figures", "solve"]


def figures(game: str | int, /, **options: object) -> dict[str, Fraction]:
    """A game's figures, each under the play that is best for it.

    >>> figures("lockpick", tolerance=10)
    {'success': Fraction(155, 324)}

    Raises a `ValueError` for bad options, or for a fight too large to solve.
    """
    found = find_game(game)
    analysis, read = analysis_of(found), found.options.read(options)
    analysis.check_size(read)
    return analysis.figures(read)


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
