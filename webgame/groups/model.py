"""The stored data of groups. Each dataclass is a row of one table, field for field."""

import json
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

import msgspec

from webgame.play.effects import SheetEffects
from webgame.play.progress import Progress
from webgame.play.sheet import Sheet
from webgame.rules.game import Degree, Game
from webgame.rules.games import find_game
from webgame.rules.options import Options, Plain
from webgame.rules.record import Record

MILLIONTHS = 1_000_000
"""A chance of 1, as stored. Millionths add up alike in every database."""
SENT = "sent"
"""The tone of the log line that announces a challenge."""
NOTICE = "aside"
"""The tone of a log line shown with no nickname. It is stored under the game master."""
PARTY_WON, PARTY_LOST = f"{NOTICE} won", f"{NOTICE} lost"


def options_json(options: Options) -> str:
    return json.dumps(options.plain, ensure_ascii=False)


@lru_cache(maxsize=512)
def read_sheet(text: str) -> Sheet:
    return Sheet.read(json.loads(text))


@lru_cache(maxsize=512)
def _read_effects(text: str) -> SheetEffects:
    return SheetEffects.read(json.loads(text))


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
    """The sum of the member's entries. Only `entries` changes it."""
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


class TurnOrder(StrEnum):
    """Whether a challenge is a party fight, and if so who goes next."""

    NONE = ""
    IN_ORDER = "order"
    WHEN_READY = "ready"


class ChallengeOutcome(NamedTuple):
    """What follows from a result: a text for the player, and effects on their sheet."""

    text: str
    effects: SheetEffects


Outcomes = dict[str, ChallengeOutcome]
"""Outcomes under `win` and `lose`, and under any degree that has one in place of those."""


def write_outcomes(outcomes: Outcomes) -> str:
    plain = {key: (text, effects.plain) for key, (text, effects) in outcomes.items()}
    return json.dumps(plain, ensure_ascii=False)


@lru_cache(maxsize=512)
def _read_outcomes(stored: str) -> Outcomes:
    return {
        key: ChallengeOutcome(text, SheetEffects.read(effects))
        for key, (text, effects) in json.loads(stored).items()
    }


class _ChallengeText:
    """Reads the fields that a plan and a sent challenge both store as text."""

    __slots__ = ()
    game_id: str
    options_json: str
    outcomes_json: str

    @property
    def game(self) -> Game:
        return find_game(self.game_id)

    @property
    def terms(self) -> dict[str, Plain]:
        return dict(json.loads(self.options_json))

    @property
    def outcomes(self) -> Outcomes:
        return _read_outcomes(self.outcomes_json)


@dataclass(frozen=True, slots=True)
class ChallengePlan(_ChallengeText):
    """A challenge as the game master writes it, before it is sent."""

    title: str
    game_id: str
    options_json: str
    to: tuple[str, ...] = ()
    """The ids of the chosen members. If empty, all who are players when it is sent."""
    same_dice: bool = False
    story: str = ""
    outcomes_json: str = "{}"
    secret: bool = False
    turns: str = TurnOrder.NONE
    order: tuple[str, ...] = ()
    """The ids of those who go first in a party fight. The others follow by nickname."""


@dataclass(frozen=True, slots=True)
class Draft:
    """A challenge that is saved for later, and that only the game master sees."""

    id: str
    group_id: str
    number: int
    """Its place among the group's drafts."""
    plan_json: str

    @property
    def plan(self) -> ChallengePlan:
        return msgspec.json.decode(self.plan_json, type=ChallengePlan)


@dataclass(frozen=True, slots=True)
class Challenge(_ChallengeText):
    """A game that the game master has sent to some members."""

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
    """Whether the players are not told beforehand what they stand to gain and lose."""
    turns: str = TurnOrder.NONE
    left_json: str | None = None
    """The options that a party fight's turns so far have left, in place of the first ones."""
    degree: str | None = None
    """How a party fight ended, once it has."""

    @property
    def terms_left(self) -> dict[str, Plain]:
        """The terms of an attempt that begins now."""
        return {**self.terms, **json.loads(self.left_json or "{}")}

    @property
    def won(self) -> bool:
        return self.degree is not None and Degree(self.degree).won

    def outcome_at(self, degree: str | None) -> ChallengeOutcome | None:
        if degree is None:
            return None
        return self.outcomes.get(degree) or self.outcomes.get(
            "win" if Degree(degree).won else "lose"
        )


