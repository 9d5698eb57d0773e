"""Creates the tables of groups, members, challenges, attempts and log lines."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, Text

revision = "0001"
down_revision = None


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _refers(name: str, ondelete: str = "CASCADE", **flags: Any) -> Column[str]:
    flags.setdefault("nullable", False)
    return Column(f"{name}_id", Text, ForeignKey(f"webgame_{name}s.id", ondelete=ondelete), **flags)


def _index(table: str, by: str, *columns: str, unique: bool = False) -> None:
    op.create_index(f"webgame_{table}_by_{by}", f"webgame_{table}", list(columns), unique=unique)


def upgrade() -> None:
    op.create_table(
        "webgame_groups",
        Column("id", Text, primary_key=True),
        *_required(Text, "name", "zone", "nonce"),
        *_required(BigInteger, "created", "version"),
    )
    op.create_table(
        "webgame_members",
        Column("id", Text, primary_key=True),
        _refers("group"),
        *_required(Text, "nickname", "nonce", "sheet_json"),
        *_required(Boolean, "master"),
        *_required(BigInteger, "joined", "wins", "played", "lost"),
    )
    op.create_table(
        "webgame_challenges",
        Column("id", Text, primary_key=True),
        _refers("group"),
        *_required(Text, "title", "game_id", "options_json"),
        *_required(Boolean, "same_dice"),
        *_required(BigInteger, "number", "sent"),
    )
    op.create_table(
        "webgame_attempts",
        Column("id", Text, primary_key=True),
        _refers("group"),
        _refers("member"),
        _refers("challenge", nullable=True),
        Column("day", Integer),
        *_required(Text, "game_id", "seed", "stage", "record", "draft", "sheet_json", "headline"),
        *_required(BigInteger, "number", "revision", "changed"),
        Column("outcome", Text),
        Column("lost", BigInteger),
    )
    op.create_table(
        "webgame_lines",
        _refers("group", primary_key=True),
        Column("number", BigInteger, primary_key=True, autoincrement=False),
        _refers("member"),
        *_required(Text, "text", "tone"),
        *_required(BigInteger, "at"),
        _refers("attempt", "SET NULL", nullable=True),
    )
    _index("members", "group", "group_id")
    _index("challenges", "group", "group_id", "number", unique=True)
    _index("attempts", "day", "group_id", "day")
    _index("attempts", "stage", "group_id", "stage", "day")
    _index("attempts", "member", "member_id")
    _index("attempts", "challenge", "challenge_id")
    _index("lines", "member", "member_id")
    _index("lines", "attempt", "attempt_id")
