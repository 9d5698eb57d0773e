"""A game played on its own, with the player's tally of wins and losses."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from webgame.play.actions import Transition
from webgame.play.progress import Progress
from webgame.rules.errors import InputError
from webgame.rules.game import Game
from webgame.rules.options import Options
from webgame.rules.record import Record, options_text, read_options


class Tally(NamedTuple):
    """How a player has done at one game."""

    won: int = 0
    lost: int = 0
    streak: int = 0
    best: int = 0
    hints: int = 0
    good_calls: int = 0

    def after(self, record: Record) -> "Tally":
        """Counts one more finished game."""
        result = record.result
        assert result
        won = result.outcome == "won"
        streak = self.streak if not result.affects_streak else self.streak + 1 if won else 0
        return Tally(
            self.won + won,
            self.lost + (not won),
            streak,
            max(self.best, streak),
            self.hints + record.hints,
            self.good_calls + result.good_calls,
        )


@dataclass(frozen=True)
class Solo:
    """All that is kept of one player's solo play at one game."""

    progress: Progress
    origin: Options
    """The options that the player chose. Those in play differ once wounds and such carry on."""
    tally: Tally = Tally()  # noqa: RUF009

    @classmethod
    def begin(cls, game: Game, options: Options, seed: str) -> Self:
        return cls(Progress(Record.begin(game, options), seed), options)

    @classmethod
    def load(cls, stored: Mapping[str, Any]) -> Self | None:
        """Reads what `dump` wrote, or gives None if that is missing or unreadable."""
        try:
            progress = Progress.load(stored["seat"])
            game, origin = progress.record.game, progress.record.options
            if "origin" in stored:
                origin = read_options(game, stored["origin"])
            if "last" in stored:
                progress = replace(progress, last_game=Progress.load(stored["last"]))
            return cls(progress, origin, Tally(*stored["tally"]))
        except (KeyError, InputError):
            return None

    def dump(self) -> dict[str, Any]:
        """The values for a session. Their keys are a stored format."""
        stored: dict[str, Any] = {"seat": self.progress.dump(), "tally": self.tally}
        if self.origin != self.progress.record.options:
            stored["origin"] = options_text(self.origin)
        if self.progress.last_game:
            stored["last"] = self.progress.last_game.dump()
        return stored

    def after(self, transition: Transition) -> "Solo":
        record = transition.after.record
        origin = record.options if transition.switched else self.origin
        tally = self.tally.after(record) if transition.finished else self.tally
        return Solo(transition.after, origin, tally)

    @property
    def in_progress(self) -> bool:
        record = self.progress.record
        return record.status == "playing" and bool(record.previous or record.options != self.origin)

    @property
    def carries_on(self) -> bool:
        """Whether it has ended with something, such as mutations, that the next game would keep."""
        record = self.progress.record
        if not (record.result and (record.result.carry or record.options != self.origin)):
            return False
        return any(
            s.options != self.origin for s in record.game.next_games(record.state, self.origin)
        )

    def switched_to(self, options: Options) -> Self:
        record = Record.begin(self.progress.record.game, options)
        return replace(self, progress=self.progress.with_new_game(record), origin=options)
