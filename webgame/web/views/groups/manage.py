"""The game master's page: the invitation, and the group's settings and deletion."""

from collections.abc import Mapping

from flask import Response, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import export, membership
from webgame.groups.time_zones import zones_by_region
from webgame.rules.errors import InputError
from webgame.web.context import settings
from webgame.web.views.groups import sharing
from webgame.web.views.groups.auth import forget_group
from webgame.web.views.groups.context import back_to, read_transaction, write_transaction
from webgame.web.views.groups.page import GroupPage, PostedForm


def manage() -> BaseResponse:
    with PostedForm() as form:
        if form.posted:
            with write_transaction() as tx:
                typed = (request.form.get(name, "") for name in ("name", "zone"))
                membership.change_group(tx, *typed)
            return back_to(".manage", done="settings")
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
        discord=settings().discord,
        parts=export.PARTS,
    )


def replace_invitation() -> BaseResponse:
    with write_transaction() as tx:
        membership.replace_invitation(tx)
    return back_to(".manage", done="invitation")


def delete_group() -> BaseResponse:
    name = request.form.get("name", "")
    with PostedForm() as form:
        with write_transaction() as tx:
            membership.delete_group(tx, name)
        return forget_group("deleted")
    return _manage_page(form.problem, confirmation=name)
