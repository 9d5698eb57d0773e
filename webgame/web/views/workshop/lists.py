"""The pages that list a pack's characters, items or story, and add to them."""

from dataclasses import replace

from flask import request
from werkzeug.wrappers import Response as BaseResponse

from webgame.packs.editor.actions import add_part
from webgame.packs.editor.parts import DESTINATIONS, NOUNS
from webgame.packs.errors import EditRefused
from webgame.packs.story_map import map_of
from webgame.rules.errors import InputError
from webgame.web.views.workshop.page import EditorPage, go_to, restructure, was_done


def section(section: str) -> BaseResponse:
    page = EditorPage.for_forms()
    kinds = DESTINATIONS if section == "story" else (section,)
    if request.method == "POST":
        try:
            return go_to(page.url_of(kinds[:1]) if was_done(page.pack) else _add(page, kinds))
        except InputError as error:
            page = replace(page, error=error)
    if section == "story":
        return page.render("story", tab=section, map=map_of(page.file))
    return page.render("list", tab=section)


def _add(page: EditorPage, kinds: tuple[str, ...]) -> str:
    kind, name = request.form.get("do", ""), request.form.get("name", "")
    if kind not in kinds:
        raise EditRefused("That cannot be added here.")
    label = f"Adding the {NOUNS[kind]}"
    return page.url_of(restructure((), label, lambda document, _: add_part(document, kind, name)))
