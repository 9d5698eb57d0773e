"""The SQL queries on packs."""

from dataclasses import asdict, fields
from typing import Any

from sqlalchemy import Connection, func, inspect, select

from webgame.packs.balance.model import BalanceJob
from webgame.packs.model import Pack
from webgame.storage.schema import pack_reports, packs

_NAMES = [field.name for field in fields(Pack)]


class PackStore:
    """The queries of one transaction."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def count(self) -> int:
        return self.connection.scalar(select(func.count()).select_from(packs)) or 0

    def with_token(self, token: str) -> Pack | None:
        row = self.connection.execute(select(packs).where(packs.c.token == token)).first()
        return Pack(**row._asdict()) if row else None

    def titles(self, tokens: list[str]) -> dict[str, str]:
        """The title of each of these packs that exists, by token."""
        found = select(packs.c.token, packs.c.title).where(packs.c.token.in_(tokens))
        return {row.token: row.title for row in self.connection.execute(found)}

    def summaries(self) -> list[tuple[Any, ...]]:
        """The values of each pack's `PackSummary`, the oldest first, from a database of any age."""
        if not inspect(self.connection).has_table(packs.name):
            return []
        row = packs.c
        found = select(
            row.id, row.token, row.title, row.changed, row.published != "", func.length(row.draft)
        )
        return list(map(tuple, self.connection.execute(found.order_by(row.created, row.id))))

    def version(self, pack_id: str) -> int | None:
        found: int | None = self.connection.scalar(select(packs.c.version).filter_by(id=pack_id))
        return found

    def published(self, pack_id: str) -> str:
        return self.connection.scalar(select(packs.c.published).filter_by(id=pack_id)) or ""

    def add(self, pack: Pack) -> None:
        self.connection.execute(packs.insert(), {name: getattr(pack, name) for name in _NAMES})

    def swap(self, old: Pack, new: Pack) -> bool:
        """Writes what differs, unless the row has changed since `old` was read."""
        changes: dict[str, Any] = {
            name: getattr(new, name) for name in _NAMES if getattr(new, name) != getattr(old, name)
        }
        same = packs.c.id == old.id, packs.c.revision == old.revision
        return self.connection.execute(packs.update().where(*same).values(changes)).rowcount == 1

    def delete(self, pack_id: str) -> None:
        self.connection.execute(packs.delete().where(packs.c.id == pack_id))

    def balance_job(self, pack_id: str) -> BalanceJob | None:
        row = self.connection.execute(select(pack_reports).filter_by(pack_id=pack_id)).first()
        return BalanceJob(**row._asdict()) if row else None

    def running_balance_job(self, now: int) -> BalanceJob | None:
        running = select(pack_reports).where(pack_reports.c.running_until > now)
        row = self.connection.execute(running).first()
        return BalanceJob(**row._asdict()) if row else None

    def put_balance_job(self, job: BalanceJob) -> None:
        self.connection.execute(pack_reports.delete().filter_by(pack_id=job.pack_id))
        self.connection.execute(pack_reports.insert(), asdict(job))

    def update_balance_job(self, job: BalanceJob, now: int, **changes: str | int) -> bool:
        """Changes a job, unless it is no longer running."""
        same = pack_reports.update().filter_by(pack_id=job.pack_id, job_id=job.job_id)
        running = same.where(pack_reports.c.running_until > now)
        return self.connection.execute(running.values(changes)).rowcount == 1
