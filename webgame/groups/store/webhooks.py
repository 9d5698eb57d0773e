"""Every SQL query on groups' Discord webhooks."""

from dataclasses import asdict, fields
from typing import Any

from sqlalchemy import Column, Connection, Table, select

from webgame.groups.discord.model import STOPPED, Webhook, WebhookStatus
from webgame.groups.model import Group, LogLine
from webgame.storage.schema import groups, lines, webhooks


def _columns(table: Table, kind: type[Webhook | Group | LogLine]) -> list[Column[Any]]:
    return [table.c[field.name] for field in fields(kind)]


class WebhookStore:
    """Whoever writes with it must hold the group's lock."""

    def __init__(self, connection: Connection) -> None:
        self._run = connection.execute

    def get(self, group_id: str) -> Webhook | None:
        query = select(*_columns(webhooks, Webhook)).where(webhooks.c.group_id == group_id)
        found = self._run(query).first()
        return Webhook(*found) if found else None

    def save(self, webhook: Webhook) -> None:
        values = asdict(webhook)
        update = webhooks.update().where(webhooks.c.group_id == webhook.group_id).values(values)
        if not self._run(update).rowcount:
            self._run(webhooks.insert().values(values))

    def delete(self, group_id: str) -> None:
        self._run(webhooks.delete().where(webhooks.c.group_id == group_id))

    def ready(self, now: int) -> list[tuple[Group, int, bool]]:
        """The groups that may post now, each with its `last_day` and whether it has new lines."""
        row = webhooks.c
        limited = select(row.group_id).where(
            row.status == WebhookStatus.SERVER_LIMITED, row.not_before > now
        )
        if self._run(limited).first():
            return []
        new = select(lines).where(lines.c.group_id == row.group_id, lines.c.number > row.last_line)
        query = (
            select(row.last_day, new.exists(), *_columns(groups, Group))
            .join_from(webhooks, groups)
            .where(row.not_before <= now, row.status.not_in(STOPPED))
            .order_by(row.not_before)
        )
        return [(Group(*group), day, has_new) for day, has_new, *group in self._run(query)]

    def lines_after(self, group_id: str, number: int, most: int) -> list[LogLine]:
        """The next lines of a group's log, the oldest first."""
        query = select(*_columns(lines, LogLine)).where(
            lines.c.group_id == group_id, lines.c.number > number
        )
        return [LogLine(*row) for row in self._run(query.order_by(lines.c.number).limit(most))]
