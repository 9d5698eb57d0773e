"""Exports all that a group holds, apart from links and nonces, for its game master.

An export is made in small parts, and holds no transaction between them. So years of results keep
no player waiting, however slowly they are downloaded. Its members, challenges and log are those of
the moment that it began, and their results are shown as they stand when their part is made.
"""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import islice
from typing import Any, NamedTuple

from webgame.groups import daily
from webgame.groups.errors import Missing
from webgame.groups.model import (
    MILLIONTHS,
    Attempt,
    Challenge,
    ChallengePlan,
    Draft,
    LogLine,
)
from webgame.groups.spoilers import hide_spoilers
from webgame.groups.transactions import MemberTransaction
from webgame.rules.errors import InputError
from webgame.rules.words import csv_cell, listed
from webgame.storage.errors import Unavailable

VERSION = 2
ROWS_PER_PART = 100
CUT_SHORT = "This export was cut short. Download it again."

Rows = Iterator[tuple[Any, ...]]
Reader = Callable[[], AbstractContextManager[MemberTransaction]]
"""Opens a transaction as the member who exports."""

_json = json.JSONEncoder(ensure_ascii=False).encode


class ExportTable(NamedTuple):
    """One table of the export: its column names, separated by spaces, and its rows."""

    columns: str
    rows: Callable[[MemberTransaction, Reader], Rows]
    """Reads from the transaction at once. The rows come later, when it has ended."""


def as_json(read: Reader) -> Iterator[str]:
    with read() as tx:
        tx.require_master()
        tables = {name: part.rows(tx, read) for name, part in PARTS.items()}
    about = {"name": tx.group.name, "zone": tx.group.zone, "created": _when(tx, tx.group.created)}
    yield f'{{"version": {VERSION},\n"group": {_json(about)}'
    for name, rows in tables.items():
        columns = PARTS[name].columns.split()
        yield f',\n"{name}": ['
        for index, batch in enumerate(_batches(rows)):
            entries = (f"\n  {_json(dict(zip(columns, row, strict=True)))}" for row in batch)
            yield "," * bool(index) + ",".join(entries)
        yield "]"
    yield "}\n"


def as_csv(name: str, read: Reader) -> Iterator[str]:
    with read() as tx:
        tx.require_master()
        if name not in PARTS:
            raise Missing(f"The export has no such part. It has {listed(PARTS)}.")
        rows = PARTS[name].rows(tx, read)
    yield "\ufeff" + _csv([PARTS[name].columns.split()])  # Excel knows UTF-8 only by this mark.
    try:
        yield from map(_csv, _batches(rows))
    except (InputError, Unavailable):
        yield _csv([[CUT_SHORT]])  # Unlike JSON, it would look whole if a proxy hid the break.
        raise


def _batches(rows: Rows) -> Iterator[list[tuple[Any, ...]]]:
    return iter(lambda: list(islice(rows, ROWS_PER_PART)), [])


