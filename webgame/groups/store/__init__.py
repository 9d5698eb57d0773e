"""The main SQL queries on groups. Rows go in and come out as the classes of `model`."""

from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from typing import Any, TypeVar

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Table,
    bindparam,
    case,
    func,
    select,
    tuple_,
)

from webgame.groups.model import (
    OPEN_STAGES,
    UNAPPLIED_STATES,
    Attempt,
    AttemptStage,
    Challenge,
    Draft,
    Entry,
    EntryState,
    Group,
    LogLine,
    Member,
)
from webgame.storage import key_check
from webgame.storage.schema import attempts, challenges, drafts, entries, groups, lines, members

Row = TypeVar("Row", Group, Member, Challenge, Attempt, LogLine, Draft, Entry)

_TABLES: dict[type, Table] = {
    Group: groups,
    Member: members,
    Challenge: challenges,
    Attempt: attempts,
    LogLine: lines,
    Draft: drafts,
    Entry: entries,
}

# The commonest statements are built once. SQLite needs no FOR UPDATE, and ignores it.
_ALL: dict[type, Select[Any]] = {
    kind: select(*(table.c[field.name] for field in fields(kind)))
    for kind, table in _TABLES.items()
}
_BY_ID = {
    kind: _ALL[kind].where(table.c.id == bindparam("id"))
    for kind, table in _TABLES.items()
    if "id" in table.c
}
_BY_IDS = {
    kind: _ALL[kind].where(_TABLES[kind].c.id.in_(bindparam("ids", expanding=True)))
    for kind in (Attempt, Challenge)
}
_MEMBERS = _ALL[Member].where(members.c.group_id == bindparam("group_id"))
_LOCK = _BY_ID[Group].with_for_update()
_TOUCH = (
    groups.update().where(groups.c.id == bindparam("group_id")).values(version=groups.c.version + 1)
)
_SWAP = attempts.update().where(
    attempts.c.id == bindparam("old_id"), attempts.c.revision == bindparam("old_revision")
)
_IN_GROUP = attempts.c.group_id == bindparam("group_id")
_UNREVIEWED = _ALL[Attempt].where(_IN_GROUP, attempts.c.stage == AttemptStage.ENDED)
_ANY_DAILY = (
    _ALL[Attempt]
    .where(
        _IN_GROUP, attempts.c.day == bindparam("day"), attempts.c.game_id == bindparam("game_id")
    )
    .limit(1)
)
_AT_CHALLENGES = attempts.c.day.is_(None), attempts.c.challenge_id.is_not(None)
_UNFINISHED = *_AT_CHALLENGES, attempts.c.stage.in_(OPEN_STAGES)
_IS_OPEN = _IN_GROUP, *_UNFINISHED
_OPEN = _ALL[Attempt].where(*_IS_OPEN)
# If this named the group too, SQLite would choose the group's index and read every member's.
_OPEN_OF_MEMBER = _ALL[Attempt].where(attempts.c.member_id == bindparam("member_id"), *_UNFINISHED)
_UNDER_WAY = _ALL[Attempt].where(
    _IN_GROUP, *_AT_CHALLENGES, attempts.c.stage == AttemptStage.PLAYING
)
_OPEN_COUNTS = (
    select(attempts.c.challenge_id, func.count()).where(*_IS_OPEN).group_by(attempts.c.challenge_id)
)
_LAST_NUMBERS = (
    select(attempts.c.challenge_id, attempts.c.member_id, func.max(attempts.c.number).label("last"))
    .where(attempts.c.challenge_id.in_(bindparam("ids", expanding=True)))
    .group_by(attempts.c.challenge_id, attempts.c.member_id)
    .subquery()
)
_LAST_TRIES = _ALL[Attempt].join(
    _LAST_NUMBERS,
    (attempts.c.challenge_id == _LAST_NUMBERS.c.challenge_id)
    & (attempts.c.member_id == _LAST_NUMBERS.c.member_id)
    & (attempts.c.number == _LAST_NUMBERS.c.last),
)
_QUEUES = (
    select(
        attempts.c.id,
        func.row_number()
        .over(partition_by=attempts.c.challenge_id, order_by=attempts.c.turn)
        .label("place"),
    )
    .where(*_IS_OPEN, attempts.c.member_id.not_in(bindparam("passed", expanding=True)))
    .where(attempts.c.turn.is_not(None))
    .subquery()
)
_NEXT_TURNS = _ALL[Attempt].join(_QUEUES, attempts.c.id == _QUEUES.c.id).where(_QUEUES.c.place <= 2)
_ALIKE = (
    select(
        func.min(entries.c.id).label("id"),
        func.min(entries.c.number).label("number"),
        func.aggregate_strings(entries.c.member_id, " ").label("members"),
    )
    .where(
        entries.c.group_id == bindparam("group_id"),
        entries.c.line.between(bindparam("first"), bindparam("last")),
    )
    .group_by(
        *entries.c["line", "cause", "state", "waited"],
        case(
            (entries.c.state.in_(UNAPPLIED_STATES), entries.c.asked_json),
            else_=entries.c.applied_json,
        ),
    )
    .subquery()
)
_SHARED_ENTRIES = (
    _ALL[Entry]
    .add_columns(_ALIKE.c.members)
    .join(_ALIKE, entries.c.id == _ALIKE.c.id)
    .order_by(_ALIKE.c.number, _ALIKE.c.id)
)
_TOTALS = (
    select(
        attempts.c.member_id,
        func.count(case((attempts.c.outcome == "won", 1))),
        func.count(attempts.c.outcome),
        func.coalesce(func.sum(attempts.c.mistake_cost), 0),
    )
    .where(_IN_GROUP, attempts.c.day.between(bindparam("first"), bindparam("last")))
    .group_by(attempts.c.member_id)
)


