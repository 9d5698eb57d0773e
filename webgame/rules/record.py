"""The record of a game: its options and steps, which are replayed to get its state.

As text, version 1 is `1 GAME OPTIONS STEP...`. The options are a full query string, and a step
is a roll (its faces as dealt) or a move. So a record replays anywhere, with no key or search.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Literal
from urllib.parse import parse_qs, quote_plus

from webgame.rules.dice import Roll, Source, keyed_source
from webgame.rules.errors import IllegalMove, Unreadable, quoted
from webgame.rules.game import HINTED, Game, Result, State
from webgame.rules.games import find_game
from webgame.rules.options import Options
from webgame.rules.words import listed

VERSION = "1"
MAX_LENGTH = 6000
MAX_STEPS = 100
MAX_STEP = 60


@dataclass(frozen=True, eq=False, slots=True)
class Record:
    """A game's steps so far, and the state that they lead to."""

    game: Game
    state: State
    header: str
    """The record's text before its first step."""
    previous: "Record | None" = None
    step: str = ""
    """The roll or move that led here from `previous`."""
    rolls: int = 0
    """How many rolls there have been. Rolling some dice again does not count as one."""
    hints: int = 0

    @staticmethod
    def begin(game: Game, options: Options) -> "Record":
        options.check_playable()
        return _opening(game, options)

    @staticmethod
    def read(text: str) -> "Record":
        if len(text) > MAX_LENGTH or text.count(" ") > MAX_STEPS + 2:
            raise Unreadable("This record is longer than any game.")
        if text.count(" ") < 2:
            raise Unreadable("This is not the record of a game.")
        if not text.startswith(f"{VERSION} "):
            raise Unreadable("This record is in a format that this server does not know.")
        _, game_id, options, *steps = text.split(" ")
        game = find_game(game_id)
        return reduce(_extended, steps, _opening(game, read_options(game, options)))

    @property
    def text(self) -> str:
        return f"{self.previous.text} {self.step}" if self.previous else self.header

    @property
    def options(self) -> Options:
        options: Options = self.state.options
        return options

    @property
    def result(self) -> Result | None:
        return self.state.result

    @property
    def status(self) -> Literal["playing", "won", "lost"]:
        return (self.result and self.result.outcome) or "playing"

    @property
    def just_rolled(self) -> bool:
        return self.step[:1].isdigit()

    @property
    def can_undo(self) -> bool:
        final = self.just_rolled or self.step.startswith(HINTED) or self.result
        return self.previous is not None and not final

    @property
    def last_step(self) -> str:
        """The last step in words, as an instruction."""
        if not self.previous:
            return "start"
        before = self.previous.state
        if not self.just_rolled:
            return before.describe(self.step)
        return f"{'re-roll to' if before.rerolling else 'roll'} {listed(self.step)}"

    def history(self) -> Iterator["Record"]:
        """The record as it stood at the start and after each step."""
        if self.previous:
            yield from self.previous.history()
        yield self

    def move(self, move: str) -> "Record":
        self._check_unfinished()
        return _extended(self, self.state.step_for(move))

    def next_source(self, key: bytes, scope: str, seed: str) -> Source:
        """Where the next dice come from. Rolling some again leaves the later rolls as they were."""
        again = self.state.rerolling
        return keyed_source(key, scope, seed, self.rolls - again, again)

    def roll(self, source: Source) -> "Record":
        self._check_dice_wanted()
        return _extended(self, _roll_step(self.state.deal(source)))

    def enter_roll(self, roll: Roll) -> "Record":
        """Takes a roll of physical dice."""
        self._check_dice_wanted()
        rolled = _extended(self, _roll_step(roll))
        self.state.check_roll(roll)
        return rolled

    def undo(self) -> "Record":
        if not (self.previous and self.can_undo):
            raise IllegalMove("There is nothing to undo: rolls, hints and endings are final.")
        return self.previous

    def _check_unfinished(self) -> None:
        if self.result:
            raise IllegalMove("This game is over.")

    def _check_dice_wanted(self) -> None:
        self._check_unfinished()
        if not self.state.dice_wanted:
            raise IllegalMove("Make your move before you roll again.")


def _roll_step(roll: Roll) -> str:
    return "".join(map(str, roll))


def options_text(options: Options) -> str:
    """Every option, as a query string that escapes only what it must, to keep cookies small."""
    left_out = [
        name
        for name, option in options.declared().items()
        if option.added_later and options.plain[name] == option.default
    ]
    return "&".join(
        f"{name}={re.sub(r'[%&+ ]', lambda char: quote_plus(char[0]), entry)}"
        for name, entries in options.texts.items()
        if name not in left_out
        for entry in entries
    )


@lru_cache(maxsize=512)
def read_options(game: Game, text: str) -> Options:
    return game.options.read(parse_qs(text, keep_blank_values=True))


@lru_cache(maxsize=512)
def _opening(game: Game, options: Options) -> Record:
    return Record(game, game.start(options), f"{VERSION} {game.id} {options_text(options)}")


@lru_cache(maxsize=8192)
def _extended(before: Record, step: str) -> Record:
    """The record after one more step. Cached, so that a replay works out only the newest move."""
    state, rolled = before.state, bool(re.fullmatch("[1-6]+", step))
    if rolled and state.dice_wanted:
        if len(step) != state.dice_wanted:
            raise IllegalMove(f"This roll takes {state.dice_words}, and you gave {len(step)}.")
        state = state.after_roll(tuple(map(int, step)))
    elif state.moves and len(step) <= MAX_STEP and state.allows(step):
        state = state.after_move(step)
    else:
        raise IllegalMove(f"The step {quoted(step)} is not possible at that point of the game.")
    hints = before.hints + step.startswith(HINTED)
    rolls = before.rolls + (rolled and not before.state.rerolling)
    return Record(before.game, state, before.header, before, step, rolls, hints)
