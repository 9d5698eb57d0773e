"""The game master's desk: the invitation, the group's settings, its export and its end."""

import io
import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import IO

from flask import Response, request
from werkzeug.wrappers import Response as BaseResponse
from werkzeug.wsgi import FileWrapper

from webgame.groups import export, membership
from webgame.groups.names import zone_names
from webgame.groups.transactions import MemberTransaction
from webgame.rules.errors import InputError
from webgame.rules.words import in_ascii
from webgame.storage.errors import Unavailable
from webgame.web.views.groups import sharing
from webgame.web.views.groups.auth import sign_out_and_leave
from webgame.web.views.groups.context import (
    GroupPage,
    PostedForm,
    back_to,
    blueprint,
    reading,
    writing,
)

_IN_MEMORY = 2**20


@blueprint.route("/<group_id>/manage", methods=["GET", "POST"])
def desk(group_id: str) -> BaseResponse:
    with PostedForm() as form:
        if form.posted:
            with writing() as tx:
                typed = (request.form.get(name, "") for name in ("name", "zone"))
                membership.change_group(tx, *typed)
            return back_to("/manage")
    return _manage_page(form.problem, typed=request.form)


def _manage_page(
    problem: InputError | None, typed: Mapping[str, str] = {}, confirmation: str = ""
) -> Response:
    with reading() as tx:
        tx.require_master()
        page = GroupPage(tx)
    page.path = "/manage"
    return page.render(
        "manage",
        problem,
        typed=typed,
        confirmation=confirmation,
        invitation=sharing.invitation(page.group),
        zones=zone_names(),
        parts=export.PARTS,
    )


@blueprint.post("/<group_id>/invitation")
def replace_invitation(group_id: str) -> BaseResponse:
    with writing() as tx:
        membership.replace_invitation(tx)
    return back_to("/manage")


@blueprint.post("/<group_id>/delete")
def delete(group_id: str) -> BaseResponse:
    name = request.form.get("name", "")
    with PostedForm() as form:
        with writing() as tx:
            membership.delete_group(tx, name)
        return sign_out_and_leave(group_id, "?done=deleted")
    return _manage_page(form.problem, confirmation=name)


@blueprint.get("/<group_id>/export.json")
def export_json(group_id: str) -> Response:
    return _download("group.json", "application/json", export.write_json)


@blueprint.get("/<group_id>/export/<part>.csv")
def export_csv(group_id: str, part: str) -> Response:
    return _download(f"{part}.csv", "text/csv", lambda v, out: export.write_csv(v, part, out))


def _download(
    name: str, mimetype: str, write: Callable[[MemberTransaction, IO[str]], None]
) -> Response:
    """Written out first, so that a slow reader holds no database connection."""
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(SpooledTemporaryFile(_IN_MEMORY))
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        try:
            with reading() as tx:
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
