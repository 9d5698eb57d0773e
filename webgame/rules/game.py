"""The interface that every game implements: `Game`, `State` and `Result`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, NamedTuple, Self

from webgame.rules.daily_table import DailyTable
from webgame.rules.dice import Roll, Source
from webgame.rules.errors import IllegalMove, quoted
from webgame.rules.options import Options, Plain
from webgame.rules.words import counted

HINT = "hint"
"""The move that asks for a hint."""
HINTED = "?"
"""The prefix of a step that records a hint. Such a step cannot be undone."""


class Degree(StrEnum):
    """How well a game was won, or how badly it was lost. The ids are public."""

    CLEAN = "clean"
    COSTLY = "costly"
    NEAR = "near"
    FAR = "far"

    @property
    def won(self) -> bool:
        return self in (Degree.CLEAN, Degree.COSTLY)


class DegreeWords(NamedTuple):
    """A game's own name for a degree, and what earns it."""

    name: str
    meaning: str


@dataclass(frozen=True)
class Result:
    """How a game ended."""

    degree: Degree | None
    """None where there is nothing to win, as with a free roll."""
    headline: str
    facts: Mapping[str, Any]
    """The game's own part of `detail`."""
    carry: Mapping[str, Plain] = field(default_factory=dict)
    """What the player keeps, such as hit points, as options for another game."""
    affects_streak: bool = True
    """Whether it counts for the streak, which it does not if the player had no part in it."""
    good_calls: int = 0
    """How often the player rightly said that a roll could not be won."""
    manner: str = ""
    """Words to follow "won the game" in a sentence. If empty, the headline follows."""

    @property
    def outcome(self) -> Literal["won", "lost"] | None:
        if self.degree is None:
            return None
        return "won" if self.degree.won else "lost"

    @property
    def detail(self) -> Mapping[str, Any]:
        """What an embedding page is told. Its keys are public."""
        return {**self.facts, "degree": self.degree.value} if self.degree else self.facts


class State(ABC):
    """An immutable position. It does exactly one of: want dice, offer moves, have a result.

    A move is short text with no space or `@`, and does not start with a digit.
    """

    options: Any

    @property
    @abstractmethod
    def dice_wanted(self) -> int: ...

    @property
    @abstractmethod
    def moves(self) -> Sequence[str]:
        """The legal moves, the most obvious first."""

    @property
    @abstractmethod
    def result(self) -> Result | None: ...

    @abstractmethod
    def after_roll(self, roll: Roll) -> Self: ...

    @abstractmethod
    def after_move(self, step: str) -> Self:
        """The position after a step that `allows` has passed."""

    @abstractmethod
    def describe(self, step: str) -> str:
        """A step in words, such as "put the 5 in the top hundreds"."""

    @property
    def rerolling(self) -> bool:
        """Whether the dice wanted replace some of the last roll, and so are not a new roll."""
        return False

    @property
    def events(self) -> Mapping[str, int]:
        """How often each of `Game.events` has happened so far, by its key in `Result.detail`."""
        return {}

    @property
    def event_dice(self) -> Roll:
        """The dice of the roll that was counted in `events` last."""
        return ()

    @property
    def dice_words(self) -> str:
        """The dice to roll, in words, for a player who rolls their own."""
        return counted(self.dice_wanted, "die", "dice")

    def deal(self, draw: Source) -> Roll:
        return tuple(draw(6) + 1 for _ in range(self.dice_wanted))

    def check_roll(self, roll: Roll) -> None:  # noqa: B027
        """Refuses a physical roll that `deal` would never have dealt."""

    def step_for(self, move: str) -> str:
        """The step that records a player's move. Any search happens here, never in a replay."""
        if move not in self.moves:
            raise IllegalMove(f"The move {quoted(move)} is not possible now.")
        return move

    def allows(self, step: str) -> bool:
        """Whether a recorded step can follow this position."""
        return step in self.moves


@dataclass(frozen=True)
class Setup:
    """A named set of options: a preset, or a next game to offer after one ends."""

    name: str
    options: Options
    note: str = ""
    open_option: str = ""
    """An option that the player may change on choosing this, such as the next opponent."""
    warning: str = ""
    """What choosing this would erase, if that needs confirming."""
    variant: bool = False
    """Whether a preset uses a rule of ours as well as the original designer's."""

    @classmethod
    def of(
        cls, kind: type[Options], name: str, note: str, variant: bool = False, **options: object
    ) -> Self:
        return cls(name, kind.read(options), note, variant=variant)


def _same_again(state: Any, origin: Any) -> Sequence[Setup]:
    return [Setup("Play again", origin)]


@dataclass(frozen=True)
class FreeRoller:
    """A game's mode with nothing to win, which every member of a group can roll in."""

    options: Mapping[str, Plain]
    describe: Callable[[Any], str]
    """Describes a finished state for the group's log, in words that follow a nickname."""


@dataclass(frozen=True)
class PartyRules:
    """How a party takes turns at a game, each going on from where the last one left off."""

    left: Callable[[Any], Mapping[str, Plain] | None]
    """The options that a state leaves to the next player, or None if nothing is left to do."""
    spent: Callable[[Any], Mapping[str, Plain]]
    """What a player who breaks off in a state keeps, in the form of `Result.carry`."""
    describe: Callable[[Any], str]
    """Describes a turn by its last state, in words that follow a nickname."""
    overview: Callable[[Any, Any], State]
    """The whole task as a state to draw, given its first options and those left, or None."""
    headline: str
    """The headline of a turn that its player survives without finishing the task."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """One game's description: all that shared code may know about it."""

    id: str
    """Its name in addresses, commands and stored records. It can never change."""
    folder: str
    """The name of its folders in rules/, odds/, templates/games/ and static/games/."""
    name: str
    purpose: str
    """Its job in a larger game, such as "Pick a lock"."""
    short_purpose: str
    """Its purpose in one word, to head a column."""
    pitch: str
    credit: str
    options: type[Options]
    start: Callable[[Any], State]
    presets: Sequence[Setup]
    degrees: Mapping[Degree, DegreeWords]
    """The degrees that its results can have, best first."""
    next_games: Callable[[Any, Any], Sequence[Setup]] = _same_again
    """The games to offer next, given a finished state and the options first chosen."""
    daily_tables: Sequence[DailyTable] = ()
    """Its daily settings, oldest first. With none, every daily round is the first preset."""
    uses_hit_points: bool = False
    """Whether it is played for the character's hit points, so that to lose is to die."""
    events: Mapping[str, str] = field(default_factory=dict)
    """The events that an adventure can attach effects to.

    Each maps to the key of `Result.detail` that counts how often it happened.
    """
    headline_says_won: bool = False
    """Whether the headline of a win says so, and needs no "Won" before it."""
    free_roller: FreeRoller | None = None
    party: PartyRules | None = None
    """If a group can play it together. Its folders then hold `party.html` and `party.css`."""

    def preset_name(self, options: Options) -> str:
        return next((preset.name for preset in self.presets if preset.options == options), "")
