"""Transactions on a database that may be down, full or not yet set up."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, exc

from webgame.storage import engines, migrate
from webgame.storage.errors import Damaged, Unavailable

PAUSE = 2
"""Seconds for which requests fail at once after a failure to connect."""


class Database:
    """A pool of connections to SQLite or PostgreSQL."""

    def __init__(self, location: Path | str) -> None:
        """Takes a SQLite file or a URL, as `location.database_location` gives."""
        self.engine = engines.open_engine(location)
        self._migrated = False
        self._next_try = 0.0
        self._failure = ""

    def migrate(self) -> None:
        """Updates the tables. If many processes call it at once, one works and the others wait."""
        if not self._migrated:
            with self.transaction("exclusive") as connection:
                migrate.upgrade(connection)
            self._migrated = True

    @contextmanager
    def transaction(self, mode: engines.Mode) -> Iterator[Connection]:
        """Opens a transaction, which commits unless the block raises."""
        try:
            with self._connect() as connection:
                engines.begin(connection, mode)
                yield connection
                connection.commit()
        except exc.DBAPIError as error:
            raise _error_class(error)(f"The database failed: {error.orig}") from error

    def close(self) -> None:
        self.engine.dispose()

    def _connect(self) -> Connection:
        """Connects. While the database is down, one request at a time waits to try it again."""
        if self._failure:
            if time.monotonic() < self._next_try:
                raise Unavailable(self._failure)
            self._next_try = time.monotonic() + engines.TIMEOUT + PAUSE
        try:
            connection = self.engine.connect()
        except (exc.DBAPIError, exc.TimeoutError, OSError) as error:
            self._next_try = time.monotonic() + PAUSE
            self._failure = f"The database cannot be reached: {getattr(error, 'orig', error)}"
            raise _error_class(error)(self._failure) from error
        self._failure = ""
        return connection


def _error_class(error: Exception) -> type[Unavailable]:
    code = getattr(getattr(error, "orig", None), "sqlite_errorcode", 0) & 0xFF
    return Damaged if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) else Unavailable
