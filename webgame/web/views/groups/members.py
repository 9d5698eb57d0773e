"""A member's own page, private links, and leaving."""

from flask import Response, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import links, membership
from webgame.groups.errors import Missing
from webgame.groups.model import Member
from webgame.web.views.groups import sharing
from webgame.web.views.groups.auth import sign_out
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
            return back_to(".me")
    with read_transaction() as tx:
        page = GroupPage(tx)
    return page.render("me", form.problem, link=sharing.private_link(page.me))


def renew_link(member_id: str) -> BaseResponse:
    with write_transaction() as tx:
        member = membership.renew_link(tx, member_id)
    if member.id == tx.me.id:
        return sign_in(back_to(".me"), member)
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
    return sign_out() if member_id == tx.me.id else back_to(".all_members", done="removed")
