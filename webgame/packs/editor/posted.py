"""A posted form, and whether it would overwrite what another page has saved."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from webgame.packs.editor.parts import Part
from webgame.packs.errors import EditConflict
from webgame.packs.model import Pack

Fields = Mapping[str, list[str]]
"""The texts of a form's controls, by name."""

CHANGED = "This was changed in another tab or on another device, so your change is not saved."
GONE = (
    "This part was moved, deleted, renamed or broken in another tab, so your change is not saved. "
    "Copy what you typed, and then reload."
)


class PartGone(EditConflict):
    """A change to a part that is no longer where its page had it."""


def fingerprints(saved: Fields, part: Part | None = None) -> str:
    """A short hash of each of a form's values, for the form to send back."""
    hashes = [_hashed(name, texts) for name, texts in saved.items()]
    return " ".join([*hashes, _position(part)] if part else hashes)


@dataclass(frozen=True)
class PostedEdit:
    """A form as one of the editor's pages sent it."""

    form: str
    """A random id of the page that sent it."""
    seen: str
    """The `fingerprints` of what that page last knew to be saved."""
    fields: Fields
    overwrites: bool = False
    """Whether its author has seen a conflict, and wants their own changes all the same."""

    def saw(self, name: str, texts: list[str]) -> bool:
        """Whether a control had this value when the page last knew what was saved."""
        return _hashed(name, texts) in self._seen

    def check_against(self, pack: Pack, saved: Fields, part: Part | None = None) -> None:
        """Raises if something that the form holds has been changed by another page."""
        if self.form and self.form == pack.last_form:
            return  # Its last reply may have been lost, but the newer work is its own.
        if all(self.saw(name, texts) for name, texts in saved.items() if name in self.fields):
            return
        if part and _position(part) not in self._seen:
            raise PartGone(GONE)
        if not self.overwrites:
            raise EditConflict(CHANGED)

    @cached_property
    def _seen(self) -> set[str]:
        return set(self.seen.split())


def _position(part: Part) -> str:
    """A hash of a choice's or an aside's neighbours. It has no id, so they tell it from another."""
    entries = part.parent.children(part.kind) if part.number else []
    others = ["" if e.number == part.number else repr(e.table.get("text")) for e in entries]
    return _hashed("", others)


def _hashed(name: str, texts: list[str]) -> str:
    return sha256(repr((name, texts)).encode()).hexdigest()[:10]
