"""Exports all that a group holds, apart from links and nonces, for its game master.

Rows are written as they are read, so that years of results take no more memory than a day's.
"""

import csv
import json
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

from webgame.groups.errors import Missing
from webgame.groups.model import MILLIONTHS, Attempt, Challenge, LogLine
from webgame.groups.spoilers import hide_spoilers
from webgame.groups.transactions import MemberTransaction
from webgame.rules.words import csv_cell, listed

VERSION = 1

Rows = Iterator[tuple[Any, ...]]


class ExportTable(NamedTuple):
    """One table of the export: its column names, separated by spaces, and its rows."""

    columns: str
    rows: Callable[[MemberTransaction], Rows]


def write_json(tx: MemberTransaction, out: IO[str]) -> None:
    tx.require_master()
    group = tx.group
    about = {"name": group.name, "zone": group.zone, "created": _when(tx, group.created)}
    out.write(f'{{"version": {VERSION},\n"group": {_json(about)}')
    for name, part in PARTS.items():
        out.write(f',\n"{name}": [')
        for index, row in enumerate(part.rows(tx)):
            entry = dict(zip(part.columns.split(), row, strict=True))
            out.write(f"{',' * bool(index)}\n  {_json(entry)}")
        out.write("]")
    out.write("}\n")


def write_csv(tx: MemberTransaction, name: str, out: IO[str]) -> None:
    tx.require_master()
    if name not in PARTS:
        raise Missing(f"The export has no such part. It has {listed(PARTS)}.")
    out.write("\ufeff")  # Excel takes a file for UTF-8 only by this mark.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(PARTS[name].columns.split())
    writer.writerows(map(_cell, row) for row in PARTS[name].rows(tx))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = _json(value) if isinstance(value, dict) else value
    return csv_cell(text) if isinstance(text, str) else text


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _when(tx: MemberTransaction, moment: int) -> str:
    return tx.group.local(moment).isoformat()


def _nicknames(tx: MemberTransaction) -> dict[str, str]:
    return {member.id: member.nickname for member in tx.store.members(tx.group.id)}


def _members(tx: MemberTransaction) -> Rows:
    for m in tx.store.members(tx.group.id):
        sheet = dict(m.sheet.plain)
        yield (
            m.nickname,
            m.master,
            _when(tx, m.joined),
            m.wins,
            m.played,
            m.mistake_cost / MILLIONTHS,
            sheet,
        )


def _challenges(tx: MemberTransaction) -> Rows:
    for c in tx.store.every(Challenge, tx.group.id, "number"):
        yield c.number, c.title, c.game_id, c.terms, c.same_dice, _when(tx, c.sent)


def _results(tx: MemberTransaction) -> Rows:
    """The results, without the moves on dice that the game master has still to play."""
    nicknames, hides = _nicknames(tx), hide_spoilers(tx)
    challenges = {c.id: c for c in tx.store.every(Challenge, tx.group.id, "number")}
    for attempt in tx.store.every(Attempt, tx.group.id, "changed", "id"):
        if attempt.is_free:
            continue
        challenge, shown = challenges.get(attempt.challenge_id or ""), not hides(attempt)
        yield (
            nicknames[attempt.member_id],
            attempt.date and attempt.date.isoformat(),
            challenge and challenge.number,
            challenge and challenge.title,
            attempt.number,
            attempt.game_id,
            attempt.status,
            attempt.headline if shown else None,
            None if attempt.mistake_cost is None else attempt.mistake_cost / MILLIONTHS,
            _when(tx, attempt.changed),
            attempt.record if shown else None,
        )


def _log(tx: MemberTransaction) -> Rows:
    nicknames = _nicknames(tx)
    for line in tx.store.every(LogLine, tx.group.id, "number"):
        yield (
            _when(tx, line.at),
            None if line.is_notice else nicknames[line.member_id],
            line.text,
        )


PARTS = {
    "members": ExportTable(
        "nickname game_master joined wins played lost_to_choices sheet", _members
    ),
    "challenges": ExportTable("number title game options same_dice sent", _challenges),
    "results": ExportTable(
        "nickname day challenge title try game result headline lost_to_choices time record",
        _results,
    ),
    "log": ExportTable("time nickname text", _log),
}
