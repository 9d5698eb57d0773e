"""Everything that a group holds, for its game master. No link or nonce is part of it.

Rows are written as they are read, so that years of results take no more memory than a day's.
"""

import csv
import json
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

from webgame.groups.errors import Missing
from webgame.groups.hall import Visit
from webgame.groups.model import WHOLE, Attempt, Challenge, Line
from webgame.groups.spoilers import veil
from webgame.rules.words import cell, listed

VERSION = 1

Rows = Iterator[tuple[Any, ...]]


class Part(NamedTuple):
    columns: str
    rows: Callable[[Visit], Rows]


def write_json(visit: Visit, out: IO[str]) -> None:
    visit.require_master()
    group = visit.group
    about = {"name": group.name, "zone": group.zone, "created": _when(visit, group.created)}
    out.write(f'{{"version": {VERSION},\n"group": {_json(about)}')
    for name, part in PARTS.items():
        out.write(f',\n"{name}": [')
        for index, row in enumerate(part.rows(visit)):
            entry = dict(zip(part.columns.split(), row, strict=True))
            out.write(f"{',' * bool(index)}\n  {_json(entry)}")
        out.write("]")
    out.write("}\n")


def write_csv(visit: Visit, name: str, out: IO[str]) -> None:
    visit.require_master()
    if name not in PARTS:
        raise Missing(f"The export has no such part. It has {listed(PARTS)}.")
    out.write("\ufeff")  # Excel takes a file for UTF-8 only by this mark.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(PARTS[name].columns.split())
    writer.writerows(map(_cell, row) for row in PARTS[name].rows(visit))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = _json(value) if isinstance(value, dict) else value
    return cell(text) if isinstance(text, str) else text


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _when(visit: Visit, moment: int) -> str:
    return visit.group.local(moment).isoformat()


def _nicknames(visit: Visit) -> dict[str, str]:
    return {member.id: member.nickname for member in visit.store.members(visit.group.id)}


def _members(visit: Visit) -> Rows:
    for m in visit.store.members(visit.group.id):
        sheet = dict(m.sheet.plain)
        yield m.nickname, m.master, _when(visit, m.joined), m.wins, m.played, m.lost / WHOLE, sheet


def _challenges(visit: Visit) -> Rows:
    for c in visit.store.every(Challenge, visit.group.id, "number"):
        yield c.number, c.title, c.game_id, c.terms, c.same_dice, _when(visit, c.sent)


def _results(visit: Visit) -> Rows:
    """The game master plays too, so dice that they have still to play are left out."""
    nicknames, hides = _nicknames(visit), veil(visit)
    challenges = {c.id: c for c in visit.store.every(Challenge, visit.group.id, "number")}
    for attempt in visit.store.every(Attempt, visit.group.id, "changed", "id"):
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
            None if attempt.lost is None else attempt.lost / WHOLE,
            _when(visit, attempt.changed),
            attempt.record if shown else None,
        )


def _log(visit: Visit) -> Rows:
    nicknames = _nicknames(visit)
    for line in visit.store.every(Line, visit.group.id, "number"):
        yield (
            _when(visit, line.at),
            None if line.is_notice else nicknames[line.member_id],
            line.text,
        )


PARTS = {
    "members": Part("nickname game_master joined wins played lost_to_choices sheet", _members),
    "challenges": Part("number title game options same_dice sent", _challenges),
    "results": Part(
        "nickname day challenge title try game result headline lost_to_choices time record",
        _results,
    ),
    "log": Part("time nickname text", _log),
}
