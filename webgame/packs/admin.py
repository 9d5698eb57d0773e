"""Lists and finds packs for whoever runs the server, who has none of their links."""

import re
from typing import NamedTuple

from webgame.packs import links
from webgame.packs.errors import NoSuchPack
from webgame.rules.errors import quoted
from webgame.storage.lazy import LazyDatabase
from webgame.storage.location import in_use


class PackSummary(NamedTuple):
    id: str
    token: str
    title: str
    changed: int
    is_published: bool
    length: int
    """The characters in its draft."""


def summaries(lazy: LazyDatabase) -> list[PackSummary]:
    """Every pack, the oldest first. It only reads, so a wrong database is left as it was."""
    from webgame.packs.store import PackStore

    database = lazy.get()
    if database.file and not in_use(database.file):
        return []
    with database.transaction("read") as connection:
        return [PackSummary(*row) for row in PackStore(connection).summaries()]


def find(packs: list[PackSummary], typed: str) -> PackSummary:
    """The pack with this id, or the address of any of its pages."""
    words = set(re.findall("[a-z0-9]+", typed.lower()))
    tokens = words | {links.token_of(word) for word in words if links.SECRET.fullmatch(word)}
    found = [pack for pack in packs if pack.id in words or pack.token in tokens]
    if not found:
        raise NoSuchPack(f"There is no pack {quoted(typed)}. `webgame packs list` shows them all.")
    if found[1:]:
        raise NoSuchPack("That names several packs. Give one pack's id.")
    return found[0]
