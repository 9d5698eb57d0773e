"""Saves a posted form into a draft."""

import time
from dataclasses import replace

from webgame.adventures.format.problems import Place
from webgame.adventures.story import EVENTS
from webgame.packs.editor.controls import Control
from webgame.packs.editor.document import TomlDocument, value_at
from webgame.packs.editor.forms import UNLESS, PartForm
from webgame.packs.editor.parts import GEAR, Part
from webgame.packs.editor.posted import GONE, PartGone, PostedEdit
from webgame.packs.editor.sections import GameControl
from webgame.packs.model import Pack, checked, source_from
from webgame.rules.game import Degree

PAUSE = 20
"""Seconds without typing after which a new step of Undo begins."""
LARGE_CUT = 30
"""A deletion of so many characters is a step of its own, so that Undo brings them back."""


def part_of(pack: Pack, place: Place) -> Part:
    """The part that a posted form is about."""
    file = checked(pack.draft)
    if not (file.is_toml and (part := Part(file.values, place)).exists):
        raise PartGone(GONE)
    return part


def changes_in(form: PartForm, posted: PostedEdit) -> list[tuple[Control, list[str]]]:
    """The controls that were posted with another value than the draft's."""
    sent = (control for control in form.controls.values() if control.name in posted.fields)
    typed = ((control, control.cleaned(posted.fields[control.name])) for control in sent)
    return [(c, texts) for c, texts in typed if form.saved[c.name] not in c.spellings(texts)]


def with_form(pack: Pack, place: Place, posted: PostedEdit) -> Pack:
    """The pack with a part's form saved. Only the values that were changed are written."""
    form = PartForm(part := part_of(pack, place))
    if changes := changes_in(form, posted):
        posted.check_against(pack, form.saved, part)
    if posted.overwrites:  # What only the other page changed stays as that left it.
        changes = [
            (control, texts)
            for control, texts in changes
            if not any(posted.saw(control.name, each) for each in control.spellings(texts))
        ]
    if not changes:
        return pack
    document = TomlDocument(pack.draft)
    # A change of game comes last, as it moves or removes other values.
    changes.sort(key=lambda change: isinstance(change[0], GameControl))
    for control, texts in changes:
        _write(document, part, control, texts)
    if isinstance(last := changes[-1][0], GameControl):
        # The page also sends what it had for other games, so coming back to one loses nothing.
        for control, texts in changes_in(PartForm(Part(document.values, place)), posted):
            if control.name not in form.controls:
                _write(document, part, control, texts)
    is_name = last.path in (("title",), ("name",)) or (part.number and last.path == ("text",))
    label = f"{last.label} ({part.noun if is_name else part.name})"
    return _saved(pack, document.source(), label, posted, last.is_typed and len(changes) == 1)


def with_source(pack: Pack, posted: PostedEdit) -> Pack:
    """The pack with a new source, which is kept even if it is not valid TOML."""
    source = source_from("".join(posted.fields.get("source", [])).encode())
    if source == pack.draft:
        return pack
    posted.check_against(pack, {"source": [pack.draft]})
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
