"""A draft as the text of its file: to edit, and to download."""

from functools import partial
from io import BytesIO

from flask import Response, g, request, send_file, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.packs.editor.posted import fingerprints
from webgame.packs.editor.saving import with_source
from webgame.rules.errors import InputError
from webgame.web.context import is_htmx, packs
from webgame.web.views.workshop.page import EditorPage, go_to, posted_edit


def edit() -> BaseResponse:
    page = EditorPage.opened()
    if request.method == "POST":
        try:
            page = EditorPage(
                packs().change(g.pack_key, partial(with_source, posted=posted_edit()))
            )
        except InputError as error:
            page = EditorPage(page.pack, error)
        if not (page.error or is_htmx()):
            return go_to(url_for(".source"))
    draft = page.pack.draft
    return page.render(
        "source",
        seen=posted_edit().seen if page.in_conflict else fingerprints({"source": [draft]}),
        # The page that saves in the background has its text, and should not wait for it again.
        source="" if is_htmx() else request.form.get("source", draft),
    )


def download() -> Response:
    pack = EditorPage.opened().pack
    words = "".join(c if c.isalnum() else " " for c in pack.title.lower()).split()
    name = f"{'-'.join(words)[:40] or 'pack'}.toml"
    data = BytesIO(pack.draft.encode())
    response = send_file(data, "application/toml", as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response
