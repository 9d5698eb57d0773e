"""The queries that only the TV makes. Neither gives anything of the daily."""

from typing import Any

from sqlalchemy import bindparam, select

from webgame.groups.model import PARTY_LOST, PARTY_WON, Attempt, LogLine
from webgame.groups.store import _ALL, Store
from webgame.storage.schema import attempts, lines

_RESULT_TONES = "won", "lost", "roll", "turn", PARTY_WON, PARTY_LOST
_CHANGED = _ALL[Attempt].where(
    attempts.c.group_id == bindparam("group_id"), attempts.c.changed > bindparam("moment")
)
_OF_DAILY = select(attempts.c.id).where(
    attempts.c.id == lines.c.attempt_id, attempts.c.day.is_not(None)
)


def changed_after(store: Store, group_id: str, moment: int) -> list[Attempt]:
    """The attempts at challenges, and the free rolls, that have changed since a moment."""
    rows: Any = store.connection.execute(_CHANGED, {"group_id": group_id, "moment": moment})
    # Asked for `day IS NULL`, a database might take that index, and read every challenge ever.
    return [attempt for row in rows if (attempt := Attempt(*row)).day is None]


def last_results(store: Store, group_id: str, most: int) -> list[LogLine]:
    """The log's lines that tell how a challenge, turn or free roll ended, the newest first."""
    query = _ALL[LogLine].where(
        lines.c.group_id == group_id, lines.c.tone.in_(_RESULT_TONES), ~_OF_DAILY.exists()
    )
    rows: Any = store.connection.execute(query.order_by(lines.c.number.desc()).limit(most))
    return [LogLine(*row) for row in rows]
