"""A member's streak: the days in a row of which they have finished a daily round."""

from datetime import date
from itertools import count

from webgame.groups.model import Member
from webgame.groups.transactions import MemberTransaction


def current(member: Member, today: date) -> int:
    """The streak that a round today has added to, or would. A day missed before that makes it 0."""
    return member.streak if member.streak_day >= today.toordinal() - 1 else 0


def add_day(tx: MemberTransaction, day: int) -> None:
    """Counts the day of a round that has just been stored as finished."""
    streak, last = tx.me.streak, tx.me.streak_day
    if day > last:
        tx.store.change(tx.me, streak=streak + 1 if day == last + 1 else 1, streak_day=day)
    elif day == last - streak:
        # Yesterday's round, finished after today's, joins today to a streak that is no longer kept.
        from webgame.groups.store.daily import finished_days

        days = finished_days(tx.store, tx.me)
        tx.store.change(tx.me, streak=next(ago for ago in count() if last - ago not in days))
