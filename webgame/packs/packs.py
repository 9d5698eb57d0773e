"""A server's packs: making, finding and changing them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Lock
from typing import TYPE_CHECKING

from cachetools import LRUCache

from webgame.adventures.format.reader import check_file
from webgame.adventures.story import Adventure
from webgame.packs import links
from webgame.packs.errors import EditConflict, EditRefused, NoSuchPack
from webgame.packs.history import EditHistory
from webgame.packs.model import Pack, checked
from webgame.packs.preview import preview_of
from webgame.storage.lazy import LazyDatabase

if TYPE_CHECKING:
    from webgame.packs.store import PackStore
    from webgame.storage.engines import Mode

MAX_PACKS = 1000
_TRIES = 5
_DEAD_LINK = (
    "This link opens no pack. Perhaps only part of it was copied, the pack was deleted, "
    "or it has a new private link."
)


class Packs:
    """Opens transactions on the packs, and keeps the published ones that were last read."""

    def __init__(self, database: LazyDatabase) -> None:
        self.database = database
        self._migrated = False
        self._read: LRUCache[tuple[str, int], Adventure | None] = LRUCache(64)
        self._lock = Lock()

    @contextmanager
    def store(self, mode: "Mode") -> Iterator["PackStore"]:
        from webgame.packs.store import PackStore

        if not self._migrated:
            self.database.get().migrate()
            self._migrated = True
        with self.database.get().transaction(mode) as connection:
            yield PackStore(connection)

    def create(self, source: str, ticket: str = "") -> str:
        """Makes a pack, and returns its key. A ticket sent twice makes only one."""
        key, now = links.key_for(ticket, source), int(time.time())
        token = links.token_of(key)
        pack = Pack(links.id_of(token), token, source, now, now).with_draft(source, EditHistory())
        with self.store("exclusive") as store:
            if store.with_token(token):
                return key
            if store.version(pack.id) is not None:
                raise EditRefused("This form has made its pack already. Reload it to make another.")
            if store.count() >= MAX_PACKS:
                raise EditRefused(f"This server is full: it holds at most {MAX_PACKS:,} packs.")
            store.add(pack)
        return key

    def open(self, key: str) -> Pack:
        """The pack that a private link edits."""
        if not (links.SECRET.fullmatch(key) and (pack := self._with_token(links.token_of(key)))):
            raise NoSuchPack(_DEAD_LINK)
        return pack

    def change(self, key: str, edit: Callable[[Pack], Pack]) -> Pack:
        """Saves `edit` of the pack. It runs unlocked, and again if another change came first."""
        for _ in range(_TRIES):
            old = self.open(key)
            if (new := edit(old)) == old:
                return old
            new = replace(new, revision=old.revision + 1, changed=int(time.time()))
            with self.store("write") as store:
                if store.swap(old, new):
                    return new
        raise EditConflict("This pack is being changed in another tab just now. Try again.")

    def delete(self, pack_id: str) -> None:
        with self.store("write") as store:
            store.delete(pack_id)

    def titles(self, keys: list[str]) -> dict[str, str]:
        """The title of each of these keys' packs that exists, by key."""
        if not (keys and self.database.exists):
            return {}
        tokens = {links.token_of(key): key for key in keys}
        with self.store("read") as store:
            found = store.titles(list(tokens))
        return {key: found[token] for token, key in tokens.items() if token in found}

    def published(self, pack_id: str) -> Adventure | None:
        """What a pack's author last published, if anything."""
        if not (links.PACK_ID.fullmatch(pack_id) and self.database.exists):
            return None
        with self.store("read") as store:
            if not (version := store.version(pack_id)):
                return None
            with self._lock:
                if (pack_id, version) in self._read:
                    return self._read[pack_id, version]
            source = store.published(pack_id)
        file = check_file(source.encode())  # With no limit on time, which it met as a draft.
        adventure = None if file.problems else file.adventure
        with self._lock:
            self._read[pack_id, version] = adventure
        return adventure

    def find(self, slug: str) -> Adventure | None:
        """The published pack, or the draft, that has this slug."""
        if slug.startswith(links.PUBLISHED):
            return self.published(slug.removeprefix(links.PUBLISHED))
        pack = self._with_token(slug.removeprefix(links.DRAFT))
        return preview_of(checked(pack.draft)) if pack else None

    def _with_token(self, token: str) -> Pack | None:
        if not (links.SECRET.fullmatch(token) and self.database.exists):
            return None
        with self.store("read") as store:
            return store.with_token(token)
