"""A pack as the database holds it, and its source once read."""

import time
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from webgame.adventures.format.reader import CheckedFile, check_file
from webgame.adventures.format.source import MAX_BYTES
from webgame.adventures.format.tables import MAX_LINE
from webgame.adventures.text import decoded
from webgame.packs import links
from webgame.packs.errors import EditRefused
from webgame.packs.history import EditHistory
from webgame.rules.words import counted

UNTITLED = "Untitled pack"


@lru_cache(maxsize=16)
def checked(source: str) -> CheckedFile:
    """A source as read, with its problems. Callers share it, so none may change its values."""
    return check_file(source.encode(), is_draft=True)


def source_from(data: bytes) -> str:
    """A pasted or uploaded file as a draft. It need not be valid, as it can be mended there."""
    source = decoded(data)
    if "\0" in source:
        raise EditRefused("This is not a text file. Save it as plain text in UTF-8.")
    return within_limit(source)


def within_limit(source: str) -> str:
    if len(source.encode()) > MAX_BYTES:
        raise EditRefused(
            f"That would make the pack too large: the limit is {MAX_BYTES // 1000} KB."
        )
    return source


@dataclass(frozen=True)
class Pack:
    id: str
    token: str
    """See `links`."""
    draft: str
    """The source that its author is editing."""
    created: int
    changed: int
    title: str = UNTITLED
    """The draft's title, so that a list of packs need parse none."""
    history_json: str = EditHistory().dump()
    last_form: str = ""
    """Which of the editor's forms made the last change."""
    revision: int = 0
    """Counts every change to the row."""
    published: str = ""
    """The source that players get, or ""."""
    version: int = 0
    """Rises when `published` changes. Caches go by it, so it follows the clock: a pack that is
    deleted and made again from the same form has the same id."""

    @cached_property
    def history(self) -> EditHistory:
        return EditHistory.load(self.history_json)

    @property
    def slug(self) -> str:
        """The published adventure's name in addresses."""
        return links.PUBLISHED + self.id

    @property
    def draft_slug(self) -> str:
        return links.DRAFT + self.token

    def with_draft(self, source: str, history: EditHistory) -> "Pack":
        title = checked(source).values.get("title")
        words = title.split() if isinstance(title, str) else []
        title = "".join(filter(str.isprintable, " ".join(words)))[:MAX_LINE] or self.title
        return replace(self, draft=source, title=title, history_json=history.dump())

    def edited(self, source: str, label: str, joins: bool = False) -> "Pack":
        """The pack with a new draft, as a step that can be undone. See `EditHistory.after`."""
        if source == self.draft:
            return self
        return self.with_draft(source, self.history.after(self.draft, source, label, joins))

    def undone(self) -> "Pack":
        if not self.history.undo:
            raise EditRefused("There is nothing to undo.")
        history, source = self.history.undone(self.draft)
        return self.with_draft(source, history)

    def redone(self) -> "Pack":
        if not self.history.redo:
            raise EditRefused("There is nothing to redo.")
        history, source = self.history.redone(self.draft)
        return self.with_draft(source, history)

    def with_draft_published(self) -> "Pack":
        if problems := checked(self.draft).problems:
            raise EditRefused(f"Mend {counted(len(problems), 'problem')} first, and then publish.")
        return replace(self, published=self.draft, version=self._next_version())

    def _next_version(self) -> int:
        return max(self.version + 1, time.time_ns() // 10**6)

    def unpublished(self) -> "Pack":
        return replace(self, published="", version=self._next_version())
