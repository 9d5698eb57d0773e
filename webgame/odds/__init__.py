"""Exact odds under best play. `figures`, `solve` and `difficulty` are public, and no more."""

from fractions import Fraction

from webgame.odds.games import analysis_of
from webgame.odds.twentythree.solve import difficulty, solve
from webgame.rules.games import find_game

__all__ = ["difficulty", "figures", "solve"]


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
