"""A server's database, opened on first use, as solo play needs neither it nor SQLAlchemy."""

from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from webgame.storage.location import in_use

if TYPE_CHECKING:
    from webgame.storage.database import Database


class LazyDatabase:
    """One pool of connections, which a process's groups and packs share."""

    def __init__(self, location: Path | str) -> None:
        self.location = location
        self._database: Database | None = None
        self._opening = Lock()

    @property
    def exists(self) -> bool:
        """Whether it may hold anything. Asking makes no file."""
        return bool(self._database) or in_use(self.location)

    def get(self) -> "Database":
        with self._opening:
            if self._database is None:
                from webgame.storage.database import Database

                self._database = Database(self.location)
            return self._database

    def close(self) -> None:
        if self._database:
            self._database.close()
