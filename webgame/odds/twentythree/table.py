"""The printed table of difficulty of 23."""

from webgame.odds.tables import DifficultyTable
from webgame.rules.twentythree.options import PuzzleOptions
from webgame.rules.twentythree.puzzle import PRIMES

TABLE = DifficultyTable(
    figure="The chance to solve one roll, if a roll with no solution loses.",
    options=PuzzleOptions.read({"unsolvable": "lose"}),
    row_axis="Target",
    rows={str(prime): {"target": prime} for prime in PRIMES if 7 <= prime <= 47},
    column_axis="Dice",
    columns={
        "Three": {"dice": 3},
        "Four": {"dice": 4},
        "Four, whole numbers": {"dice": 4, "fractions": "no"},
        "Any of four": {"dice": 4, "use": "any"},
        "Five": {"dice": 5},
    },
)
