"""A group's daily: one round of each game, on the group's own dice and by its own clock."""

from dataclasses import replace
from datetime import date, timedelta

from webgame.groups import streaks
from webgame.groups.model import Attempt, AttemptStage, Member
from webgame.groups.transactions import MemberTransaction
from webgame.rules.game import Game
from webgame.rules.games import GAMES
from webgame.rules.options import Options
from webgame.rules.schedule import daily_options


def rounds(tx: MemberTransaction) -> list[Attempt]:
    """This member's rounds for today, then any of yesterday's that they have still to finish.

    A round is stored by its first move, so looking at one writes nothing.
    """
    today, yesterday = blank_rounds(tx, tx.today), blank_rounds(tx, _last_open_day(tx.today))
    stored = {a.id: a for a in tx.store.attempts(a.id for a in today + yesterday)}
    late = [stored[a.id] for a in yesterday if a.id in stored and not stored[a.id].over]
    return [stored.get(attempt.id, attempt) for attempt in today] + late


def blank_rounds(tx: MemberTransaction, day: date) -> list[Attempt]:
    """This member's rounds of a day: none if they do not play on it."""
    return [blank(tx.me, day, game_id) for game_id in GAMES] if plays_on(tx.me, day) else []


def blank(member: Member, day: date, game_id: str) -> Attempt:
    """A round not yet begun."""
    attempt_id, seed = round_id(member, day, game_id), f"{day}-{game_id}"
    return Attempt(attempt_id, member.group_id, member.id, game_id, seed, day.toordinal())


def round_id(member: Member, day: date, game_id: str) -> str:
    """A round's id, which comes from member, day and game, so that there is no second."""
    return f"{member.id}-{day}-{game_id}"


def plays_on(member: Member, day: date) -> bool:
    return member.plays_from is not None and member.plays_from <= day.toordinal()


def options(tx: MemberTransaction, day: int, game: Game) -> Options:
    """The settings of a round not yet begun.

    Once a member has begun it, all get those settings, even if an upgrade has changed the schedule.
    """
    begun = tx.store.any_daily_attempt(tx.group.id, day, game.id)
    return begun.progress.record.options if begun else daily_options(day, game, tx.group.id)


def count_result(tx: MemberTransaction, attempt: Attempt) -> None:
    """Adds a round that has just ended to the member's totals and streak, and to the log."""
    assert attempt.day
    streaks.add_day(tx, attempt.day)
    tx.store.add_to_totals(tx.me.id, played=1, wins=int(attempt.outcome == "won"))
    text = f"{attempt.outcome} the daily round of {attempt.game.name}"
    tx.announce(text if text.endswith("!") else f"{text}.", attempt.outcome or "", attempt)


def lapsed(tx: MemberTransaction, attempt: Attempt) -> bool:
    """Whether this is a round that can no longer be finished."""
    player = tx.me if attempt.member_id == tx.me.id else tx.find(Member, attempt.member_id)
    return _is_closed(attempt, player, tx.today)


def as_shown(attempt: Attempt, player: Member, today: date) -> Attempt:
    """An attempt with the status to show for it, which is `UNFINISHED` once a round has lapsed."""
    closed = _is_closed(attempt, player, today)
    return replace(attempt, stage=AttemptStage.UNFINISHED) if closed else attempt


def _is_closed(attempt: Attempt, player: Member, today: date) -> bool:
    if attempt.over or attempt.date is None:
        return False
    return attempt.date < _last_open_day(today) or not plays_on(player, attempt.date)


def _last_open_day(today: date) -> date:
    """Yesterday, as a round begun before midnight can be finished on the next day."""
    return today - timedelta(days=1)
