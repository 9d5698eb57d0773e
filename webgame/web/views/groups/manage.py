"""The game master's page: the invitation, and the group's settings, export and deletion."""

import io
import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import IO

from flask import Response, request, url_for
from werkzeug.wrappers import Response as BaseResponse
from werkzeug.wsgi import FileWrapper

from webgame.groups import export, membership
from webgame.groups.time_zones import zones_by_region
from webgame.groups.transactions import MemberTransaction
from webgame.rules.errors import InputError
from webgame.rules.words import in_ascii
from webgame.storage.errors import Unavailable
from webgame.web.views.groups import sharing
from webgame.web.views.groups.auth import sign_out
from webgame.web.views.groups.context import back_to, read_transaction, write_transaction
from webgame.web.views.groups.page import GroupPage, PostedForm

_IN_MEMORY = 2**20


def manage() -> BaseResponse:
    with PostedForm() as form:
        if form.posted:
            with write_transaction() as tx:
                typed = (request.form.get(name, "") for name in ("name", "zone"))
                membership.change_group(tx, *typed)
            return back_to(".manage")
    return _manage_page(form.problem, typed=request.form)


def _manage_page(
    problem: InputError | None, typed: Mapping[str, str] = {}, confirmation: str = ""
) -> Response:
    with read_transaction() as tx:
        tx.require_master()
        page = GroupPage(tx, url_for(".manage"))
    return page.render(
        "manage",
        problem,
        typed=typed,
        confirmation=confirmation,
        invitation=sharing.invitation(page.group),
        zones=zones_by_region(),
        parts=export.PARTS,
    )


def replace_invitation() -> BaseResponse:
    with write_transaction() as tx:
        membership.replace_invitation(tx)
    return back_to(".manage")


def delete_group() -> BaseResponse:
    name = request.form.get("name", "")
    with PostedForm() as form:
        with write_transaction() as tx:
            membership.delete_group(tx, name)
        return sign_out(done="deleted")
    return _manage_page(form.problem, confirmation=name)


def export_json() -> Response:
    return _download("group.json", "application/json", export.write_json)


def export_csv(part: str) -> Response:
    return _download(f"{part}.csv", "text/csv", lambda v, out: export.write_csv(v, part, out))


def _download(
    name: str, mimetype: str, write: Callable[[MemberTransaction, IO[str]], None]
) -> Response:
    """Sends an export. It is written out first, so that a slow reader holds no connection."""
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(SpooledTemporaryFile(_IN_MEMORY))
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        try:
            with read_transaction() as tx:
                write(tx, text)
            text.detach()
        except OSError as error:
            raise Unavailable(f"An export could not be written: {error}") from error
        unless_sent.pop_all()
    words = re.findall("[a-z0-9]+", in_ascii(tx.group.name).lower())
    headers = {
        "Content-Length": str(file.tell()),
        "Content-Disposition": f"attachment; filename={'-'.join([*words, str(tx.today), name])}",
    }
    file.seek(0)
    return Response(FileWrapper(file), headers=headers, mimetype=mimetype)