class AttemptStage(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    ENDED = "ended"
    """The game is over but not yet reviewed, as a move never waits for a solver."""
    DONE = "done"
    SKIPPED = "skipped"
    """A turn in a party fight that the game master passed over, or broke off."""
    UNPLAYED = "unplayed"
    """A turn that had not come when its party fight ended."""
    UNFINISHED = "unfinished"
    """A daily round that closed before its end. It is only shown, and never stored."""


OPEN_STAGES = AttemptStage.WAITING, AttemptStage.PLAYING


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
    """Its place in the order of a party fight."""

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
        return self.stage in (AttemptStage.ENDED, AttemptStage.DONE) or self.passed_over

    @property
    def passed_over(self) -> bool:
        """Whether it is over with no result."""
        return self.stage in (AttemptStage.SKIPPED, AttemptStage.UNPLAYED)

    @property
    def status(self) -> str:
        """`won` or `lost`, or else its stage.

        A finished game that is neither was `rolled`, or in a party fight `fought`.
        """
        if self.passed_over or not self.over:
            return str(self.stage)
        return self.outcome or ("rolled" if self.turn is None else "fought")

    @property
    def progress(self) -> Progress:
        return Progress(Record.read(self.record), self.seed, self.revision, self.draft)


@dataclass(frozen=True, slots=True)
class LogLine:
    """A line of a group's log, shown as a member's nickname and then this text."""

    group_id: str
    number: int
    member_id: str
    text: str
    at: int
    tone: str = ""
    """The kind of line: `won`, `lost`, `roll`, `turn`, one of the tones above, or ""."""
    attempt_id: str | None = None

    @property
    def is_notice(self) -> bool:
        return self.tone.startswith(NOTICE)


class Cause(StrEnum):
    """Why a sheet changed."""

    OPENING = "opening"
    EDIT = "edit"
    DAMAGE = "damage"
    HEALING = "healing"
    GIFT = "gift"
    ITEM = "item"
    GAME = "game"
    OUTCOME = "outcome"
    UNDO = "undo"


class EntryState(StrEnum):
    HELD = "held"
    """Made during a fight, and waiting for its end."""
    APPLIED = "applied"
    UNDONE = "undone"
    """Reversed by a later entry. Both count in the sum."""
    CANCELLED = "cancelled"
    """Undone while it was held, so that it never changed anything."""


UNAPPLIED_STATES = EntryState.HELD, EntryState.CANCELLED


@dataclass(frozen=True, slots=True)
class Entry:
    """One change to a member's sheet, with its cause."""

    id: str
    group_id: str
    member_id: str
    number: int
    """Its place among the member's entries, in the order in which they were applied."""
    cause: str
    about: str
    """A challenge's title, an item, or the game master's reason. It outlives what it names."""
    state: str
    asked_json: str
    applied_json: str
    """What it really changed: 8 damage takes only 3 hit points from someone who has 3."""
    at: int
    by_master: bool = False
    waited: bool = False
    """Whether it was held until the end of a fight."""
    line: int | None = None
    """The number of the log's line that shows it, for as long as the log keeps that."""
    source_id: str | None = None
    """The attempt or party fight that it came from, or the entry that it undoes."""

    @property
    def asked(self) -> SheetEffects:
        return _read_effects(self.asked_json)

    @property
    def applied(self) -> SheetEffects:
        return _read_effects(self.applied_json)

    @property
    def shown(self) -> SheetEffects:
        """What it changed or, if it has not been applied, what it asks for."""
        return self.asked if self.state in UNAPPLIED_STATES else self.applied

    @property
    def can_undo(self) -> bool:
        return self.cause != Cause.OPENING and self.state in (EntryState.HELD, EntryState.APPLIED)
