"""The one interface behind which every game lives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from webgame.rules.daily_table import DailyTable
from webgame.rules.dice import Roll, Source
from webgame.rules.errors import IllegalMove, quoted
from webgame.rules.options import Options, Plain
from webgame.rules.words import counted

HINT = "hint"
"""The move that asks for a hint."""
HINTED = "?"
"""Starts the step that records a hint, which makes it final."""


@dataclass(frozen=True)
class Result:
    outcome: Literal["won", "lost"] | None
    """None where there is nothing to win, as with a free roll."""
    headline: str
    detail: Mapping[str, Any]
    """What an embedding page is told. Its keys are public."""
    carry: Mapping[str, Plain] = field(default_factory=dict)
    """What stays with the player, as options for another game."""
    affects_streak: bool = True
    """False if the player had no part in the outcome."""
    good_calls: int = 0
    """How often the player rightly said that a roll could not be won."""
    manner: str = ""
    """What follows "won the game" in a sentence, if not a colon and the headline."""


class State(ABC):
    """An immutable position. It wants dice, or offers moves, or has a result: exactly one.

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
        """A step from here as an instruction, such as "put the 5 in the top hundreds"."""

    @property
    def dice_words(self) -> str:
        """The dice wanted, for a player who rolls their own."""
        return counted(self.dice_wanted, "die", "dice")

    def deal(self, draw: Source) -> Roll:
        return tuple(draw(6) + 1 for _ in range(self.dice_wanted))

    def check_roll(self, roll: Roll) -> None:  # noqa: B027
        """Refuses a physical roll that `deal` would never have dealt."""

    def step_for(self, move: str) -> str:
        """How a player's move is recorded. Any search happens here, and never in a replay."""
        if move not in self.moves:
            raise IllegalMove(f"The move {quoted(move)} is not possible now.")
        return move

    def allows(self, step: str) -> bool:
        """Whether a recorded step can follow this position."""
        return step in self.moves


@dataclass(frozen=True)
class Setup:
    """Options with a name: a preset, or a way to play on after a game."""

    name: str
    options: Options
    note: str = ""
    open_option: str = ""
    """An option that the player may set anew on taking this up, such as the next opponent."""
    warning: str = ""
    """What taking this up would erase, if that deserves a second tap."""
    variant: bool = False
    """Whether a preset plays by a rule of ours, and not by the designer's alone."""

    @classmethod
    def of(
        cls, kind: type[Options], name: str, note: str, variant: bool = False, **options: object
    ) -> Self:
        return cls(name, kind.read(options), note, variant=variant)


def _same_again(state: Any, origin: Any) -> Sequence[Setup]:
    return [Setup("Play again", origin)]


@dataclass(frozen=True)
class FreeRoller:
    """A game's way to roll with nothing to win, which every member of a group is given."""

    options: Mapping[str, Plain]
    describe: Callable[[Any], str]
    """Tells a finished state for the group's log, in words that follow a nickname."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """All that shared code may ask about a game."""

    id: str
    """Its name in addresses, commands and stored records. It can never change."""
    folder: str
    """The name of its folders in rules/, odds/, templates/games/ and static/games/."""
    name: str
    purpose: str
    """Its job in a larger game, such as "Pick a lock"."""
    short_purpose: str
    """The same in one word, to head a column."""
    pitch: str
    credit: str
    options: type[Options]
    start: Callable[[Any], State]
    presets: Sequence[Setup]
    next_games: Callable[[Any, Any], Sequence[Setup]] = _same_again
    """The ways to play on from a finished state, given the options that the player first chose."""
    daily_tables: Sequence[DailyTable] = ()
    """Oldest first. With none, every daily round is the first preset."""
    uses_hit_points: bool = False
    """Whether it is played for the character's hit points, so that to lose is to die."""
    events: Mapping[str, str] = field(default_factory=dict)
    """What an adventure may attach effects to, each with its key in `Result.detail`."""
    headline_says_won: bool = False
    """Whether the headline of a win says so, and needs no "Won" before it."""
    free_roller: FreeRoller | None = None

    def preset_name(self, options: Options) -> str:
        return next((preset.name for preset in self.presets if preset.options == options), "")
