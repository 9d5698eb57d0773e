"""The way in: every request becomes one transaction, as one checked member."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from webgame.groups import limits
from webgame.groups.errors import Forbidden, Missing, Outsider
from webgame.groups.model import Attempt, Challenge, Group, LogLine, Member
from webgame.storage.location import in_use

if TYPE_CHECKING:
    from webgame.groups.store import Store
    from webgame.storage.database import Database
    from webgame.storage.engines import Mode

Part = TypeVar("Part", Member, Challenge, Attempt)


class Credentials(NamedTuple):
    """Who a device is signed in as. It counts only inside a signed cookie."""

    group_id: str
    member_id: str
    nonce: str

    @staticmethod
    def of(member: Member) -> "Credentials":
        return Credentials(member.group_id, member.id, member.nonce)


@dataclass(frozen=True)
class MemberTransaction:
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
        """Differs whenever the table would look different: after news, and after midnight."""
        return f"{self.group.version}.{self.today.toordinal()}"

    def require_master(self) -> None:
        if not self.me.master:
            raise Forbidden("Only the game master can do that.")

    def find(self, kind: type[Part], row_id: str) -> Part:
        """Only within this group."""
        row = self.store.get(kind, row_id)
        if row is None or row.group_id != self.group.id:
            raise Missing(f"This group has no such {kind.__name__.lower()}, or no longer has.")
        return row

    def touch(self) -> None:
        """Makes everyone's screen refresh."""
        self.store.touch(self.group.id)

    def announce(self, text: str, tone: str = "", attempt: Attempt | None = None) -> None:
        """Logs what this member did, in words that follow their nickname."""
        number = self.store.next_number(LogLine, self.group.id)
        about = attempt.id if attempt else None
        self.store.add(LogLine(self.group.id, number, self.me.id, text, self.now, tone, about))
        if number > limits.LOG_LINES:
            self.store.forget_lines(self.group.id, number - limits.LOG_LINES)
        self.touch()


class Groups:
    """All the groups of a server."""

    def __init__(
        self, location: Path | str, key: bytes, clock: Callable[[], float] = time.time
    ) -> None:
        self.location = location
        self.key = key
        self.clock = clock
        self._database: Database | None = None
        self._opening = Lock()

    @property
    def database(self) -> "Database":
        with self._opening:
            if self._database is None:
                from webgame.storage.database import Database

                self._database = Database(self.location)
            return self._database

    def check(self) -> None:
        """Migrates the database, if there is one yet, and raises if it cannot be used."""
        if in_use(self.location):
            with self.store("read"):
                pass

    @contextmanager
    def store(self, mode: "Mode") -> Iterator["Store"]:
        """Opens a transaction on the migrated database."""
        from webgame.groups.store import Store

        self.database.migrate()
        with self.database.transaction(mode) as connection:
            yield Store(connection)

    def close(self) -> None:
        if self._database:
            self._database.close()

    def reading(self, credentials: Credentials) -> AbstractContextManager[MemberTransaction]:
        return self._transaction(credentials, "read")

    def writing(self, credentials: Credentials) -> AbstractContextManager[MemberTransaction]:
        """A group has one writer at a time, across processes, so that no check can go stale."""
        return self._transaction(credentials, "write")

    @contextmanager
    def open_group(self, group_id: str, mode: "Mode") -> Iterator[tuple["Store", Group]]:
        """For someone who is yet to show an invitation, a private link or a badge."""
        if not (self._database or in_use(self.location)):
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
