"""What the daily's cookie holds, which stays small however many dates are played.

Version 2 is the fields of `DailyHistory`, any of which may be absent. A day is a date's ordinal.
In version 1, a round has no `table_day`.
"""

from copy import deepcopy
from typing import Literal, NamedTuple

import msgspec

from webgame.daily.clock import DEFAULT_ZONE, PlayerClock

DAYS_WITH_MOVES = 4
DAYS_WITH_SCORES = 120
_RECENT_SCORES = 30
"""How many scores matter more to another device than today's moves do."""


class SavedRound(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    """One round. The schedule gives its options, so of its record only the steps are kept."""

    steps: str
    revision: int
    draft: str
    status: str
    on_time: bool
    """Whether it was begun before its date was over."""
    table_day: int = 1
    """The first day of the schedule's table that it was played on."""


class Score(NamedTuple):
    won: int = 0
    finished: int = 0


class DailyHistory(msgspec.Struct):
    """One player's rounds, scores and streaks."""

    version: Literal[1, 2] = 2
    entries: dict[int, dict[str, SavedRound]] = {}
    """The rounds, by day and game. The day of the latest move comes last."""
    scores: dict[int, Score] = {}
    """The scores of days whose entries were dropped, or which did better on another device."""
    runs: list[tuple[int, int]] = []
    """The first and last day of the two latest streaks: a round that ends late can join them."""
    best: int = 0
    zone: str = DEFAULT_ZONE
    """The time zone in which the streak was last extended."""

    def __post_init__(self) -> None:
        self.version = 2  # Whichever was read, this is what will be written.

    def entry(self, day: int, game_id: str) -> SavedRound | None:
        return self.entries.get(day, {}).get(game_id)

    def score(self, day: int) -> Score:
        """A day's score. If it is played again, the first stands unless it was for fewer rounds."""
        kept = self.scores.get(day, Score())
        return max(kept, self.score_of_entries(day), key=lambda score: score.finished)

    def score_of_entries(self, day: int) -> Score:
        statuses = [entry.status for entry in self.entries.get(day, {}).values()]
        return Score(statuses.count("won"), len(statuses) - statuses.count("playing"))

    def all_scores(self) -> dict[int, Score]:
        """The score of every day with a finished round, the oldest first."""
        days = sorted({*self.scores, *self.entries})
        return {day: score for day in days if (score := self.score(day)).finished}

    def streak(self, today: int) -> int:
        """The length of the present streak, which stands until a whole day passes unplayed."""
        return max((last - first + 1 for first, last in self.runs if last >= today - 1), default=0)

    def counts(self, day: int) -> bool:
        """Whether a day is part of one of the two latest streaks."""
        return any(first <= day <= last for first, last in self.runs)

    def allow_for_zone(self, clock: PlayerClock) -> None:
        """Keeps a streak whole when the player's zone has moved east, which can skip a date.

        Monday evening in UTC is Tuesday morning in Sydney, so whoever played then and comes back on
        Wednesday has missed no day. The streak moves up to end yesterday, and keeps its length.
        """
        if not self.runs:
            return
        first, last = self.runs[-1]
        skipped = clock.today.toordinal() - 1 - last
        if 0 < skipped <= clock.days_ahead_of(self.zone):
            # A round begun on the skipped date is owed its day, which finishing could not add now.
            owed = any(entry.on_time for entry in self.entries.get(last + 1, {}).values())
            self.runs.pop()
            self._add_runs([(first + skipped - owed, last + skipped)])
            self.zone = clock.zone

    def write(
        self, day: int, game_id: str, entry: SavedRound, today: int, zone: str = DEFAULT_ZONE
    ) -> None:
        self.entries[day] = self.entries.pop(day, {}) | {game_id: entry}
        if entry.status != "playing" and entry.on_time and day >= today - 1:
            if day >= today or not self.runs:
                self.zone = zone
            self._add_runs([(day, day)])
        if len(self.entries) > DAYS_WITH_MOVES:
            self.forget(today)

    def forget(self, today: int) -> bool:
        """Drops what will be missed least, if it can: never today, or the day being played."""
        if spare := [day for day in list(self.entries)[:-1] if day != today]:
            self._drop_entries(min(spare, key=self._in_progress))
            return True
        return self._drop_score()

    def finished_part(self, today: int) -> "DailyHistory":
        """What goes to another device: the streak, all scores, and today's finished rounds."""
        entries = {
            day: {game_id: entry for game_id, entry in rounds.items() if entry.status != "playing"}
            for day, rounds in self.entries.items()
            if day >= today and self.score_of_entries(day).finished
        }
        return msgspec.structs.replace(self, entries=entries, scores=self.all_scores())

    def shrink(self) -> bool:
        """Makes a `finished_part` smaller, if it can: old scores go, then moves, then the rest."""
        if len(self.scores) > _RECENT_SCORES or not self.entries:
            return self._drop_score()
        day, rounds = next(iter(self.entries.items()))
        del rounds[max(rounds, key=lambda game_id: len(rounds[game_id].steps))]
        if not rounds:
            del self.entries[day]
        return True

    def merged_with(self, other: "DailyHistory", clock: PlayerClock) -> "DailyHistory":
        """Adds another device's `finished_part`. It lowers nothing, and replaces no round."""
        merged = deepcopy(self)
        for day, rounds in other.entries.items():
            merged.entries[day] = rounds | merged.entries.get(day, {})
        for day, theirs in other.scores.items():
            better = Score(*map(max, self.score(day), merged.score(day), theirs))
            if better != merged.score(day):
                merged.scores[day] = better
        if merged.scores != self.scores:
            merged.scores = dict(sorted(merged.scores.items()))  # The first is dropped first.
        if other.runs:
            # If both streaks end on one day, the zone further west lets it stand for longer.
            merged.zone = max(
                (history for history in (self, other) if history.runs),
                key=lambda history: (history.runs[-1][1], -clock.offset(history.zone)),
            ).zone
            merged._add_runs(other.runs)
        merged.best = max(merged.best, other.best)
        return merged

    def _in_progress(self, day: int) -> bool:
        return any(entry.status == "playing" for entry in self.entries[day].values())

    def _drop_entries(self, day: int) -> None:
        if (score := self.score(day)).finished:
            self.scores[day] = score
        del self.entries[day]
        # Two at most, so that the surplus from another device goes gradually.
        for _ in range(min(2, len(self.scores) - DAYS_WITH_SCORES)):
            self._drop_score()

    def _drop_score(self) -> bool:
        return bool(self.scores and self.scores.pop(next(iter(self.scores))))

    def _add_runs(self, added: list[tuple[int, int]]) -> None:
        runs: list[tuple[int, int]] = []
        for first, last in sorted([*self.runs, *added]):
            if runs and first <= runs[-1][1] + 1:
                runs[-1] = runs[-1][0], max(last, runs[-1][1])
            else:
                runs.append((first, last))
        self.runs = runs[-2:]
        self.best = max(self.best, *(last - first + 1 for first, last in runs))
