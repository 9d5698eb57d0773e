"""Adds the workshop's packs, and their balance reports."""

from alembic import op
from sqlalchemy import BigInteger, Column, ForeignKey, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    texts = "token", "title", "draft", "history_json", "last_form", "published"
    numbers = "revision", "version", "created", "changed"
    op.create_table(
        "webgame_packs",
        Column("id", Text, primary_key=True),
        *(Column(name, Text, nullable=False) for name in texts),
        *(Column(name, BigInteger, nullable=False) for name in numbers),
    )
    op.create_index("webgame_packs_by_token", "webgame_packs", ["token"], unique=True)
    op.create_table(
        "webgame_pack_reports",
        Column(
            "pack_id", Text, ForeignKey("webgame_packs.id", ondelete="CASCADE"), primary_key=True
        ),
        *(Column(name, Text, nullable=False) for name in ("job_id", "status", "report_json")),
        *(
            Column(name, BigInteger, nullable=False)
            for name in ("runs_done", "deadline", "running_until")
        ),
    )
