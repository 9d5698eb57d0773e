"""Opens a database transaction for each request, as a member whose credentials are checked."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from webgame.groups import limits
from webgame.groups.errors import Forbidden, Missing, Outsider
from webgame.groups.model import NOTICE, Attempt, Challenge, Draft, Entry, Group, LogLine, Member
from webgame.storage.errors import Unavailable
from webgame.storage.lazy import LazyDatabase
from webgame.storage.location import in_use

if TYPE_CHECKING:
    from webgame.groups.store import Store
    from webgame.storage.database import Database
    from webgame.storage.engines import Mode

GroupRow = TypeVar("GroupRow", Member, Challenge, Attempt, Draft, Entry)


class Credentials(NamedTuple):
    """The member that a device is signed in as. It is trusted only from a signed cookie."""

    group_id: str
    member_id: str
    nonce: str

    @staticmethod
    def of(member: Member) -> "Credentials":
        return Credentials(member.group_id, member.id, member.nonce)


@dataclass(frozen=True)
class MemberTransaction:
    """A transaction on one group, on behalf of the member `me`."""

    store: "Store"
    key: bytes
    now: int
    group: Group
    me: Member

    @property
    def today(self) -> date:
        return self.group.local(self.now).date()

    @property
    def version(self) -> str:
        """A token that changes whenever the dashboard would: after any change, and at midnight."""
        return f"{self.group.version}.{self.today.toordinal()}"

    def require_master(self) -> None:
        if not self.me.master:
            raise Forbidden("Only the game master can do that.")

    def find(self, kind: type[GroupRow], row_id: str) -> GroupRow:
        """Gets a row of this group by its id, or raises `Missing`."""
        row = self.store.get(kind, row_id)
        if row is None or row.group_id != self.group.id:
            raise Missing(f"This group has no such {kind.__name__.lower()}, or no longer has.")
        return row

    def bump_version(self) -> None:
        """Raises the group's version, so that everyone's screen refreshes."""
        self.store.bump_version(self.group.id)

    def announce(self, text: str, tone: str = "", attempt: Attempt | None = None) -> None:
        """Logs what this member did, in words that follow their nickname."""
        number = self.store.next_number(LogLine, self.group.id)
        about = attempt.id if attempt else None
        self.store.add(LogLine(self.group.id, number, self.me.id, text, self.now, tone, about))
        if number > limits.LOG_LINES:
            self.store.forget_lines(self.group.id, number - limits.LOG_LINES)
        self.bump_version()

    def announce_notice(self, text: str, tone: str = NOTICE) -> None:
        """Logs a whole sentence, which stays whoever leaves the group."""
        replace(self, me=self.store.members(self.group.id)[0]).announce(text, tone)

    def players(self) -> list[Member]:
        return [member for member in self.store.members(self.group.id) if member.is_player]


class Groups:
    """A server's groups: opens their database on first use, and transactions on it."""

    def __init__(
        self, location: Path | str, key: bytes, clock: Callable[[], float] = time.time
    ) -> None:
        self.location = location
        self.key = key
        self.clock = clock
        self.lazy_database = LazyDatabase(location)
        self._ready = False

    @property
    def database(self) -> "Database":
        return self.lazy_database.get()

    def check(self) -> None:
        """Migrates the database, if there is one yet, and raises if it cannot be used."""
        if in_use(self.location):
            with self.store("read"):
                pass

    @contextmanager
    def store(self, mode: "Mode") -> Iterator["Store"]:
        """Opens a transaction, once the database is migrated and the key is known to be its own."""
        from webgame.groups.store import Store
        from webgame.storage import key_check

        if not self._ready:
            self.database.migrate()
            self._ready = key_check.adopt(self.database, self.key)
        with self.database.transaction(mode) as connection:
            yield Store(connection)

    def close(self) -> None:
        self.lazy_database.close()

    def checkpoint(self) -> None:
        """Leaves all of a SQLite database in its one file, once the server's workers have ended."""
        with suppress(Unavailable):
            if in_use(self.location):
                self.database.checkpoint()

    def reading(self, credentials: Credentials) -> AbstractContextManager[MemberTransaction]:
        return self._transaction(credentials, "read")

    def writing(self, credentials: Credentials) -> AbstractContextManager[MemberTransaction]:
        """Opens a transaction as the group's only writer in any process, so no check goes stale."""
        return self._transaction(credentials, "write")

    @contextmanager
    def open_group(self, group_id: str, mode: "Mode") -> Iterator[tuple["Store", Group]]:
        """Opens a transaction on a group. The caller must still check who is asking."""
        if not self.lazy_database.exists:
            raise Outsider
        with self.store(mode) as store:
            group = store.get(Group, group_id) if mode == "read" else store.lock(group_id)
            if group is None:
                raise Outsider
            yield store, group

    def as_member(self, store: "Store", group: Group, member: Member) -> MemberTransaction:
        return MemberTransaction(store, self.key, int(self.clock()), group, member)

    @contextmanager
    def _transaction(self, credentials: Credentials, mode: "Mode") -> Iterator[MemberTransaction]:
        with self.open_group(credentials.group_id, mode) as (store, group):
            member = store.get(Member, credentials.member_id)
            if member is None or Credentials.of(member) != credentials:
                raise Outsider
            yield self.as_member(store, group, member)
