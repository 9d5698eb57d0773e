"""Saves a posted form into a draft, unless that would overwrite what another page saved."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import sha256

from webgame.adventures.format.problems import Place
from webgame.adventures.story import EVENTS
from webgame.packs.editor.controls import Control
from webgame.packs.editor.document import TomlDocument, value_at
from webgame.packs.editor.forms import UNLESS, PartForm
from webgame.packs.editor.parts import GEAR, Part
from webgame.packs.editor.sections import GameControl
from webgame.packs.errors import EditConflict
from webgame.packs.model import Pack, checked, source_from
from webgame.rules.game import Degree

PAUSE = 20
"""Seconds without typing after which a new step of Undo begins."""
LARGE_CUT = 30
"""A deletion of so many characters is a step of its own, so that Undo brings them back."""
CHANGED = "This was changed in another tab or on another device, so your change is not saved."
GONE = (
    "This part was deleted, renamed or broken in another tab, so your change is not saved. "
    "Undo it there, or copy what you typed."
)


@dataclass(frozen=True)
class PostedEdit:
    """A form as one of the editor's pages sent it."""

    form: str
    """A random id of the page that sent it."""
    seen: str
    """The `fingerprint` of what that page last knew to be saved."""
    fields: Mapping[str, list[str]]
    overwrites: bool = False
    """Whether its author has seen a conflict, and chosen this version."""

    def check_against(self, pack: Pack, saved: str) -> None:
        # A page whose last reply was lost has an old fingerprint, but the newer work is its own.
        is_own = self.form and self.form == pack.last_form
        if not (self.seen == saved or is_own or self.overwrites):
            raise EditConflict(CHANGED)


def fingerprint(saved: str | Mapping[str, list[str]]) -> str:
    """A short hash of a source, or of a form's values."""
    held = saved if isinstance(saved, str) else [pair for pair in saved.items() if pair[1]]
    return sha256(repr(held).encode()).hexdigest()[:16]


def part_of(pack: Pack, place: Place) -> Part:
    """The part that a posted form is about."""
    file = checked(pack.draft)
    if not (file.is_toml and (part := Part(file.values, place)).exists):
        raise EditConflict(GONE)
    return part


def changes_in(form: PartForm, posted: PostedEdit) -> list[tuple[Control, list[str]]]:
    """The controls that were posted with another value than the draft's."""
    sent = (control for control in form.controls.values() if control.name in posted.fields)
    typed = ((control, control.cleaned(posted.fields[control.name])) for control in sent)
    return [(control, texts) for control, texts in typed if texts != form.saved[control.name]]


def with_form(pack: Pack, place: Place, posted: PostedEdit) -> Pack:
    """The pack with a part's form saved. Only the values that were changed are written."""
    form = PartForm(part := part_of(pack, place))
    if not (changes := changes_in(form, posted)):
        return pack
    posted.check_against(pack, fingerprint(form.saved))
    document = TomlDocument(pack.draft)
    # A change of game comes last, as it moves or removes other values.
    for control, texts in sorted(changes, key=lambda change: isinstance(change[0], GameControl)):
        _write(document, part, control, texts)
    first = changes[0][0]
    where = f"{part.noun} {part.number} of {part.id}" if part.number else f"{part.noun} {part.id}"
    label = f"{first.label} ({where})" if part.id else first.label
    return _saved(pack, document.source(), label, posted, first.is_typed and len(changes) == 1)


def with_source(pack: Pack, posted: PostedEdit) -> Pack:
    """The pack with a new source, which is kept even if it is not valid TOML."""
    source = source_from("".join(posted.fields.get("source", [])).encode())
    if source == pack.draft:
        return pack
    posted.check_against(pack, fingerprint(pack.draft))
    return _saved(pack, source, "Source", posted, typing=True)


def _saved(pack: Pack, source: str, label: str, posted: PostedEdit, typing: bool) -> Pack:
    goes_on = posted.form == pack.last_form and time.time() - pack.changed < PAUSE
    joins = typing and goes_on and len(pack.draft) - len(source) < LARGE_CUT
    return replace(pack.edited(source, label, joins), last_form=posted.form)


def _write(document: TomlDocument, part: Part, control: Control, texts: list[str]) -> None:
    place = (*part.place, *control.path)
    if isinstance(control, GameControl):
        return _change_game(document, place[:-1], texts[0] if texts else "")
    if control.path[:2] == UNLESS:
        marks = value_at(document.values, place[:-1])
        if marks is not None and not isinstance(marks, dict):
            document.set(place[:-1], {"marks": marks})
    if texts or part.kind in GEAR:  # An emptied row stays until it is removed.
        return document.set(place, control.value(texts) if texts else "")
    document.remove(place)
    while len(place := place[:-1]) > len(part.place) and value_at(document.values, place) == {}:
        document.remove(place)
    return None


def _change_game(document: TomlDocument, place: Place, game: str) -> None:
    """Starts a challenge or boost afresh. A choice's `then` becomes its `win`, or the reverse."""
    if game:
        document.set(place, {"game": game})
    else:
        document.remove(place)
    if place[-1] != "challenge":
        return
    choice = place[:-1]
    old, new = ("then", "win") if game else ("win", "then")
    outcome = value_at(document.values, (*choice, old))
    if outcome is not None and value_at(document.values, (*choice, new)) is None:
        document.remove((*choice, old))
        document.set((*choice, new), outcome)
    for key in () if game else ("win", "lose", *Degree, *EVENTS):
        document.remove((*choice, str(key)))
