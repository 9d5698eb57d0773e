"""The printed table of difficulty of Columns."""

from webgame.odds.tables import DifficultyTable
from webgame.rules.lockpick.lock import LockOptions

TABLE = DifficultyTable(
    figure="The chance to open a lock of three columns, top minus bottom, with the target 0.",
    options=LockOptions.read({}),
    row_axis="Tolerance",
    rows={f"±{each}": {"tolerance": each} for each in (0, 5, 10, 20, 30, 40, 50, 75, 100, 150)},
    column_axis="Lock skill",
    columns={str(skill): {"skill": skill} for skill in (0, 1, 2, 3, 5, 10)},
)
