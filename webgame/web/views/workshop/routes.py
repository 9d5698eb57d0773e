"""The workshop's routes. A pack's pages are under its private key, and need no cookie."""

from typing import Any

from flask import Blueprint, Response, abort, g, request, url_for

from webgame.packs.editor.parts import GEAR, WITH_IDS
from webgame.packs.errors import EditConflict, NoSuchPack
from webgame.rules.errors import InputError
from webgame.web.context import settings
from webgame.web.middleware.errors import refusal
from webgame.web.packs_in_use import WORKSHOP_OFF
from webgame.web.views.workshop import (
    balance,
    lists,
    own_packs,
    parts,
    publishing,
    source,
    start,
    undo,
)

MAX_BODY = 2**20
"""Room for a whole source, each of whose bytes may take three in a form."""

blueprint = Blueprint("workshop", __name__, url_prefix="/workshop")

_PACK = "/<key>"
_PART = f"{_PACK}/<any({', '.join(WITH_IDS)}):kind>/<name>"
_BOTH = "GET", "POST"
for rule, endpoint, view, methods in (
    ("", "start", start.start, _BOTH),
    ("/help", "help", start.help_page, ["GET"]),
    ("/drafts/<token>", "resume", start.resume, ["GET"]),
    (_PACK, "pack", parts.edit, _BOTH),
    (f"{_PACK}/<any({', '.join(GEAR)}):kind>", "gear", parts.edit, _BOTH),
    (_PART, "part", parts.edit, _BOTH),
    (f"{_PART}/<any(choices, asides):entries>/<int(min=1):number>", "entry", parts.edit, _BOTH),
    (f"{_PACK}/<any(characters, items, story):section>", "section", lists.section, _BOTH),
    (f"{_PACK}/balance", "balance", balance.balance, _BOTH),
    (f"{_PACK}/source", "source", source.edit, _BOTH),
    (f"{_PACK}/download", "download", source.download, ["GET"]),
    (f"{_PACK}/undo", "undo", undo.undo, ["POST"]),
    (f"{_PACK}/publish", "publish", publishing.publish, _BOTH),
):
    blueprint.add_url_rule(rule, endpoint, view, methods=methods)


@blueprint.url_value_preprocessor
def _take_key(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.pack_key = (values or {}).pop("key", "")
    request.max_content_length = request.max_form_memory_size = MAX_BODY


@blueprint.url_defaults
def _add_key(endpoint: str, values: dict[str, Any]) -> None:
    if endpoint not in ("workshop.start", "workshop.help", "workshop.resume"):
        values.setdefault("key", g.get("pack_key"))


@blueprint.before_request
def _refuse_if_off() -> None:
    if not settings().workshop:
        abort(404, WORKSHOP_OFF)


@blueprint.after_request
def _remember_pack(response: Response) -> Response:
    if g.get("pack_opened") and request.method == "GET":
        own_packs.add(response, g.pack_key)
    return response


@blueprint.errorhandler(InputError)
def _refused(error: InputError) -> Response:
    if isinstance(error, NoSuchPack):
        return refusal(str(error), 404, way_out=("To the workshop", url_for(".start")))
    back = url_for(".pack" if g.pack_key else ".start")
    status = 409 if isinstance(error, EditConflict) else 422
    return refusal(str(error), status, way_out=("Back to the pack", back))
