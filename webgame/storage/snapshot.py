"""Dumps and loads all tables at one moment, as lines of JSON that suit either engine.

Version 1 is a header, then for each table its name and columns followed by its rows as arrays,
and last the count of rows, which shows that nothing was cut off:

    {"snapshot": 1, "revision": "0001"}
    {"table": "webgame_groups", "columns": ["id", "name", ...]}
    ["k3v9x2m7qa", "Thursday night", ...]
    {"rows": 1}
"""

import json
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, Any

from sqlalchemy import Connection, MetaData, Table, exc, select

from webgame.rules.errors import InputError, Unreadable, quoted
from webgame.rules.words import listed
from webgame.storage import migrate, schema
from webgame.storage.database import Database

if TYPE_CHECKING:
    from _typeshed import SupportsWrite

VERSION = 1
MAX_LINE = 30_000_000
"""The most bytes in a row. The largest pack, once escaped, takes 4 to 5 MB."""
_BATCH = 1000
_BATCH_CHARACTERS = 4_000_000
_OF_PACKS = schema.packs.name, schema.pack_reports.name
"""The packs' tables. They are read a few rows at a time, as a whole batch could fill the memory."""


class NotEmpty(InputError):
    """The database holds groups or packs, and nobody asked to replace them."""


def dump(database: Database, out: "SupportsWrite[bytes]") -> dict[str, int]:
    """Writes a snapshot, and returns how many rows each table has, by names such as `groups`.

    It holds up no player, and it does not migrate: a backup before an upgrade changes nothing.
    """
    counts = {}
    with database.transaction("read") as connection:
        _write(out, {"snapshot": VERSION, "revision": migrate.revision_of(connection)})
        for name, table in _tables(connection).items():
            _write(out, {"table": name, "columns": table.columns.keys()})
            batch = 4 if name in _OF_PACKS else _BATCH
            rows = select(table).order_by(*table.primary_key).execution_options(yield_per=batch)
            counts[name] = 0
            for row in connection.execute(rows):
                _write(out, list(row))
                counts[name] += 1
        _write(out, {"rows": sum(counts.values())})
    return _by_short_name(counts)


def load(database: Database, source: IO[bytes], *, replace: bool = False) -> dict[str, int]:
    """Makes the database hold a snapshot and nothing else, in one transaction, or changes nothing.

    An older snapshot is loaded into the tables of its own revision, which are then migrated.
    """
    entries = _entries(source)
    revision = _revision(next(entries, None))
    with database.transaction("exclusive") as connection:
        if not replace and (held := _holdings(connection)):
            raise NotEmpty(f"The database already holds {listed(held)}.")
        _reflect(connection).drop_all(connection)
        if revision:
            migrate.upgrade(connection, revision)
        counts = _fill(connection, entries)
        migrate.upgrade(connection)
    return _by_short_name(counts)


def holdings(database: Database) -> list[str]:
    """Which of "groups" and "packs" it holds any row of."""
    with database.transaction("read") as connection:
        return _holdings(connection)


def _holdings(connection: Connection) -> list[str]:
    held = {
        "packs" if name in _OF_PACKS else "groups"
        for name, table in _tables(connection).items()
        if name != schema.dice_key.name and connection.execute(select(table).limit(1)).first()
    }
    return sorted(held)


def _reflect(connection: Connection) -> MetaData:
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name.startswith(schema.PREFIX))
    return found


def _tables(connection: Connection) -> dict[str, Table]:
    """Our tables as this database has them, each after those that it refers to."""
    tables = _reflect(connection).sorted_tables
    return {table.name: table for table in tables if table.name != schema.VERSION_TABLE}


def _by_short_name(counts: dict[str, int]) -> dict[str, int]:
    return {name.removeprefix(schema.PREFIX): count for name, count in counts.items()}


def _write(out: "SupportsWrite[bytes]", entry: object) -> None:
    line = json.dumps(entry, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
    if len(line) > MAX_LINE:  # Better to fail now than on the day that it is needed.
        raise InputError(f"No backup was written, as a row is over {MAX_LINE:,} bytes.")
    out.write(line)


def _damaged(how: str) -> Unreadable:
    return Unreadable(f"The snapshot of the database is damaged: {how}.")


def _entries(source: IO[bytes]) -> Iterator[Any]:
    for number, line in enumerate(iter(lambda: source.readline(MAX_LINE), b""), 1):
        try:
            if line.strip():
                yield json.loads(line.decode("utf-8-sig"))
        except (ValueError, RecursionError):
            raise _damaged(f"line {number} cannot be read") from None


def _revision(header: object) -> str | None:
    match header:
        case {"snapshot": int(version), "revision": str() | None as revision}:
            if version == VERSION and revision in (None, *migrate.known_revisions()):
                return revision
            raise Unreadable("This snapshot is from a newer release. Upgrade webgame first.")
    raise Unreadable("This is not a snapshot of a database.")


def _fill(connection: Connection, entries: Iterator[Any]) -> dict[str, int]:
    tables = _tables(connection)
    counts = dict.fromkeys(tables, 0)
    entry = next(entries, None)
    while isinstance(entry, dict) and "table" in entry:
        table, columns = tables.get(str(entry["table"])), entry.get("columns")
        if table is None or not _same_names(columns, table.columns.keys()):
            raise _damaged(f"its table {quoted(entry['table'])} is not one of ours")
        kinds = {name: table.columns[name].type.python_type for name in entry["columns"]}
        batch, size = [], 0
        while isinstance(entry := next(entries, None), list):
            batch.append(_row(table, kinds, entry))
            counts[table.name] += 1
            size += sum(len(value) for value in entry if isinstance(value, str))
            if len(batch) == _BATCH or size > _BATCH_CHARACTERS:
                _insert(connection, table, batch)
                batch, size = [], 0
        _insert(connection, table, batch)
    if entry != {"rows": sum(counts.values())}:
        raise _damaged("part of it is missing")
    return counts


def _same_names(given: object, names: list[str]) -> bool:
    return isinstance(given, list) and sorted(given, key=str) == sorted(names)


def _row(table: Table, kinds: dict[str, type], values: list[Any]) -> dict[str, Any]:
    """A row by column name, with its types checked, since SQLite would take any."""
    if len(values) != len(kinds) or any(
        value is not None and type(value) is not kind
        for kind, value in zip(kinds.values(), values, strict=True)
    ):
        raise _damaged(f"a row does not fit {table.name}")
    return dict(zip(kinds, values, strict=True))


def _insert(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    try:
        if rows:
            connection.execute(table.insert(), rows)
    except (exc.IntegrityError, exc.DataError, OverflowError, UnicodeError):
        raise _damaged(f"a row does not fit {table.name}") from None
