"""The tables as they are today. A change here needs a migration, which a test checks.

Columns hold only text, integers and booleans, and no key comes from a sequence, so that a
snapshot moves between engines unchanged. Times are Unix seconds, and days are date ordinals.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

REVISION = "0004"
PREFIX = "webgame_"
"""The start of each table's name, so that the database can be shared with other programs."""
VERSION_TABLE = f"{PREFIX}schema"

metadata = MetaData()


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _part_of(table: Table, name: str, **flags: Any) -> Column[str]:
    flags.setdefault("nullable", False)
    return Column(name, Text, ForeignKey(table.c.id, ondelete="CASCADE"), **flags)


dice_key = Table(f"{PREFIX}dice_key", metadata, Column("fingerprint", Text, primary_key=True))
"""At most one row, which tells the key that the groups were made with. See `key_check`."""

groups = Table(
    f"{PREFIX}groups",
    metadata,
    Column("id", Text, primary_key=True),
    *_required(Text, "name", "zone", "nonce", "tv_nonce"),
    *_required(BigInteger, "created", "version"),
    *_required(Boolean, "sheets_locked", "tv_invitation"),
)

members = Table(
    f"{PREFIX}members",
    metadata,
    Column("id", Text, primary_key=True),
    _part_of(groups, "group_id"),
    *_required(Text, "nickname", "nonce", "sheet_json"),
    *_required(Boolean, "master"),
    *_required(BigInteger, "joined", "wins", "played", "streak", "streak_day"),
    Column("plays_from", Integer),
    Column("lost", BigInteger, nullable=False, key="mistake_cost"),
    Index(f"{PREFIX}members_by_group", "group_id"),
)

challenges = Table(
    f"{PREFIX}challenges",
    metadata,
    Column("id", Text, primary_key=True),
    _part_of(groups, "group_id"),
    *_required(Text, "title", "game_id", "options_json", "story", "outcomes_json", "turns"),
    *_required(Boolean, "same_dice", "secret"),
    Column("left_json", Text),
    Column("degree", Text),
    *_required(BigInteger, "number", "sent"),
    Index(f"{PREFIX}challenges_by_group", "group_id", "number", unique=True),
)

attempts = Table(
    f"{PREFIX}attempts",
    metadata,
    Column("id", Text, primary_key=True),
    _part_of(groups, "group_id"),
    _part_of(members, "member_id"),
    _part_of(challenges, "challenge_id", nullable=True),
    Column("day", Integer),
    *_required(Text, "game_id", "seed", "stage", "record", "draft", "sheet_json", "headline"),
    *_required(BigInteger, "number", "revision", "changed"),
    Column("outcome", Text),
    Column("turn", Integer),
    Column("lost", BigInteger, key="mistake_cost"),
    Index(f"{PREFIX}attempts_by_day", "group_id", "day"),
    Index(f"{PREFIX}attempts_by_stage", "group_id", "stage", "day"),
    Index(f"{PREFIX}attempts_by_change", "group_id", "changed", "id"),
    Index(f"{PREFIX}attempts_by_member", "member_id", "stage"),
    Index(f"{PREFIX}attempts_by_try", "challenge_id", "member_id", "number"),
)

lines = Table(
    f"{PREFIX}lines",
    metadata,
    _part_of(groups, "group_id", primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    _part_of(members, "member_id"),
    *_required(Text, "text", "tone"),
    *_required(BigInteger, "at"),
    Column("attempt_id", Text, ForeignKey(attempts.c.id, ondelete="SET NULL")),
    Index(f"{PREFIX}lines_by_member", "member_id"),
    Index(f"{PREFIX}lines_by_attempt", "attempt_id"),
)

drafts = Table(
    f"{PREFIX}drafts",
    metadata,
    Column("id", Text, primary_key=True),
    _part_of(groups, "group_id"),
    *_required(Text, "plan_json"),
    *_required(BigInteger, "number"),
    Index(f"{PREFIX}drafts_by_group", "group_id", "number"),
)

entries = Table(
    f"{PREFIX}entries",
    metadata,
    Column("id", Text, primary_key=True),
    _part_of(groups, "group_id"),
    _part_of(members, "member_id"),
    *_required(Text, "cause", "about", "state", "asked_json", "applied_json"),
    *_required(BigInteger, "number", "at"),
    *_required(Boolean, "by_master", "waited"),
    Column("line", BigInteger),
    Column("source_id", Text),
    Index(f"{PREFIX}entries_by_member", "member_id", "number"),
    Index(f"{PREFIX}entries_by_line", "group_id", "line"),
    Index(f"{PREFIX}entries_by_state", "group_id", "state"),
)

webhooks = Table(
    f"{PREFIX}webhooks",
    metadata,
    _part_of(groups, "group_id", primary_key=True),
    *_required(Text, "encrypted_address", "status"),
    *_required(BigInteger, "last_line", "last_day", "not_before", "failures"),
    Column("posted_at", BigInteger),
)

packs = Table(
    f"{PREFIX}packs",
    metadata,
    Column("id", Text, primary_key=True),
    *_required(Text, "token", "title", "draft", "history_json", "last_form", "published"),
    *_required(BigInteger, "revision", "version", "created", "changed"),
    Index(f"{PREFIX}packs_by_token", "token", unique=True),
)

pack_reports = Table(
    f"{PREFIX}pack_reports",
    metadata,
    _part_of(packs, "pack_id", primary_key=True),
    *_required(Text, "job_id", "status", "report_json"),
    *_required(BigInteger, "runs_done", "deadline", "running_until"),
)
