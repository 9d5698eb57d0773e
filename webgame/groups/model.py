"""The stored data of groups. Each dataclass is a row of one table, field for field."""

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

MILLIONTHS = 1_000_000
"""A chance of 1, as stored. Millionths add up alike in every database."""
SENT = "sent"
"""The tone of the log line that announces a challenge."""
NOTICE = "aside"
"""The tone of a log line shown with no nickname. It is stored under the game master."""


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
    """The value from which the server's key derives the invitation. Alone it opens nothing."""
    created: int
    version: int = 0
    """A counter that rises whenever the dashboard has something new to show."""
    sheets_locked: bool = False
    """Whether only the game master, and games, may change the sheets."""
    tv_nonce: str = ""
    """The value from which the TV's link is derived."""
    tv_invitation: bool = False
    """Whether the TV shows the invitation."""

    def local(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, ZoneInfo(self.zone))


@dataclass(frozen=True, slots=True)
class Member:
    """A person in a group, with their character sheet."""

    id: str
    group_id: str
    nickname: str
    master: bool
    nonce: str
    """The value from which the private link is derived. A new one signs every device out."""
    sheet_json: str
    joined: int
    # Running totals of the daily, so that all-time standings cost the same after any years.
    wins: int = 0
    played: int = 0
    mistake_cost: int = 0
    streak: int = 0
    """The days in a row with a finished round, up to `streak_day`."""
    streak_day: int = 0
    plays_from: int | None = 0
    """The first day whose rounds are theirs to play. None for a game master who only watches."""

    @property
    def is_player(self) -> bool:
        return self.plays_from is not None

    @property
    def sheet(self) -> Sheet:
        return read_sheet(self.sheet_json)


@dataclass(frozen=True, slots=True)
class Challenge:
    """A game that the game master has sent to one member or to all."""

    id: str
    group_id: str
    number: int
    title: str
    game_id: str
    options_json: str
    """Its options, without those that each member's sheet supplies."""
    same_dice: bool
    sent: int
    story: str = ""
    outcomes_json: str = "{}"
    secret: bool = False
    turns: str = ""
    left_json: str | None = None
    degree: str | None = None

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
    """The game is over but not yet reviewed, as a move never waits for a solver."""
    DONE = "done"


@dataclass(frozen=True, slots=True)
class Attempt:
    """A member's game: a daily round (it has a day), a challenge, or the free roller."""

    id: str
    group_id: str
    member_id: str
    game_id: str
    seed: str
    day: int | None = None
    challenge_id: str | None = None
    number: int = 1
    """Which try at the challenge this is."""
    stage: str = AttemptStage.WAITING
    record: str = ""
    revision: int = 0
    draft: str = ""
    sheet_json: str = ""
    """The sheet that the member brought to it."""
    outcome: str | None = None
    headline: str = ""
    mistake_cost: int | None = None
    """The chance of winning that its moves gave away, in millionths, once reviewed."""
    changed: int = 0
    turn: int | None = None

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
        """One of `waiting`, `playing`, `won`, `lost`, or `rolled` if there was nothing to win."""
        return self.outcome or ("rolled" if self.over else str(self.stage))

    @property
    def progress(self) -> Progress:
        return Progress(Record.read(self.record), self.seed, self.revision, self.draft)


@dataclass(frozen=True, slots=True)
class LogLine:
    """An entry in a group's log, shown as a member's nickname and then this text."""

    group_id: str
    number: int
    member_id: str
    text: str
    at: int
    tone: str = ""
    """The kind of line: `won`, `lost`, `roll`, `SENT`, `NOTICE`, or ""."""
    attempt_id: str | None = None

    @property
    def is_notice(self) -> bool:
        return self.tone == NOTICE
