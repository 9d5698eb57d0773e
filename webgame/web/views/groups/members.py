"""A member's own page, the choice to play, private links, and leaving."""

from flask import Response, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import links, membership, playing
from webgame.groups.errors import Missing
from webgame.groups.model import Member
from webgame.rules.errors import InputError
from webgame.web.views.groups import sharing
from webgame.web.views.groups.auth import forget_group
from webgame.web.views.groups.context import (
    all_groups,
    back_to,
    read_transaction,
    sign_in,
    write_transaction,
)
from webgame.web.views.groups.page import GroupPage, PostedForm


def me() -> BaseResponse:
    with PostedForm() as form:
        if form.posted:
            with write_transaction() as tx:
                membership.rename(tx, request.form.get("nickname", ""))
            return back_to(".me", done="renamed")
    return _own_page(form.problem)


def choose_to_play() -> BaseResponse:
    with PostedForm() as form:
        with write_transaction() as tx:
            (playing.start if request.form.get("plays") else playing.stop)(tx)
        return back_to(".me", done="playing")
    return _own_page(form.problem)


def _own_page(problem: InputError | None) -> Response:
    with read_transaction() as tx:
        page = GroupPage(tx, url_for(".me"))
    return page.render("me", problem, link=sharing.private_link(page.me))


def renew_link(member_id: str) -> BaseResponse:
    with write_transaction() as tx:
        member = membership.renew_link(tx, member_id)
    if member.id == tx.me.id:
        return sign_in(back_to(".me", done="link", show="link"), member)
    secret = links.viewing_secret(all_groups().key, member)
    return back_to(".issued_link", member_id=member.id, issued=secret)


def issued_link(member_id: str) -> Response:
    """Shows the link that was just issued. Its own address makes a reload harmless."""
    with read_transaction() as tx:
        tx.require_master()
        member = tx.find(Member, member_id)
        page = GroupPage(tx, url_for(".sheet", member_id=member.id))
    secret = links.viewing_secret(all_groups().key, member)
    if not links.matches(request.args.get("issued", ""), secret):
        raise Missing("That link has since been replaced.")
    return page.render("renewed", member=member, link=sharing.private_link(member))


def remove(member_id: str) -> BaseResponse:
    with write_transaction() as tx:
        membership.remove(tx, member_id)
    if member_id == tx.me.id:
        return forget_group("left")
    return back_to(".all_members", done="removed")
