"""The one path from a player's action to the next position. Every way to play takes it."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from webgame.odds.coach import Advice, best_move
from webgame.odds.errors import Busy
from webgame.odds.solver import Measure
from webgame.play.progress import MAX_TAP, ROLL, Policy, Progress
from webgame.rules.errors import IllegalMove, InputError, TryAgain, quoted
from webgame.rules.game import Setup
from webgame.rules.record import Record


class Action(NamedTuple):
    """What a player asks for."""

    kind: str
    """`move`, `undo`, `advise`, `correct`, `cancel`, `again`, `new` or `resume`."""
    stamp: str | None
    """The stamp of the position that the player saw."""
    value: str = ""
    """The button's value: a tap for `move`, or for `again` an index into `next_games`."""
    typed: str | None = None
    """The panel's text field, if it had one."""
    resent: bool = False
    """Whether this is a second try, after a reply that was lost."""


class Notice(NamedTuple):
    """A message for the player, with a code for programs."""

    code: str
    text: str


STALE = Notice("stale", "This game had already moved on. Here is where it stands.")


@dataclass(frozen=True)
class Transition:
    """What an action led to."""

    before: Progress
    after: Progress
    notice: Notice | None = None
    """Why the action was not carried out."""
    typed: str = ""
    """What to leave in the text field."""
    rolled: bool = False
    switched: bool = False
    """Whether the player abandoned the game for `Policy.switch_to`."""
    correcting: bool = False
    """Whether the player is to type the latest physical roll again."""
    advice: tuple[Advice, Measure] | None = None

    @classmethod
    def unchanged(cls, progress: Progress, notice: Notice | None = None) -> Self:
        return cls(progress, progress, notice)

    @property
    def changed(self) -> bool:
        """Whether `after` must be saved."""
        return self.after.revision != self.before.revision

    @property
    def finished(self) -> bool:
        """Whether the action won or lost the game. This is true once for each game."""
        same_game = self.before.seed == self.after.seed
        return same_game and self.before.record.status != self.after.record.status


def apply(progress: Progress, action: Action, policy: Policy) -> Transition:
    """Carries out an action. One that is stale or refused changes nothing, and says why."""
    if action.kind == "resume":  # An embed that was reloaded only asks to be shown.
        return Transition.unchanged(progress)
    if action.stamp not in (None, progress.stamp):
        done_already = action.resent and progress.is_one_move_after(action.stamp or "")
        return Transition.unchanged(progress, None if done_already else STALE)
    try:
        return _carry_out(progress, action, policy)
    except Busy as error:
        return Transition.unchanged(progress, Notice("busy", str(error)))
    except InputError as error:
        code = "try-again" if isinstance(error, TryAgain) else "refused"
        return Transition(
            progress,
            progress,
            Notice(code, error.labelled(progress.record.options.labels())),
            typed=(action.typed or "")[:MAX_TAP],
            correcting=action.kind == "correct" and bool(progress.correctable_roll(policy)),
        )


def next_games(progress: Progress, policy: Policy) -> list[Setup]:
    """The ways to play on from a finished game."""
    record = progress.record
    if not (record.result and policy.origin):
        return []
    return list(record.game.next_games(record.state, policy.origin))


def _carry_out(progress: Progress, action: Action, policy: Policy) -> Transition:
    if action.stamp is None:
        raise IllegalMove("That form was incomplete. Reload the page, and try again.")
    match action.kind:
        case "move":
            after = progress.tap(action.value, policy, action.typed or "")
            rolled = action.value.endswith(ROLL) and after.record.just_rolled
            return Transition(progress, after, rolled=rolled)
        case "undo":
            return Transition(progress, progress.undo())
        case "advise":
            return _advise(progress, policy)
        case "correct":
            return _correct(progress, action.typed, policy)
        case "cancel":
            return Transition.unchanged(progress)
        case "again":
            return _play_on(progress, action, policy)
        case "new" if policy.switch_to:
            record = Record.begin(progress.record.game, policy.switch_to)
            return Transition(progress, progress.with_new_game(record), switched=True)
    raise IllegalMove(f"There is no move or action {quoted(action.kind)} here.")


def _advise(progress: Progress, policy: Policy) -> Transition:
    """Selects the best move for this reply only, so that one tap plays it."""
    if not policy.solver:
        raise IllegalMove("There is no coach in this game.")
    solver = policy.solver(progress.record.game, progress.record.options)
    advice = best_move(solver, progress.record.state)
    aimed = replace(progress, draft=advice.move)
    return Transition(progress, aimed, advice=(advice, solver.measure))


def _correct(progress: Progress, typed: str | None, policy: Policy) -> Transition:
    """Asks for the faces of the latest roll, and replaces it once they have been read."""
    if typed is None and (roll := progress.correctable_roll(policy)):
        return Transition(progress, progress, typed=" ".join(roll.step), correcting=True)
    after = progress.corrected(policy, typed or "")
    return Transition(progress, after, rolled=after is not progress)


def _play_on(progress: Progress, action: Action, policy: Policy) -> Transition:
    offered = {str(index): setup for index, setup in enumerate(next_games(progress, policy))}
    if not (setup := offered.get(action.value)):
        raise IllegalMove("That is not a way to play on from here.")
    options = setup.options
    if setup.open_option and (typed := (action.typed or "").strip()):
        options = options.changed(**{setup.open_option: typed})
    after = progress.with_new_game(Record.begin(progress.record.game, options))
    return Transition(progress, replace(after, last_game=progress))
