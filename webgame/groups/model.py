"""What a group keeps. Each class is a row of one table, field for field."""

import json
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from functools import lru_cache
from zoneinfo import ZoneInfo

from webgame.play.progress import Progress
from webgame.play.sheet import Sheet
from webgame.rules.game import Game
from webgame.rules.games import find_game
from webgame.rules.options import Options, Plain
from webgame.rules.record import Record

WHOLE = 1_000_000
"""Chances are stored in millionths, so that they add up alike in every database."""
NOTICE = "aside"
"""The tone of a line that stands without a nickname. It is filed under the game master."""


def options_json(options: Options) -> str:
    return json.dumps(options.plain, ensure_ascii=False)


@lru_cache(maxsize=512)
def read_sheet(text: str) -> Sheet:
    return Sheet.read(json.loads(text))


@dataclass(frozen=True, slots=True)
class Group:
    id: str
    name: str
    zone: str
    nonce: str
    """Picks the invitation, together with the server's key. It tells nothing on its own."""
    created: int
    version: int = 0
    """Rises whenever there is something new to show at the table."""

    def local(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, ZoneInfo(self.zone))


@dataclass(frozen=True, slots=True)
class Member:
    id: str
    group_id: str
    nickname: str
    master: bool
    nonce: str
    """Picks the private link. A new one also signs every device out."""
    sheet_json: str
    joined: int
    # Running totals of the daily, so that all-time standings cost the same after any years.
    wins: int = 0
    played: int = 0
    lost: int = 0

    @property
    def sheet(self) -> Sheet:
        return read_sheet(self.sheet_json)


@dataclass(frozen=True, slots=True)
class Challenge:
    id: str
    group_id: str
    number: int
    title: str
    game_id: str
    options_json: str
    """Without the options that each member's sheet supplies."""
    same_dice: bool
    sent: int

    @property
    def game(self) -> Game:
        return find_game(self.game_id)

    @property
    def terms(self) -> dict[str, Plain]:
        return dict(json.loads(self.options_json))


class AttemptStage(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    ENDED = "ended"
    """Over, but still to be reviewed: a move never waits for a solver."""
    DONE = "done"


@dataclass(frozen=True, slots=True)
class Attempt:
    """A member's go at a daily round (it has a day), a challenge, or the free roller."""

    id: str
    group_id: str
    member_id: str
    game_id: str
    seed: str
    day: int | None = None
    challenge_id: str | None = None
    number: int = 1
    """Counts the tries at a challenge."""
    stage: str = AttemptStage.WAITING
    record: str = ""
    revision: int = 0
    draft: str = ""
    sheet_json: str = ""
    """The sheet that the member brought to it."""
    outcome: str | None = None
    headline: str = ""
    lost: int | None = None
    """The chance lost to choices, once reviewed."""
    changed: int = 0

    @property
    def game(self) -> Game:
        return find_game(self.game_id)

    @property
    def date(self) -> date | None:
        return None if self.day is None else date.fromordinal(self.day)

    @property
    def is_free(self) -> bool:
        return self.day is None and self.challenge_id is None

    @property
    def over(self) -> bool:
        return self.stage in (AttemptStage.ENDED, AttemptStage.DONE)

    @property
    def status(self) -> str:
        """`waiting`, `playing`, `won`, `lost`, or `rolled` where there was nothing to win."""
        return self.outcome or ("rolled" if self.over else str(self.stage))

    @property
    def progress(self) -> Progress:
        return Progress(Record.read(self.record), self.seed, self.revision, self.draft)


@dataclass(frozen=True, slots=True)
class LogLine:
    """An entry in the table's log: a member's nickname, and then this text."""

    group_id: str
    number: int
    member_id: str
    text: str
    at: int
    tone: str = ""
    """`won`, `lost`, `roll`, `NOTICE`, or nothing."""
    attempt_id: str | None = None

    @property
    def is_notice(self) -> bool:
        return self.tone == NOTICE
