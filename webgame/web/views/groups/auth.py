"""Founding, joining, signing in and out. Only a POST signs in, so a link preview does nothing."""

import unicodedata
from contextlib import suppress

from flask import g, request, session, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import links, membership
from webgame.groups.errors import Forbidden, Outsider
from webgame.groups.model import Member
from webgame.groups.time_zones import zones_by_region
from webgame.web.context import settings
from webgame.web.middleware.cookie_check import see_other
from webgame.web.views.groups import bookmarks
from webgame.web.views.groups.context import all_groups, back_to, read_transaction, sign_in
from webgame.web.views.groups.page import PostedForm, respond


def start() -> BaseResponse:
    with PostedForm() as form:
        if form.posted:
            _check_passphrase(request.form.get("passphrase", ""))
            typed = (request.form.get(name, "") for name in ("name", "zone", "nickname", "ticket"))
            return _sign_in_and_enter(membership.create_group(all_groups(), *typed))
    all_groups().check()
    return respond(
        "start",
        form.problem,
        ticket=links.new_ticket(),
        locked=bool(settings().group_passphrase),
        zones=zones_by_region(),
        mine=bookmarks.read(),
    )


def join(secret: str) -> BaseResponse:
    if _signed_in():
        return back_to(".home")
    group = membership.invited_to(all_groups(), g.group_id, secret)
    with PostedForm() as form:
        if form.posted:
            typed = (request.form.get(name, "") for name in ("nickname", "ticket"))
            return _sign_in_and_enter(membership.join(all_groups(), g.group_id, secret, *typed))
    return respond("join", form.problem, group=group, ticket=links.new_ticket())


def enter(member_id: str, secret: str) -> BaseResponse:
    group, member = membership.holder_of(all_groups(), g.group_id, member_id, secret)
    if request.method == "POST":
        return _sign_in_and_enter(member)
    return respond("enter", None, group=group, member=member, current=_signed_in())


def sign_out(**query: str) -> BaseResponse:
    session.clear()
    return bookmarks.drop(back_to(".start", **query), g.group_id)


def _sign_in_and_enter(member: Member) -> BaseResponse:
    return sign_in(see_other(url_for(".home", group_id=member.group_id)), member)


def _signed_in() -> Member | None:
    with suppress(Outsider), read_transaction() as tx:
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
