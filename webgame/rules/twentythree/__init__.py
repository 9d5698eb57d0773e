"""23: combine the dice with + − × ÷ to make a target."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from webgame.rules.game import Degree, DegreeWords, Game, Setup
from webgame.rules.twentythree import daily
from webgame.rules.twentythree.options import PuzzleOptions, solvable_rolls
from webgame.rules.twentythree.puzzle import PRIMES, Puzzle


def _next_games(puzzle: Puzzle, origin: PuzzleOptions) -> Sequence[Setup]:
    """Offers the same game again and, after a win at a prime, the next prime if it can be made."""
    options = puzzle.options
    next_games = [Setup("Play again", options)]
    if puzzle.answer and options.target in PRIMES[:-1]:
        rung = replace(options, target=PRIMES[PRIMES.index(options.target) + 1])
        if solvable_rolls(rung.dice, rung.goal):
            next_games.insert(0, Setup(f"Climb to {rung.target}", rung, "the next prime"))
    if options != origin:
        next_games.append(Setup(f"Back to {origin.target}", origin))
    return next_games


_preset = partial(Setup.of, PuzzleOptions)
_variant = partial(_preset, variant=True)

GAME = Game(
    id="23",
    folder="twentythree",
    name="23",
    purpose="Solve a problem",
    short_purpose="Solve",
    pitch="Four dice, four signs, one stubborn number. Use every die to make exactly 23.",
    credit=(
        "From Reiner Knizia's Dice Games Properly Explained (Blue Terrier Press, 2010, p. 23), "
        "as retold by Alx Dark."
    ),
    options=PuzzleOptions,
    start=Puzzle,
    presets=(
        _preset("Classic", "Make 23; every roll can be solved"),
        _variant("Prime ladder", "Start at 7, and climb a prime with each win", target=7),
        _variant("Call the bluff", "Some rolls have no solution: spot them", unsolvable="reroll"),
        _variant("Warm-up", "Make 11 from any of the dice", target=11, use="any", fractions="no"),
        _variant("Five dice", "Make 101", target=101, dice=5),
    ),
    next_games=_next_games,
    degrees={
        Degree.CLEAN: DegreeWords("Unaided", "solved with no hint"),
        Degree.COSTLY: DegreeWords("With help", "solved with one hint or more"),
        Degree.NEAR: DegreeWords("A good call", "a right call of No solution that ends the game"),
        Degree.FAR: DegreeWords("Outwitted", "giving up, or a wrong call"),
    },
    daily_tables=daily.TABLES,
)
