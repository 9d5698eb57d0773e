"""Adds sheets' entries, drafts, stories and outcomes, party fights, the TV, streaks and webhooks.

Groups that exist start with their sheets locked and their game master as a player. Each sheet
becomes its own opening entry.
"""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, Text, false, text, true

revision = "0003"
down_revision = "0002"


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _refers(name: str, **flags: Any) -> Column[str]:
    key = ForeignKey(f"webgame_{name}s.id", ondelete="CASCADE")
    return Column(f"{name}_id", Text, key, nullable=False, **flags)


def _add(table: str, kind: Any, default: Any, *names: str) -> None:
    for name in names:
        column = Column(name, kind, nullable=default is None, server_default=default)
        op.add_column(f"webgame_{table}", column)


def upgrade() -> None:
    _add("groups", Text, "", "tv_nonce")
    _add("groups", Boolean, true(), "sheets_locked")
    _add("groups", Boolean, false(), "tv_invitation")
    _add("members", BigInteger, "0", "streak", "streak_day")
    _add("members", Integer, None, "plays_from")
    _add("challenges", Text, "", "story", "turns")
    _add("challenges", Text, "{}", "outcomes_json")
    _add("challenges", Boolean, false(), "secret")
    _add("challenges", Text, None, "left_json", "degree")
    _add("attempts", Integer, None, "turn")
    op.execute("UPDATE webgame_members SET plays_from = 0")
    _count_streaks()
    op.drop_index("webgame_attempts_by_challenge")
    tries = ["challenge_id", "member_id", "number"]
    op.create_index("webgame_attempts_by_try", "webgame_attempts", tries)
    op.drop_index("webgame_attempts_by_member")
    op.create_index("webgame_attempts_by_member", "webgame_attempts", ["member_id", "stage"])

    op.create_table(
        "webgame_drafts",
        Column("id", Text, primary_key=True),
        _refers("group"),
        *_required(Text, "plan_json"),
        *_required(BigInteger, "number"),
    )
    op.create_index("webgame_drafts_by_group", "webgame_drafts", ["group_id", "number"])
    _open_entries()
    op.create_table(
        "webgame_webhooks",
        _refers("group", primary_key=True),
        *_required(Text, "encrypted_address", "status"),
        *_required(BigInteger, "last_line", "last_day", "not_before", "failures"),
        Column("posted_at", BigInteger),
    )


def _count_streaks() -> None:
    database, streaks = op.get_bind(), dict[str, tuple[int, int]]()
    played = """SELECT DISTINCT member_id, day FROM webgame_attempts
                WHERE day IS NOT NULL AND outcome IS NOT NULL ORDER BY day"""
    for member, day in database.execute(text(played)):
        streak, last = streaks.get(member, (0, 0))
        streaks[member] = streak + 1 if day == last + 1 else 1, day
    update = text("UPDATE webgame_members SET streak = :streak, streak_day = :day WHERE id = :id")
    for member, (streak, day) in streaks.items():
        database.execute(update, {"id": member, "streak": streak, "day": day})


def _open_entries() -> None:
    op.create_table(
        "webgame_entries",
        Column("id", Text, primary_key=True),
        _refers("group"),
        _refers("member"),
        *_required(Text, "cause", "about", "state", "asked_json", "applied_json"),
        *_required(BigInteger, "number", "at"),
        *_required(Boolean, "by_master", "waited"),
        Column("line", BigInteger),
        Column("source_id", Text),
    )
    op.create_index("webgame_entries_by_member", "webgame_entries", ["member_id", "number"])
    op.create_index("webgame_entries_by_line", "webgame_entries", ["group_id", "line"])
    op.create_index("webgame_entries_by_state", "webgame_entries", ["group_id", "state"])
    # A sheet's JSON is also that of the change that makes it out of nothing.
    op.execute(
        """
        INSERT INTO webgame_entries (id, group_id, member_id, cause, about, state,
                                     asked_json, applied_json, number, at, by_master, waited)
        SELECT id, group_id, id, 'opening', '', 'applied',
               sheet_json, sheet_json, 1,
               COALESCE((SELECT MAX(at) FROM webgame_lines WHERE group_id = m.group_id), joined),
               false, false
        FROM webgame_members AS m
        """
    )
