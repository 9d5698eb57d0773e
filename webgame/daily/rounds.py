"""One date's rounds, as they stand for one player."""

import datetime
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from webgame.daily.clock import PlayerClock
from webgame.daily.history import DailyHistory, SavedRound, Score
from webgame.odds.coach import Review, review
from webgame.odds.errors import Busy
from webgame.odds.games import has_solver
from webgame.odds.pool import SolverPool
from webgame.play.daily_result import RoundResult, result_text
from webgame.play.progress import Progress
from webgame.rules.errors import InputError
from webgame.rules.game import Game
from webgame.rules.games import GAMES
from webgame.rules.record import Record
from webgame.rules.schedule import daily_options, daily_task, table_day_for

SCOPE = "daily"
"""The scope of the daily's dice. Neither it nor a round's seed may ever change."""


@dataclass(frozen=True)
class Day:
    """One date's daily, as one player sees it now."""

    clock: PlayerClock
    date: datetime.date
    history: DailyHistory
    solvers: SolverPool

    @cached_property
    def today(self) -> datetime.date:
        return self.clock.today

    @cached_property
    def last_open(self) -> datetime.date:
        """The latest date to play: today, or one that the player began in a zone further east."""
        begun = map(datetime.date.fromordinal, self.history.entries)
        return max([self.today, *(day for day in begun if day <= self.clock.latest_date_on_earth)])

    @property
    def is_open(self) -> bool:
        return self.date <= self.last_open

    @property
    def days_ago(self) -> int:
        return (self.today - self.date).days

    @property
    def day_before(self) -> "Day":
        return replace(self, date=self.date - datetime.timedelta(1))

    @property
    def number(self) -> int:
        return self.date.toordinal()

    @property
    def is_today(self) -> bool:
        return self.date == self.today

    @cached_property
    def rounds(self) -> list["Round"]:
        return [Round(self, game) for game in GAMES.values()]

    @property
    def to_play(self) -> list["Round"]:
        return [one for one in self.rounds if not one.is_over]

    @property
    def rounds_that_still_count(self) -> list["Round"]:
        """Yesterday's unfinished rounds, if finishing one would add that day to the streak."""
        if self.days_ago != 1 or self.history.counts(self.number):
            return []
        return [one for one in self.to_play if one.on_time]

    @property
    def score(self) -> Score:
        return self.history.score(self.number)

    @property
    def streak(self) -> int:
        return self.history.streak(self.today.toordinal())

    def share_text(self, link: str) -> str:
        """The day's result for a chat."""
        rounds = [RoundResult(one.game, one.status, one.flawless) for one in self.rounds]
        ends_streak = any(last == self.number for _, last in self.history.runs[-1:])
        streak = self.streak if self.is_today or ends_streak else 0
        return f"{result_text('Pips & Peril', self.date, rounds, streak)}\n{link}"


@dataclass(frozen=True)
class Round:
    """One game's round on one date."""

    day: Day
    game: Game

    @property
    def task(self) -> str:
        return daily_task(self.day.number, self.game, table_day=self._table_day)

    @property
    def status(self) -> str:
        """How it stands: `new`, `playing`, `won` or `lost`."""
        return self._entry.status if self._entry else "new"

    @property
    def is_over(self) -> bool:
        return self.status in ("won", "lost")

    @property
    def on_time(self) -> bool:
        """Whether it was begun, or still can be, before its date is over."""
        return self.day.days_ago <= 0 or bool(self._entry and self._entry.on_time)

    @cached_property
    def progress(self) -> Progress:
        seed = f"{self.day.date}-{self.game.id}"
        if entry := self._entry:
            with suppress(InputError):  # A game with no table of its own may change its preset.
                text = self._opening.text + entry.steps
                return Progress.load([text, seed, entry.revision, entry.draft])
        return Progress(self._opening, seed)

    @cached_property
    def review(self) -> Review | None:
        record = self.progress.record
        with suppress(Busy):
            if self.is_over and has_solver(self.game, record.options):
                return review(self.day.solvers.solver(self.game, record.options), record)
        return None

    @property
    def flawless(self) -> bool:
        """Whether there were decisions, and each was the best: the dice have no part in this."""
        return bool(self.review and 0 < self.review.decisions == self.review.best_decisions)

    def write(self, progress: Progress) -> None:
        day, record = self.day, progress.record
        steps = record.text.removeprefix(self._opening.text)
        entry = SavedRound(
            steps, progress.revision, progress.draft, record.status, self.on_time, self._table_day
        )
        day.history.write(day.number, self.game.id, entry, day.today.toordinal(), day.clock.zone)

    @property
    def _entry(self) -> SavedRound | None:
        return self.day.history.entry(self.day.number, self.game.id)

    @property
    def _table_day(self) -> int:
        """A round keeps the table that it was begun on, even if an upgrade has brought another."""
        return self._entry.table_day if self._entry else table_day_for(self.day.number, self.game)

    @cached_property
    def _opening(self) -> Record:
        options = daily_options(self.day.number, self.game, table_day=self._table_day)
        return Record.begin(self.game, options)
