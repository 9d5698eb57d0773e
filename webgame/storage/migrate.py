"""Brings a database's tables to a revision. Alembic is loaded only when there is work for it."""

from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from sqlalchemy import Connection, column, inspect, select, table

from webgame.storage import schema
from webgame.storage.errors import Unavailable

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).with_name("migrations")

# Alembic keeps the running migration in module globals.
_one_at_a_time = Lock()


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table(schema.VERSION_TABLE):
        return None
    return connection.scalar(select(table(schema.VERSION_TABLE, column("version_num"))))


def known_revisions() -> list[str]:
    """The revisions that this release knows, the newest first."""
    from alembic.script import ScriptDirectory

    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def upgrade(connection: Connection, target: str | None = None) -> None:
    """Migrates within the caller's exclusive transaction, so it happens once and wholly, or not."""
    target, current = target or schema.REVISION, revision_of(connection)
    if current == target:
        return
    if current is not None and current not in known_revisions():
        raise Unavailable(
            f"The database is at revision {current}, from a newer release. Upgrade webgame."
        )
    from alembic import command

    config = _config()
    config.attributes["connection"] = connection
    with _one_at_a_time:
        command.upgrade(config, target)


def _config() -> "Config":
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