def _csv(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return out.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = _json(value) if isinstance(value, dict | list) else value
    return csv_cell(text) if isinstance(text, str) else text


def _when(tx: MemberTransaction, moment: int) -> str:
    return tx.group.local(moment).isoformat()


def _nicknames(tx: MemberTransaction) -> dict[str, str]:
    return {member.id: member.nickname for member in tx.store.members(tx.group.id)}


def _members(tx: MemberTransaction, _: Reader) -> Rows:
    return (
        (
            m.nickname,
            m.master,
            _when(tx, m.joined),
            m.wins,
            m.played,
            m.mistake_cost / MILLIONTHS,
            dict(m.sheet.plain),
            m.is_player,
        )
        for m in tx.store.members(tx.group.id)
    )


def _challenges(tx: MemberTransaction, _: Reader) -> Rows:
    return (
        (
            c.number,
            c.title,
            c.game_id,
            c.terms,
            c.same_dice,
            _when(tx, c.sent),
            *_story(c),
            c.degree,
        )
        for c in tx.store.numbered(Challenge, tx.group.id)
    )


def _drafts(tx: MemberTransaction, _: Reader) -> Rows:
    nicknames, plans = _nicknames(tx), [d.plan for d in tx.store.numbered(Draft, tx.group.id)]
    return (
        (
            p.title,
            p.game_id,
            p.terms,
            p.same_dice,
            [nicknames[member] for member in p.to if member in nicknames] if p.to else None,
            *_story(p),
        )
        for p in plans
    )


def _story(written: Challenge | ChallengePlan) -> tuple[Any, ...]:
    """The cells of `_STORY_COLUMNS`."""
    outcomes = {
        key: {"text": text, "effects": effects.plain}
        for key, (text, effects) in written.outcomes.items()
    }
    return written.story, outcomes, written.secret, written.turns or None


def _entries(tx: MemberTransaction, read: Reader) -> Rows:
    """Each member's entries, the latest first."""

    def rows(member_id: str, nickname: str) -> Rows:
        before = 2**62
        while True:
            with read() as now:
                page = now.store.entries_of(member_id, ROWS_PER_PART, before)
            for e in page:
                yield nickname, _when(tx, e.at), e.cause, e.about, e.state, e.applied.plain
            if len(page) < ROWS_PER_PART:
                return
            before = page[-1].number

    return (row for member in _nicknames(tx).items() for row in rows(*member))


def _results(tx: MemberTransaction, read: Reader) -> Rows:
    """The results, without the moves on dice that the game master has still to play."""
    members = {member.id: member for member in tx.store.members(tx.group.id)}
    challenges = {c.id: c for c in tx.store.numbered(Challenge, tx.group.id)}

    def row(attempt: Attempt, shown: bool) -> tuple[Any, ...]:
        challenge = challenges.get(attempt.challenge_id or "")
        return (
            members[attempt.member_id].nickname,
            attempt.date and attempt.date.isoformat(),
            challenge and challenge.number,
            challenge and challenge.title,
            attempt.number,
            attempt.game_id,
            daily.as_shown(attempt, members[attempt.member_id], tx.today).status,
            attempt.headline if shown else None,
            None if attempt.mistake_cost is None else attempt.mistake_cost / MILLIONTHS,
            _when(tx, attempt.changed),
            attempt.record if shown else None,
        )

    return (
        row(attempt, shown)
        for attempt, shown in _attempts(read)
        if attempt.member_id in members and (attempt.day or attempt.challenge_id in challenges)
    )


def _attempts(read: Reader) -> Iterator[tuple[Attempt, bool]]:
    """Each of the group's attempts once, and whether its moves may be shown."""
    last = None
    unfinished: set[str] = set()
    while True:
        with read() as tx:
            page = tx.store.attempts_after(tx.group.id, last, ROWS_PER_PART)
            hides = hide_spoilers(tx)
        yield from ((a, not hides(a)) for a in page if a.id not in unfinished)
        if len(page) < ROWS_PER_PART:
            return
        last = page[-1]
        unfinished.update(a.id for a in page if not a.over)  # A move would bring them round again.


def _log(tx: MemberTransaction, _: Reader) -> Rows:
    nicknames = _nicknames(tx)
    return (
        (_when(tx, line.at), None if line.is_notice else nicknames[line.member_id], line.text)
        for line in tx.store.numbered(LogLine, tx.group.id)
    )


_STORY_COLUMNS = "story outcomes secret turns"

PARTS = {
    "members": ExportTable(
        "nickname game_master joined wins played lost_to_choices sheet player", _members
    ),
    "challenges": ExportTable(
        f"number title game options same_dice sent {_STORY_COLUMNS} degree", _challenges
    ),
    "results": ExportTable(
        "nickname day challenge title try game result headline lost_to_choices time record",
        _results,
    ),
    "log": ExportTable("time nickname text", _log),
    "entries": ExportTable("nickname time cause about state change", _entries),
    "drafts": ExportTable(f"title game options same_dice to {_STORY_COLUMNS}", _drafts),
}
