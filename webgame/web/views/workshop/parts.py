"""The page of one part: its form, which saves as it is typed in, and the buttons beside it."""

from collections.abc import Callable
from functools import partial

from flask import g, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.adventures.format.problems import Place
from webgame.packs.editor import actions
from webgame.packs.editor.document import TomlDocument
from webgame.packs.editor.forms import PartForm
from webgame.packs.editor.parts import GEAR, LISTS, NOUNS, WITH_IDS, Part
from webgame.packs.editor.saving import part_of, with_form
from webgame.packs.errors import EditRefused
from webgame.rules.errors import InputError
from webgame.web.context import is_htmx, packs
from webgame.web.views.workshop.page import EditorPage, go_to, posted_edit, restructure, was_done
from webgame.web.views.workshop.part_view import PartView, pasted_list


def edit(kind: str = "", name: str = "", entries: str = "", number: int = 0) -> BaseResponse:
    place: Place = (
        (kind, name, entries, number - 1) if entries else tuple(filter(None, (kind, name)))
    )
    if request.method != "POST":
        page = EditorPage.for_forms()
        if not Part(page.file.values, place).exists:
            return go_to(page.url_above(place) + f"?done={_still_to_say()}")
        return _shown(page, place)
    page = EditorPage.opened()
    if was_done(page.pack):
        return go_to(page.url_above(place))
    try:
        page = EditorPage(
            packs().change(g.pack_key, partial(with_form, place=place, posted=posted_edit()))
        )
        return _shown(page, place) if is_htmx() else _after_button(page, place)
    except InputError as error:
        return _shown(EditorPage(packs().open(g.pack_key), error), place)


def _still_to_say() -> str:
    """Why a part's page is gone: its adding was undone, or else another tab removed it."""
    done = request.args.get("done", "")
    return done if done in ("undone", "redone") else "gone"


def _shown(page: EditorPage, place: Place, added: tuple[int, int] | None = None) -> BaseResponse:
    view = PartView(page, part_of(page.pack, place))
    return page.render("gear" if view.part.kind in GEAR else "part", view=view, added=added)


def _after_button(page: EditorPage, place: Place) -> BaseResponse:
    part = part_of(page.pack, place)
    button, _, about = request.form.get("do", "").partition(" ")
    if button == "paste" and part.kind in GEAR:
        return _add_pasted(part)
    if found := _change(part, button, about):
        onward = restructure(place, *found)
        return go_to(page.url_of(onward) + ("?done=deleted" if button == "delete" else ""))
    return go_to(page.url_of(place))


def _change(
    part: Part, button: str, about: str
) -> tuple[str, Callable[[TomlDocument, Part], Place]] | None:
    """What a button does besides saving: the label for Undo, and the change."""
    form = request.form
    if button == "add" and about in LISTS.get(part.kind, ()):
        return f"Adding the {NOUNS[about]}", partial(actions.add_entry, kind=about)
    if button in ("scenes", "endings"):
        control = PartForm(part).controls.get(about)
        return f"Adding the {NOUNS[button]}", partial(
            actions.add_destination, control=control, kind=button
        )
    if button in ("up", "down") and part.number:
        return f"Moving the {part.noun}", partial(actions.move, by=-1 if button == "up" else 1)
    if button == "rename" and part.kind in WITH_IDS:
        return f"Changing the id {part.id}", partial(actions.rename, typed=form.get("id", ""))
    if button == "delete" and part.id:
        return f"Deleting “{part.name}”", actions.delete
    if button == "remove" and part.kind in GEAR:
        return f"Removing the {part.noun}", partial(actions.remove_gear, name=about)
    return None


def _add_pasted(part: Part) -> BaseResponse:
    """Adds the rows that can be read. The reply shows how each was read, so it is no redirect."""
    if not (pasted := pasted_list(part.kind)):
        raise EditRefused(f"Type or paste some {part.kind} first.")

    def add(document: TomlDocument, part: Part) -> Place:
        actions.add_gear(document, part.kind, pasted.entries)
        return part.place

    restructure(part.place, f"Adding {part.kind}", add)
    page = EditorPage.opened()
    now = part_of(page.pack, part.place).table
    replaced = sum(now.get(name) != text for name, text in part.table.items())
    return _shown(page, part.place, added=(len(now) - len(part.table), replaced))
