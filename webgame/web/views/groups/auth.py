"""Founding, joining, signing in and out. Only a POST signs in, so a link preview does nothing."""

import re
from contextlib import suppress

from flask import g, redirect, request, session, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import links, membership
from webgame.groups.errors import Forbidden, Outsider, Refused
from webgame.groups.model import Member
from webgame.groups.time_zones import zones_by_region
from webgame.rules.errors import Unreadable
from webgame.web.context import settings
from webgame.web.middleware.cookie_check import see_other
from webgame.web.passphrase import WRONG_PASSPHRASE, gave_passphrase
from webgame.web.views.groups import bookmarks, sharing
from webgame.web.views.groups.context import all_groups, back_to, read_transaction, sign_in
from webgame.web.views.groups.page import PostedForm, respond

_LINK_END = re.compile(r"/[a-z2-7]{12}/(join|key/[a-z2-7]{12})/[a-z2-7]{24}")


def start() -> BaseResponse:
    with PostedForm() as form:
        if form.posted:
            if not gave_passphrase():
                raise Forbidden(WRONG_PASSPHRASE, field="passphrase")
            name, zone, nickname, ticket = (
                request.form.get(field, "") for field in ("name", "zone", "nickname", "ticket")
            )
            plays = bool(request.form.get("plays"))
            master = membership.create_group(all_groups(), name, zone, nickname, ticket, plays)
            return _sign_in_and_enter(master)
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
    current = _signed_in()
    replaced = current if current and current.id != member.id else None
    with PostedForm() as form:
        if form.posted:
            _check_link_is_saved(replaced)
            return _sign_in_and_enter(member)
    link = replaced and sharing.private_link(replaced)
    return respond("enter", form.problem, group=group, member=member, replaced=replaced, link=link)


def paste_link() -> BaseResponse:
    """Opens a private link or an invitation at this address, whichever address it was made at."""
    with PostedForm() as form:
        if form.posted:
            if found := _LINK_END.search(request.form.get("link", "")):
                return redirect(url_for(".start") + found[0], 303)
            raise Unreadable(
                "That is not a whole private link or invitation. Copy it again.", field="link"
            )
    return respond("outside", form.problem)


def sign_out() -> BaseResponse:
    _check_link_is_saved(_signed_in())
    return forget_group("signed-out")


def forget_group(done: str) -> BaseResponse:
    """Signs this device out, and leads to the list of groups with a confirmation."""
    session.clear()
    return bookmarks.drop(back_to(".start", done=done), g.group_id)


def _check_link_is_saved(leaving: Member | None) -> None:
    """Keeps a game master signed in until they have their link, which no member can replace."""
    if leaving and leaving.master and not request.form.get("saved"):
        raise Refused("Save your private link first, and tick the box to say that you have.")


def _sign_in_and_enter(member: Member) -> BaseResponse:
    return sign_in(see_other(url_for(".home", group_id=member.group_id)), member)


def _signed_in() -> Member | None:
    with suppress(Outsider), read_transaction() as tx:
        return tx.me
    return None
