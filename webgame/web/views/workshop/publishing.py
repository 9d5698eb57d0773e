"""Publishing a pack, its links, and deleting it."""

from dataclasses import replace

from flask import g, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.adventures.gear import gear_of
from webgame.packs import links
from webgame.packs.errors import EditRefused
from webgame.packs.model import Pack
from webgame.rules.errors import InputError
from webgame.web.context import packs
from webgame.web.packs_in_use import start_using, stop_using
from webgame.web.views.workshop import own_packs
from webgame.web.views.workshop.page import EditorPage, check_revision, go_to

UNSEEN = "The draft has changed in another tab, so nothing was published. Look it over first."


def publish() -> BaseResponse:
    if request.form.get("do") == "new-link":
        return _use_new_link(request.form.get("new", ""))
    page = EditorPage.opened()
    if request.method == "POST":
        try:
            return _after_button(page, request.form.get("do", ""))
        except InputError as error:
            page = replace(page, error=error)
    return page.render("publish", gear=page.preview and gear_of(page.preview))


def _after_button(page: EditorPage, button: str) -> BaseResponse:
    key, pack = g.pack_key, page.pack
    response = go_to(url_for(".publish", done=button))
    if button == "publish":
        packs().change(key, _published)
        start_using(response, pack.id)
    elif button == "unpublish":
        packs().change(key, Pack.unpublished)
    elif button == "offer-link":
        # The browser gets the new key before the old one ends, as a reply can be lost.
        new = links.new_secret()
        response = own_packs.add(page.render("new_link", new=new), new)
    elif button in ("forget", "delete"):
        response = own_packs.drop(go_to(url_for(".start", done=button)), key)
        if button == "delete":
            packs().delete(pack.id)
            stop_using(response, pack.id)
    else:
        raise EditRefused("That is not one of this page’s buttons.")
    return response


def _use_new_link(new: str) -> BaseResponse:
    if not links.SECRET.fullmatch(new):
        raise EditRefused("That is not a whole link. Ask for a new one again.")
    if not packs().titles([new]):  # Otherwise this post has been sent before.
        packs().change(g.pack_key, lambda pack: replace(pack, token=links.token_of(new)))
    return go_to(url_for(".publish", key=new, done="new-link"))


def _published(pack: Pack) -> Pack:
    if pack.published == pack.draft:
        return pack
    check_revision(pack, UNSEEN)
    return pack.with_draft_published()
