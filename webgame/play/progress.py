"""A game in progress, and the policy under which the server lets it be played."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import sha256

from webgame.odds.solver import Solver
from webgame.rules.dice import read_roll
from webgame.rules.errors import IllegalMove, TryAgain, Unreadable, quoted
from webgame.rules.game import HINT, Game
from webgame.rules.options import Options
from webgame.rules.record import Record

ROLL = "roll"
DRAFT = "~"
"""The prefix of a tap that only selects, such as the first number of a sum."""
MAX_TAP = 300
_TYPED = "typed"


@dataclass(frozen=True, slots=True)
class Policy:
    """The terms on which a game is played. The server sets them, never the player."""

    dice_key: bytes
    scope: str
    """The name of a family of dice, which keeps a save or link from previewing ranked ones."""
    own_dice: bool = False
    hints: int | None = None
    """How many hints may be taken, if there is a limit."""
    solver: Callable[[Game, Options], Solver] | None = None
    """Where to get a solver, if the player may ask for the best move."""
    origin: Options | None = None
    """The options that the player first chose, if another game may follow this one."""
    switch_to: Options | None = None
    """Other options for which the player may abandon this game."""

    def allows_hint(self, record: Record) -> bool:
        return self.hints is None or record.hints < self.hints


@dataclass(frozen=True, slots=True)
class Progress:
    """A game's record, with all else that it takes to continue the game."""

    record: Record
    seed: str
    """The seed of the dice, which tells nothing without the policy's key."""
    revision: int = 0
    """A count of changes, undo included, by which a stale form can be told."""
    draft: str = ""
    """The start of a move, then optionally `@` and the piece in hand. It is never recorded."""
    typed_roll: bool = False
    """Whether the latest roll was typed in. The record does not tell, and only such a roll may
    be corrected."""
    last_game: "Progress | None" = None
    """The finished game that this one followed. Undo leads back to it until the first move."""

    @property
    def stamp(self) -> str:
        """What a form sends back to show which position it was drawn from."""
        return f"{self.seed}.{self.revision}"

    def is_one_move_after(self, stamp: str) -> bool:
        """Whether one tap, and no roll, led here from the position with that stamp."""
        return stamp == f"{self.seed}.{self.revision - 1}" and not self.record.just_rolled

    @property
    def aim(self) -> str:
        """The move, or the start of one, that is selected."""
        return self.draft.partition("@")[0]

    @property
    def piece(self) -> int | None:
        """The index of the piece in hand."""
        held = self.draft.partition("@")[2]
        return int(held) if held else None

    def tap(self, value: str, policy: Policy, typed: str = "") -> "Progress":
        """Acts on a move button: a draft, a move, `roll`, or a move and then `roll`.

        `typed` is the panel's text field: the faces of physical dice, or the rest of a move
        that ends in `=`.
        """
        if len(value) + len(typed) > MAX_TAP:
            raise IllegalMove(f"That is too long: the limit is {MAX_TAP} characters.")
        if value.startswith(DRAFT):
            return self._next(self.record, self._checked_draft(value.removeprefix(DRAFT)))
        if value == ROLL:
            return self._roll(policy, typed)
        move = value.removesuffix(f" {ROLL}")
        if move == HINT and not policy.allows_hint(self.record):
            raise IllegalMove("You have no hint to use here.")
        if move.endswith("=") and not typed.strip():
            raise TryAgain("Type your answer first.")
        progress = self._next(self.record.move(move + typed if move.endswith("=") else move))
        if move != value and not policy.own_dice and progress.can_roll:
            return progress._roll(policy, "")
        return progress

    def undo(self) -> "Progress":
        if self.last_game:
            return replace(self.last_game, revision=self.revision + 1)
        return self._next(self.record.undo())

    def correctable_roll(self, policy: Policy) -> Record | None:
        """The record up to the latest roll, if that may still be typed in again."""
        if not (policy.own_dice and self.typed_roll and self.record.status == "playing"):
            return None
        return next((r for r in reversed(list(self.record.history())) if r.just_rolled), None)

    def corrected(self, policy: Policy, typed: str) -> "Progress":
        """Replaces the faces of the latest roll, and drops the moves made on the old ones."""
        rolled = self.correctable_roll(policy)
        if not (rolled and rolled.previous):
            raise IllegalMove(
                "Only a roll that you typed in can be corrected, until the game ends."
            )
        record = rolled.previous.enter_roll(read_roll(typed))
        # Hints go with the dice that they were about, so those must really differ.
        hinted = self.record.hints > rolled.hints
        same = sorted(record.step) == sorted(rolled.step) if hinted else record.step == rolled.step
        return self if same else self._next(record)

    def with_new_game(self, record: Record) -> "Progress":
        """Starts the player on a new game. Its seed is derived, so asking twice deals alike."""
        return Progress(record, sha256(self.seed.encode()).hexdigest()[:16], self.revision + 1)

    @property
    def can_roll(self) -> bool:
        result = self.record.result
        return result.outcome is None if result else self.record.state.dice_wanted > 0

    def rolls_after(self, move: str) -> bool:
        """Whether the game wants dice straight after a move."""
        return self.record.move(move).state.dice_wanted > 0

    def dump(self) -> list[str | int]:
        stored: list[str | int] = [self.record.text, self.seed, self.revision, self.draft]
        return [*stored, _TYPED] if self.typed_roll else stored

    @staticmethod
    def load(stored: object) -> "Progress":
        match stored:
            case [str(text), str(seed), int(revision), str(draft), *more] if more in ([], [_TYPED]):
                progress = Progress(Record.read(text), seed, revision, typed_roll=bool(more))
                return replace(progress, draft=draft and progress._checked_draft(draft))
        raise Unreadable("This is not a saved game.")

    def _next(self, record: Record, draft: str = "") -> "Progress":
        last_game = None if record.previous else self.last_game
        return Progress(record, self.seed, self.revision + 1, draft, self.typed_roll, last_game)

    def _roll(self, policy: Policy, typed: str) -> "Progress":
        progress, record = self, self.record
        if record.result and self.can_roll:
            # With nothing to win, play never ends. A record for each roll keeps records short.
            record = Record.begin(record.game, record.options.changed(**record.result.carry))
            progress = self.with_new_game(record)
        if policy.own_dice:
            record = record.enter_roll(read_roll(typed))
        else:
            record = record.roll(record.next_source(policy.dice_key, policy.scope, progress.seed))
        return Progress(record, progress.seed, progress.revision + 1, typed_roll=policy.own_dice)

    def _checked_draft(self, draft: str) -> str:
        aim, _, piece = draft.partition("@")
        begins_move = any(move.startswith(aim) for move in self.record.state.moves)
        if not begins_move or piece not in ("", *"0123456789"):
            raise IllegalMove(f"The choice {quoted(draft)} is not possible now.")
        return draft
