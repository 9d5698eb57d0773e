"""The workshop's pages that belong to no pack: making one, the help, and the way back to one."""

from flask import Response, abort, render_template, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.adventures.format.reader import MAX_CHOICES, MAX_ENTRIES
from webgame.adventures.format.source import MAX_BYTES
from webgame.packs import history, links
from webgame.packs.editor.parts import DESTINATIONS, Part
from webgame.packs.errors import EditRefused
from webgame.packs.model import checked, source_from
from webgame.packs.starters import EMPTY, starter_stories, starters
from webgame.rules.errors import InputError, in_field
from webgame.web.context import packs, settings
from webgame.web.passphrase import WRONG_PASSPHRASE, gave_passphrase
from webgame.web.views.workshop import own_packs
from webgame.web.views.workshop.page import go_to


def start() -> BaseResponse:
    error = None
    if request.method == "POST":
        try:
            return _create()
        except InputError as refused:
            error = refused
    page = render_template(
        "workshop/start.html",
        error=error,
        mine=packs().titles(own_packs.read()),
        starters=starter_stories(),
        locked=bool(settings().group_passphrase),
        ticket=links.new_secret(),
        most_bytes=MAX_BYTES,
    )
    return Response(page, 422 if error else 200)


def help_page() -> str:
    return render_template(
        "workshop/help.html",
        most=MAX_ENTRIES | {"choices": MAX_CHOICES, "bytes": MAX_BYTES, "undo": history.MAX_STEPS},
    )


def resume(token: str) -> BaseResponse:
    """Leads from a draft that is being played to its editor, in a browser that has the key."""
    key = next((key for key in own_packs.read() if links.token_of(key) == token), None)
    if not key:
        abort(404, "This browser does not have that pack’s private link, which editing needs.")
    values, name = checked(packs().open(key).draft).values, request.args.get("place", "")
    kind = next((kind for kind in DESTINATIONS if Part(values, (kind, name)).exists), None)
    if kind:
        return go_to(url_for(".part", key=key, kind=kind, name=name))
    return go_to(url_for(".section", key=key, section="story"))


def _create() -> BaseResponse:
    if not gave_passphrase():
        raise EditRefused(WRONG_PASSPHRASE, field="passphrase")
    wanted = request.form.get("from", "")
    source = _brought() if wanted == "file" else starters().get(wanted, EMPTY)
    key = packs().create(source, request.form.get("ticket", ""))
    return own_packs.add(go_to(url_for(".pack", key=key)), key)


def _brought() -> str:
    file, pasted = request.files.get("file"), request.form.get("source", "")
    with in_field("source"):
        if bool(file) == bool(pasted.strip()):
            raise EditRefused("Either choose a file or paste its text.")
        return source_from(file.read() if file else pasted.encode())
