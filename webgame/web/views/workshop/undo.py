"""Undo and Redo, which every page of a pack offers."""

import re
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

from flask import g, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.packs.errors import EditConflict
from webgame.packs.model import Pack
from webgame.web.context import packs
from webgame.web.views.workshop.page import check_revision, go_to


def undo() -> BaseResponse:
    redo, done = request.form.get("do") == "redo", "stale"

    def step(pack: Pack) -> Pack:
        check_revision(pack, "")
        return replace(pack.redone() if redo else pack.undone(), last_form="")

    with suppress(EditConflict):
        packs().change(g.pack_key, step)
        done = "redone" if redo else "undone"
    page = re.fullmatch(r"(/[\w-]{1,40}){0,4}", request.form.get("page", ""))
    return go_to(f"{url_for('.pack')}{quote(page[0]) if page else ''}?done={done}")
