"""What the daily's cookie holds, which stays small however many dates are played.

Version 1 is the fields of `Diary`. A day is a date's ordinal.
"""

from typing import Literal, NamedTuple

import msgspec

DAYS_WITH_MOVES = 4
DAYS_WITH_SCORES = 120


class Entry(msgspec.Struct, frozen=True, array_like=True):
    """One round. The schedule gives its options, so of its record only the steps are kept."""

    steps: str
    revision: int
    draft: str
    status: str
    on_time: bool
    """Whether it was begun on its own date."""


class Score(NamedTuple):
    won: int = 0
    finished: int = 0


class Diary(msgspec.Struct):
    version: Literal[1] = 1
    entries: dict[int, dict[str, Entry]] = {}
    """By day and game. The day of the latest move comes last."""
    scores: dict[int, Score] = {}
    """What remains of days whose entries were dropped."""
    runs: list[tuple[int, int]] = []
    """The first and last day of the two latest streaks: a round that ends late can join them."""
    best: int = 0

    def entry(self, day: int, game_id: str) -> Entry | None:
        return self.entries.get(day, {}).get(game_id)

    def score(self, day: int) -> Score:
        """If a date is played again, the first score stands unless it was for fewer rounds."""
        statuses = [entry.status for entry in self.entries.get(day, {}).values()]
        fresh = Score(statuses.count("won"), len(statuses) - statuses.count("playing"))
        return max(self.scores.get(day, Score()), fresh, key=lambda score: score.finished)

    def streak(self, today: int) -> int:
        """It stands until a whole day has passed unplayed."""
        first, last = self.runs[-1] if self.runs else (0, -1)
        return last - first + 1 if last >= today - 1 else 0

    def write(self, day: int, game_id: str, entry: Entry, today: int) -> None:
        self.entries[day] = self.entries.pop(day, {}) | {game_id: entry}
        if entry.status != "playing" and entry.on_time and day >= today - 1:
            self._add_to_streak(day)
        if len(self.entries) > DAYS_WITH_MOVES:
            self.forget(today)

    def forget(self, today: int) -> bool:
        """Drops what will be missed least, if it can: never today, or the day being played."""
        if spare := [day for day in list(self.entries)[:-1] if day != today]:
            self._drop_entries(min(spare, key=self._in_progress))
            return True
        return self._drop_score()

    def _in_progress(self, day: int) -> bool:
        return any(entry.status == "playing" for entry in self.entries[day].values())

    def _drop_entries(self, day: int) -> None:
        if (score := self.score(day)).finished:
            self.scores[day] = score
        del self.entries[day]
        if len(self.scores) > DAYS_WITH_SCORES:
            self._drop_score()

    def _drop_score(self) -> bool:
        return bool(self.scores and self.scores.pop(next(iter(self.scores))))

    def _add_to_streak(self, day: int) -> None:
        runs: list[tuple[int, int]] = []
        for first, last in sorted([*self.runs, (day, day)]):
            if runs and first <= runs[-1][1] + 1:
                runs[-1] = runs[-1][0], max(last, runs[-1][1])
            else:
                runs.append((first, last))
        self.runs = runs[-2:]
        self.best = max(self.best, *(last - first + 1 for first, last in runs))
