"""Published packs for pages that must not wait for the database, such as a solo game's."""

from collections.abc import Iterable
from contextlib import suppress
from threading import Lock, Thread

from cachetools import LRUCache

from webgame.adventures.story import Adventure
from webgame.packs.packs import Packs
from webgame.storage.errors import Unavailable

WAIT = 0.5
"""Seconds that a page waits to hear whether its packs have changed."""


class RecentPacks:
    """The packs that this process last read, which stand in while the database does not answer."""

    def __init__(self, packs: Packs) -> None:
        self._packs = packs
        self._last: LRUCache[str, tuple[int | None, Adventure | None]] = LRUCache(64)
        self._lock = Lock()
        self._late: Thread | None = None

    def published(self, ids: list[str], ask: bool = True) -> dict[str, Adventure]:
        """Those of these packs that are published, by id. Unless it may `ask`, as last read."""
        versions = self._versions_soon(ids) if ask else {}
        found = {}
        for pack_id in ids:
            with self._lock:
                version, adventure = self._last.get(pack_id, (None, None))
            if versions.get(pack_id, version) != version:
                with suppress(Unavailable):
                    adventure = self._packs.published(pack_id)
                    with self._lock:
                        self._last[pack_id] = versions[pack_id], adventure
            if adventure:
                found[pack_id] = adventure
        return found

    def _versions_soon(self, ids: Iterable[str]) -> dict[str, int | None]:
        """Each pack's version, or nothing. Nobody asks again while an answer is overdue."""
        versions: dict[str, int | None] = {}

        def ask() -> None:
            with suppress(Unavailable), self._packs.store("read") as store:
                versions.update({pack_id: store.version(pack_id) for pack_id in ids})

        if not self._packs.database.exists or (self._late and self._late.is_alive()):
            return {}
        thread = Thread(target=ask, name="packs", daemon=True)
        thread.start()
        thread.join(WAIT)
        if thread.is_alive():
            self._late = thread
            return {}
        return versions
