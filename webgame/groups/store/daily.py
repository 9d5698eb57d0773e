"""The queries behind the daily's streaks, and behind a game master's choice to play."""

from sqlalchemy import func, select

from webgame.groups.model import Member
from webgame.groups.store import Store
from webgame.storage.schema import attempts, lines


def finished_days(store: Store, member: Member) -> set[int]:
    """Every day of which a member has finished a round."""
    query = select(attempts.c.day).where(
        attempts.c.member_id == member.id,
        attempts.c.day.is_not(None),
        attempts.c.outcome.is_not(None),
    )
    return set(store.connection.scalars(query.distinct()))


def last_day_begun_by_others(store: Store, member: Member, since: int) -> int | None:
    """The latest day, from `since` on, of which another member of the group has begun a round."""
    query = select(func.max(attempts.c.day)).where(
        attempts.c.group_id == member.group_id,
        attempts.c.day >= since,
        attempts.c.member_id != member.id,
    )
    day: int | None = store.connection.scalar(query)
    return day


def has_line(store: Store, group_id: str, tone: str, since: int) -> bool:
    """Whether a group has logged a line of this tone since a moment."""
    query = select(lines.c.number).where(
        lines.c.group_id == group_id, lines.c.tone == tone, lines.c.at >= since
    )
    return store.connection.scalar(query.limit(1)) is not None
