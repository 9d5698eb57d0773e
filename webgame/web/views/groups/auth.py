"""The ways in and out. Only a POST signs a device in, so a chat's link preview does nothing."""

import unicodedata
from contextlib import suppress

from flask import redirect, request, session
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import links, membership
from webgame.groups.errors import Forbidden, Outsider
from webgame.groups.model import Member
from webgame.groups.names import zone_names
from webgame.web.context import settings
from webgame.web.middleware.cookie_check import see_other
from webgame.web.views.groups import bookmarks
from webgame.web.views.groups.context import (
    PostedForm,
    all_groups,
    blueprint,
    group_url,
    reading,
    respond,
    sign_in,
)


@blueprint.route("", methods=["GET", "POST"])
def start() -> BaseResponse:
    with PostedForm() as form:
        if form.posted:
            _check_passphrase(request.form.get("passphrase", ""))
            typed = (request.form.get(name, "") for name in ("name", "zone", "nickname", "ticket"))
            return _sign_in_and_enter(membership.found(all_groups(), *typed))
    all_groups().check()
    return respond(
        "start",
        form.problem,
        ticket=links.new_ticket(),
        locked=bool(settings().group_passphrase),
        zones=zone_names(),
        mine=bookmarks.read(),
    )


@blueprint.route("/<group_id>/join/<secret>", methods=["GET", "POST"])
def join(group_id: str, secret: str) -> BaseResponse:
    if _signed_in():
        return redirect(group_url(group_id), 303)
    group = membership.invited_to(all_groups(), group_id, secret)
    with PostedForm() as form:
        if form.posted:
            typed = (request.form.get(name, "") for name in ("nickname", "ticket"))
            return _sign_in_and_enter(membership.join(all_groups(), group_id, secret, *typed))
    return respond("join", form.problem, group=group, ticket=links.new_ticket())


@blueprint.route("/<group_id>/key/<member_id>/<secret>", methods=["GET", "POST"])
def enter(group_id: str, member_id: str, secret: str) -> BaseResponse:
    group, member = membership.holder_of(all_groups(), group_id, member_id, secret)
    if request.method == "POST":
        return _sign_in_and_enter(member)
    return respond("enter", None, group=group, member=member, current=_signed_in())


@blueprint.post("/<group_id>/sign-out")
def sign_out(group_id: str) -> BaseResponse:
    return sign_out_and_leave(group_id)


def sign_out_and_leave(group_id: str, query: str = "") -> BaseResponse:
    session.clear()
    return bookmarks.drop(redirect(f"{request.script_root}/groups{query}", 303), group_id)


def _sign_in_and_enter(member: Member) -> BaseResponse:
    return sign_in(see_other(group_url(member.group_id)), member)


def _signed_in() -> Member | None:
    with suppress(Outsider), reading() as tx:
        return tx.me
    return None


def _check_passphrase(typed: str) -> None:
    given, wanted = (
        unicodedata.normalize("NFKC", text).strip()
        for text in (typed, settings().group_passphrase or "")
    )
    if wanted and not links.matches(given, wanted):
        raise Forbidden(
            "That is not the passphrase. Ask whoever runs this server for it.", field="passphrase"
        )
