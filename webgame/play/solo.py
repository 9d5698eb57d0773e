"""What a session keeps for one game played on its own."""

import re
import secrets
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from flask import request

from webgame.play.progress import Progress
from webgame.rules.errors import InputError
from webgame.rules.game import Game
from webgame.rules.options import Options
from webgame.rules.record import Record, options_text, read_options
from webgame.web.middleware.sessions import current_session


class Tally(NamedTuple):
    won: int = 0
    lost: int = 0
    streak: int = 0
    best: int = 0
    hints: int = 0
    good_calls: int = 0

    def after(self, record: Record) -> "Tally":
        """With one more finished game."""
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
    progress: Progress
    origin: Options
    """The options that the player chose. Those in play differ once wounds and such carry on."""
    tally: Tally = Tally()  # noqa: RUF009
    last_game: Progress | None = None
    """The finished game that this one followed, kept for Undo until the first move."""

    @classmethod
    def begin(cls, game: Game, options: Options) -> Self:
        return cls(Progress(Record.begin(game, options), first_seed()), options)

    @classmethod
    def load(cls, game: Game) -> Self | None:
        session = current_session()
        try:
            progress = Progress.load(session["seat"])
            origin = (
                read_options(game, session["origin"])
                if "origin" in session
                else progress.record.options
            )
            last_game = Progress.load(session["last"]) if "last" in session else None
            return cls(progress, origin, Tally(*session["tally"]), last_game)
        except (KeyError, InputError):
            return None

    def save(self) -> None:
        session = current_session()
        session.clear()
        session.update(seat=self.progress.dump(), tally=self.tally)
        if self.origin != self.progress.record.options:
            session["origin"] = options_text(self.origin)
        if self.last_game:
            session["last"] = self.last_game.dump()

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
        return replace(
            self, progress=self.progress.moved_to(record), origin=options, last_game=None
        )


def first_seed() -> str:
    """The seed of a first game travels in its form, as only a move writes the session.

    So a first move that is sent twice, with no cookie either time, rolls the same dice.
    """
    offered = re.fullmatch(r"([0-9a-f]{16})\.0", request.form.get("stamp", ""))
    return offered[1] if offered else secrets.token_hex(8)