class Store:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._run: Callable[..., Any] = connection.execute

    def bind_to_key(self, key: bytes) -> None:
        """Keeps the key's fingerprint for a new group. Raises if the other groups have another."""
        key_check.check(self.connection, key)
        key_check.keep(self.connection, key)

    def get(self, kind: type[Row], row_id: str) -> Row | None:
        return self._one(kind, _BY_ID[kind], row_id)

    def add(self, *rows: Row) -> None:
        names = [field.name for field in fields(rows[0])]
        values = [{name: getattr(row, name) for name in names} for row in rows]
        self._run(_TABLES[type(rows[0])].insert(), values)

    def change(self, row: Row, **changes: Any) -> Row:
        table = _TABLES[type(row)]
        self._run(table.update().where(*_by_primary_key(row)), changes)
        return replace(row, **changes)

    def delete(self, row: Row) -> None:
        """Deletes a row and all that belongs to it."""
        self._run(_TABLES[type(row)].delete().where(*_by_primary_key(row)))

    def numbered(self, kind: type[Row], group_id: str) -> list[Row]:
        """All of a group's challenges, drafts or lines of the log, by their numbers."""
        return self.latest(kind, group_id, most=None)[::-1]

    def first_draft(self, group_id: str) -> Draft | None:
        query = _ALL[Draft].where(drafts.c.group_id == group_id).order_by(drafts.c.number).limit(1)
        found = self._run(query).first()
        return Draft(*found) if found else None

    def attempts_after(self, group_id: str, last: Attempt | None, most: int) -> list[Attempt]:
        """The next of a group's attempts, in the order in which they last changed."""
        order = attempts.c.changed, attempts.c.id
        query = _ALL[Attempt].where(attempts.c.group_id == group_id).order_by(*order).limit(most)
        if last:
            query = query.where(tuple_(*order) > (last.changed, last.id))
        return [Attempt(*row) for row in self._run(query)]

    def lock(self, group_id: str) -> Group | None:
        """Gets a group and locks out its other writers until this transaction ends."""
        return self._one(Group, _LOCK, group_id)

    def bump_version(self, group_id: str) -> None:
        self._run(_TOUCH, {"group_id": group_id})

    def count_groups(self) -> int:
        return int(self._run(select(func.count()).select_from(groups)).scalar_one())

    def all_groups(self) -> list[Group]:
        return sorted(self._list(Group), key=lambda group: group.created)

    def members(self, group_id: str) -> list[Member]:
        """The game master, then the others by nickname."""
        found = [Member(*row) for row in self._run(_MEMBERS, {"group_id": group_id})]
        return sorted(found, key=lambda member: (not member.master, member.nickname.casefold()))

    def add_to_totals(self, member_id: str, **amounts: int) -> None:
        totals = {name: members.c[name] + amount for name, amount in amounts.items()}
        self._run(members.update().where(members.c.id == member_id).values(totals))

    def update_if_current(self, old: Attempt, **changes: Any) -> Attempt | None:
        """Changes an attempt only if it is still at the revision that was read."""
        done = self._run(_SWAP, {"old_id": old.id, "old_revision": old.revision, **changes})
        return replace(old, **changes) if done.rowcount else None

    def daily_attempts(self, group_id: str, day: int) -> list[Attempt]:
        return self._list(Attempt, attempts.c.group_id == group_id, attempts.c.day == day)

    def any_daily_attempt(self, group_id: str, day: int, game_id: str) -> Attempt | None:
        """One of the rounds of a game that members have begun on a day."""
        found = self._run(
            _ANY_DAILY, {"group_id": group_id, "day": day, "game_id": game_id}
        ).first()
        return Attempt(*found) if found else None

    def attempts(self, ids: Iterable[str]) -> list[Attempt]:
        return [Attempt(*row) for row in self._run(_BY_IDS[Attempt], {"ids": list(ids)})]

    def daily_totals(self, group_id: str, first: int, last: int) -> dict[str, tuple[int, int, int]]:
        """Each member's wins, rounds finished, and chance lost to choices."""
        rows = self._run(_TOTALS, {"group_id": group_id, "first": first, "last": last})
        return {who: (wins, played, int(mistake_cost)) for who, wins, played, mistake_cost in rows}

    def unreviewed(self, group_id: str) -> list[Attempt]:
        return [Attempt(*row) for row in self._run(_UNREVIEWED, {"group_id": group_id})]

    def open_attempts(self, group_id: str) -> list[Attempt]:
        """The attempts at challenges that are waiting or under way."""
        return [Attempt(*row) for row in self._run(_OPEN, {"group_id": group_id})]

    def open_attempts_of(self, member_id: str) -> list[Attempt]:
        return [Attempt(*row) for row in self._run(_OPEN_OF_MEMBER, {"member_id": member_id})]

    def under_way(self, group_id: str) -> list[Attempt]:
        """The attempts at challenges that have been begun and not finished."""
        return [Attempt(*row) for row in self._run(_UNDER_WAY, {"group_id": group_id})]

    def open_counts(self, group_id: str) -> dict[str, int]:
        """How many attempts are open, by the id of each challenge that has any."""
        return dict(self._run(_OPEN_COUNTS, {"group_id": group_id}).all())

    def last_tries(self, challenge_ids: Iterable[str]) -> list[Attempt]:
        """Each member's latest attempt at each of these challenges."""
        return [Attempt(*row) for row in self._run(_LAST_TRIES, {"ids": list(challenge_ids)})]

    def next_turns(self, group_id: str, passed: list[str]) -> list[Attempt]:
        """The first two open turns of each party fight, leaving out those of some members."""
        rows = self._run(_NEXT_TURNS, {"group_id": group_id, "passed": passed})
        return [Attempt(*row) for row in rows]

    def outdate_forms(self, column: str, value: str) -> None:
        """Makes stale the forms of one member's, or one challenge's, attempts not yet begun."""
        waiting = attempts.c[column] == value, attempts.c.stage == AttemptStage.WAITING
        self._run(attempts.update().where(*waiting).values(revision=attempts.c.revision + 1))

    def entries_of(self, member_id: str, most: int | None, before: int = 2**62) -> list[Entry]:
        """A member's entries, the newest first."""
        query = _ALL[Entry].where(entries.c.member_id == member_id, entries.c.number < before)
        return [Entry(*r) for r in self._run(query.order_by(entries.c.number.desc()).limit(most))]

    def entries_on(self, group_id: str, line: int) -> list[Entry]:
        """The entries that a line of the log shows, in order."""
        shown = entries.c.group_id == group_id, entries.c.line == line
        return sorted(self._list(Entry, *shown), key=lambda entry: entry.number)

    def shared_entries(self, group_id: str, first: int, last: int) -> list[tuple[Entry, list[str]]]:
        """Each different change on some lines of the log, with the ids of all who had it."""
        rows = self._run(_SHARED_ENTRIES, {"group_id": group_id, "first": first, "last": last})
        return [(Entry(*entry), member_ids.split()) for *entry, member_ids in rows]

    def entries_from(self, group_id: str, source_id: str) -> list[Entry]:
        return self._list(Entry, entries.c.group_id == group_id, entries.c.source_id == source_id)

    def held_entries(self, group_id: str) -> list[Entry]:
        held = entries.c.group_id == group_id, entries.c.state == EntryState.HELD
        return sorted(self._list(Entry, *held), key=lambda entry: entry.number)

    def attempts_at(self, challenge_ids: Iterable[str]) -> list[Attempt]:
        return self._list(Attempt, attempts.c.challenge_id.in_(list(challenge_ids)))

    def challenges(self, ids: Iterable[str]) -> list[Challenge]:
        return [Challenge(*row) for row in self._run(_BY_IDS[Challenge], {"ids": list(ids)})]

    def count(self, kind: type[Challenge | Draft], group_id: str) -> int:
        query = select(func.count()).where(_TABLES[kind].c.group_id == group_id)
        return int(self._run(query).scalar_one())

    def latest(
        self, kind: type[Row], group_id: str, most: int | None, before: int = 2**62
    ) -> list[Row]:
        """Challenges or lines of the log by their numbers, the newest first."""
        table = _TABLES[kind]
        query = _ALL[kind].where(table.c.group_id == group_id, table.c.number < before)
        return [kind(*row) for row in self._run(query.order_by(table.c.number.desc()).limit(most))]

    def next_number(self, kind: type[Challenge | LogLine], group_id: str) -> int:
        table = _TABLES[kind]
        query = select(func.max(table.c.number)).where(table.c.group_id == group_id)
        return int(self._run(query).scalar() or 0) + 1

    def forget_lines(self, group_id: str, up_to: int) -> None:
        self._run(lines.delete().where(lines.c.group_id == group_id, lines.c.number <= up_to))

    def forget_empty_challenges(self, group_id: str) -> None:
        tried = select(attempts.c.id).where(attempts.c.challenge_id == challenges.c.id).exists()
        self._run(challenges.delete().where(challenges.c.group_id == group_id, ~tried))

    def _one(self, kind: type[Row], query: Select[Any], row_id: str) -> Row | None:
        # Ids come from addresses and forms, and PostgreSQL takes a NUL for an error.
        found = self._run(query, {"id": row_id}).first() if row_id.isprintable() else None
        return kind(*found) if found else None

    def _list(self, kind: type[Row], *conditions: ColumnElement[bool]) -> list[Row]:
        return [kind(*row) for row in self._run(_ALL[kind].where(*conditions))]


def _by_primary_key(row: Row) -> list[ColumnElement[bool]]:
    return [column == getattr(row, column.name) for column in _TABLES[type(row)].primary_key]
