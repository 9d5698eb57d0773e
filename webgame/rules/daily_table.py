"""A game's daily settings, written out in full so that no preset or default can move them.

Never edit a table that has been released. To change a game's dailies, append a table whose
`first_day` lies after the release. A host may upgrade later still, so a stored round says which
table it was played on.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Row = tuple[object, ...]


@dataclass(frozen=True, kw_only=True)
class DailyTable:
    """A game's daily settings from one date on."""

    first_day: int = 1
    """The ordinal of the first date that it covers."""
    task: str
    """A one-line description, as a format string on the options `o`. Only this may be edited."""
    always: Mapping[str, object]
    columns: tuple[str, ...]
    rows: Sequence[Row]
    """The settings from easiest to hardest: a seventh of them for each day, Monday first."""

    def rows_for(self, weekday: int) -> Sequence[Row]:
        share = len(self.rows) // 7
        return self.rows[weekday * share : (weekday + 1) * share]

    def options(self, row: Row) -> dict[str, object]:
        return {**self.always, **dict(zip(self.columns, row, strict=True))}
