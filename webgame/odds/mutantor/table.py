"""The printed table of difficulty of MUTANTOR!."""

from webgame.odds.tables import DifficultyTable
from webgame.rules.mutantor.trial import MutantorOptions

TABLE = DifficultyTable(
    figure="The chance to reach the target in five rolls, if mutations stay.",
    options=MutantorOptions.read({"rolls": 5}),
    row_axis="Target",
    rows={str(target): {"target": target} for target in range(15, 65, 5)},
    column_axis="Mutations and pushes",
    columns={
        "None": {},
        "None, three pushes": {"pushes": 3},
        "Threes": {"mutations": "3"},
        "Threes, three pushes": {"mutations": "3", "pushes": 3},
        "Threes and fives": {"mutations": "3,5"},
    },
)
