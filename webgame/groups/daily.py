"""A group's daily: one round of each game, on the group's own dice and by its own clock."""

from datetime import date, timedelta

from webgame.groups.model import Attempt, Member
from webgame.groups.transactions import MemberTransaction
from webgame.rules.game import Game
from webgame.rules.games import GAMES
from webgame.rules.options import Options
from webgame.rules.schedule import daily_options


def rounds(tx: MemberTransaction) -> list[Attempt]:
    """This member's rounds for today, then any of yesterday's that they have still to finish.

    A round is stored by its first move, so looking at one writes nothing.
    """
    today, yesterday = blank_rounds(tx, tx.today), blank_rounds(tx, _last_open_day(tx))
    stored = {a.id: a for a in tx.store.attempts(a.id for a in today + yesterday)}
    late = [stored[a.id] for a in yesterday if a.id in stored and not stored[a.id].over]
    return [stored.get(attempt.id, attempt) for attempt in today] + late


def blank_rounds(tx: MemberTransaction, day: date) -> list[Attempt]:
    return [blank(tx.me, day, game_id) for game_id in GAMES]


def blank(member: Member, day: date, game_id: str) -> Attempt:
    """A round not yet begun. Its id comes from member, day and game, so there is no second."""
    seed = f"{day}-{game_id}"
    return Attempt(
        f"{member.id}-{seed}", member.group_id, member.id, game_id, seed, day.toordinal()
    )


def options(tx: MemberTransaction, day: int, game: Game) -> Options:
    """The settings of a round not yet begun.

    Once a member has begun it, all get those settings, even if an upgrade has changed the schedule.
    """
    begun = tx.store.any_daily_attempt(tx.group.id, day, game.id)
    return begun.progress.record.options if begun else daily_options(day, game, tx.group.id)


def count_result(tx: MemberTransaction, attempt: Attempt) -> None:
    """Adds a round that has just ended to the member's totals, and to the log."""
    tx.store.add_to_totals(tx.me.id, played=1, wins=int(attempt.outcome == "won"))
    text = f"{attempt.outcome} the daily round of {attempt.game.name}"
    tx.announce(text if text.endswith("!") else f"{text}.", attempt.outcome or "", attempt)


def lapsed(tx: MemberTransaction, attempt: Attempt) -> bool:
    return not attempt.over and attempt.date is not None and attempt.date < _last_open_day(tx)


def _last_open_day(tx: MemberTransaction) -> date:
    """Yesterday, as a round begun before midnight can be finished on the next day."""
    return tx.today - timedelta(days=1)
