"""The casual player of 23, who solves the rolls that the model of difficulty finds quick."""

from collections import Counter
from fractions import Fraction

from webgame.odds.players import CasualPlayer
from webgame.rules.twentythree.grades import GRADES, MEDIUM_SECONDS, grade
from webgame.rules.twentythree.options import PuzzleOptions, solvable_rolls

SOLVED_GRADES = GRADES[:2]


def solved_rolls(options: PuzzleOptions) -> int:
    hands = Counter(tuple(sorted(roll)) for roll in solvable_rolls(options.dice, options.goal))
    return sum(n for hand, n in hands.items() if grade(hand, options.goal) in SOLVED_GRADES)


def _figures(options: PuzzleOptions) -> dict[str, Fraction]:
    return {"solvable": Fraction(solved_rolls(options), 6**options.dice)}


def _chance(options: PuzzleOptions) -> Fraction:
    """Unless a roll with no solution loses, the game is decided by a roll that has one."""
    solvable = len(solvable_rolls(options.dice, options.goal))
    deciding = 6**options.dice if options.unsolvable == "lose" else solvable
    return Fraction(solved_rolls(options), deciding or 1)


CASUAL_PLAYER = CasualPlayer(
    strategy=(
        "A casual player solves the easy and medium rolls: those that a practised player does "
        f"within {MEDIUM_SECONDS} seconds, by our model of difficulty. On any other they take no "
        "hint, and call No solution or give up. Their figure is a share of all rolls."
    ),
    figures=_figures,
    chance=_chance,
)
