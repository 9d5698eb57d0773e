"""Checks that a server's dice key is the one that its groups were made with.

With any other, every invitation and private link is dead. So the database keeps a fingerprint of
the key, which binds a server for as long as there are groups.
"""

import hmac
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, inspect, select

from webgame.rules.record import Record
from webgame.storage.database import Database
from webgame.storage.errors import WrongKey
from webgame.storage.keys import NEW_DICE_KEY_PREFIX, RECOVERY
from webgame.storage.location import in_use
from webgame.storage.schema import attempts, dice_key, groups

WRONG_KEY = (
    "The dice key is not the one that the groups in the database were made with, so their "
    f"invitations and private links would not work. {RECOVERY}"
)
_GAMES_TO_CHECK = 3


def fingerprint(key: bytes) -> str:
    return hmac.digest(key, b"fingerprint 1", "sha256").hex()


def holds_groups(location: Path | str) -> bool:
    with closing(Database(location)) as database:
        if database.file and not in_use(database.file):
            return False
        with database.transaction("read") as connection:
            return _has_groups(connection)


def fits(database: Database, key: bytes) -> bool:
    """Whether `check` passes."""
    with database.transaction("read") as connection:
        return _fits(connection, key)


def check(connection: Connection, key: bytes) -> None:
    """Raises `WrongKey` if there are groups of another key. It only reads, at any revision."""
    if not _fits(connection, key):
        raise WrongKey(WRONG_KEY)


def adopt(database: Database, key: bytes) -> bool:
    """Checks the key, and keeps its fingerprint if the groups are from before there was one.

    Returns whether there are groups. Until then, another server's key may yet become theirs.
    """
    with database.transaction("read") as connection:
        if not _has_groups(connection):
            return False
        check(connection, key)
        if _kept(connection):
            return True
    with database.transaction("exclusive") as connection:
        if not _kept(connection):
            keep(connection, key)
        check(connection, key)
    return True


def keep(connection: Connection, key: bytes) -> None:
    """Makes this the groups' key, whatever they had. It needs an exclusive transaction."""
    connection.execute(dice_key.delete())
    connection.execute(dice_key.insert().values(fingerprint=fingerprint(key)))


def _fits(connection: Connection, key: bytes) -> bool:
    if not _has_groups(connection):
        return True
    kept = _kept(connection)
    return kept == fingerprint(key) if kept else _fits_older_groups(connection, key)


def _has_groups(connection: Connection) -> bool:
    exists = inspect(connection).has_table(groups.name)
    return exists and connection.scalar(select(groups.c.id).limit(1)) is not None


def _kept(connection: Connection) -> str | None:
    exists = inspect(connection).has_table(dice_key.name)
    return connection.scalar(select(dice_key.c.fingerprint)) if exists else None


def _fits_older_groups(connection: Connection, key: bytes) -> bool:
    """Whether a key can be that of groups from revision 0001, which kept no fingerprint.

    It must roll the dice that their latest games were dealt. If they have rolled none, any key
    will do, unless it was made since there are fingerprints.
    """
    same_rolls = list(_roll_again(connection, key))
    return all(same_rolls) if same_rolls else not key.startswith(NEW_DICE_KEY_PREFIX.encode())


def _roll_again(connection: Connection, key: bytes) -> Iterator[bool]:
    """For each roll of the latest games, whether this key gives it too."""
    row = attempts.c
    latest = select(row.group_id, row.challenge_id, row.day, row.seed, row.record)
    latest = latest.where(row.record != "").order_by(row.changed.desc()).limit(_GAMES_TO_CHECK)
    for group_id, challenge_id, day, seed, text in connection.execute(latest).all():
        kind = f"challenge/{challenge_id}" if challenge_id else "daily" if day else "free"
        for record in Record.read(text).history():
            if record.just_rolled and (before := record.previous):
                source = before.next_source(key, f"group/{group_id}/{kind}", seed)
                yield before.roll(source).step == record.step
