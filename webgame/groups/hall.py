"""The way in: every request becomes one transaction, as one checked member."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from webgame.groups import caps
from webgame.groups.errors import Forbidden, Missing, Outsider
from webgame.groups.location import in_use
from webgame.groups.model import Attempt, Challenge, Group, Line, Member

if TYPE_CHECKING:
    from webgame.groups.storage.database import Database
    from webgame.groups.storage.engines import Mode
    from webgame.groups.storage.store import Store

Part = TypeVar("Part", Member, Challenge, Attempt)


class Badge(NamedTuple):
    """Who a device is signed in as. It counts only inside a signed cookie."""

    group_id: str
    member_id: str
    nonce: str

    @staticmethod
    def of(member: Member) -> "Badge":
        return Badge(member.group_id, member.id, member.nonce)


@dataclass(frozen=True)
class Visit:
    store: "Store"
    key: bytes
    now: int
    group: Group
    me: Member

    @property
    def today(self) -> date:
        return self.group.local(self.now).date()

    @property
    def edition(self) -> str:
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
        number = self.store.next_number(Line, self.group.id)
        about = attempt.id if attempt else None
        self.store.add(Line(self.group.id, number, self.me.id, text, self.now, tone, about))
        if number > caps.LOG_LINES:
            self.store.forget_lines(self.group.id, number - caps.LOG_LINES)
        self.touch()


class Hall:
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
                from webgame.groups.storage.database import Database

                self._database = Database(self.location)
            return self._database

    def check(self) -> None:
        """Migrates the database, if there is one yet, and raises if it cannot be used."""
        if in_use(self.location):
            with self.database.store("read"):
                pass

    def close(self) -> None:
        if self._database:
            self._database.close()

    def reading(self, badge: Badge) -> AbstractContextManager[Visit]:
        return self._visit(badge, "read")

    def writing(self, badge: Badge) -> AbstractContextManager[Visit]:
        """A group has one writer at a time, across processes, so that no check can go stale."""
        return self._visit(badge, "write")

    @contextmanager
    def at_door(self, group_id: str, mode: "Mode") -> Iterator[tuple["Store", Group]]:
        """For someone who is yet to show an invitation, a private link or a badge."""
        if not (self._database or in_use(self.location)):
            raise Outsider
        with self.database.store(mode) as store:
            group = store.get(Group, group_id) if mode == "read" else store.lock(group_id)
            if group is None:
                raise Outsider
            yield store, group

    def admit(self, store: "Store", group: Group, member: Member) -> Visit:
        return Visit(store, self.key, int(self.clock()), group, member)

    @contextmanager
    def _visit(self, badge: Badge, mode: "Mode") -> Iterator[Visit]:
        with self.at_door(badge.group_id, mode) as (store, group):
            member = store.get(Member, badge.member_id)
            if member is None or Badge.of(member) != badge:
                raise Outsider
            yield self.admit(store, group, member)
