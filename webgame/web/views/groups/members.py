"""The party's sheets, one's own page, and the game master's page for each member."""

from flask import Response, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import membership, sheets
from webgame.groups.model import Member
from webgame.play.sheet import Sheet
from webgame.web.forms import fields_as_typed
from webgame.web.query import given_options
from webgame.web.views.groups import sharing
from webgame.web.views.groups.auth import sign_out_and_leave
from webgame.web.views.groups.context import (
    GroupPage,
    PostedForm,
    back_to,
    blueprint,
    reading,
    sign_in,
    writing,
)


@blueprint.get("/<group_id>/members")
def party(group_id: str) -> Response:
    with reading() as tx:
        page, members = GroupPage(tx), tx.store.members(group_id)
    saved = next((member for member in members if member.id == request.args.get("member")), None)
    return page.render("party", members=members, saved=saved)


@blueprint.route("/<group_id>/me", methods=["GET", "POST"])
def me(group_id: str) -> BaseResponse:
    with PostedForm() as form:
        if form.posted:
            with writing() as tx:
                membership.rename(tx, request.form.get("nickname", ""))
            return back_to("/me")
    with reading() as tx:
        page = GroupPage(tx)
    return page.render("me", form.problem, link=sharing.private_link(page.me))


@blueprint.route("/<group_id>/members/<member_id>", methods=["GET", "POST"])
def sheet(group_id: str, member_id: str) -> BaseResponse:
    typed = given_options(request.form, besides=("shown",))
    with PostedForm() as form:
        if form.posted:
            with writing() as tx:
                sheets.edit(tx, member_id, request.form.get("shown", ""), typed)
            return back_to(f"/members?done=saved&member={member_id}")
    with reading() as tx:
        tx.require_master()
        page, member = GroupPage(tx), tx.find(Member, member_id)
    return page.render(
        "member",
        form.problem,
        member=member,
        shown=request.form.get("shown") or member.sheet_json,
        entries=fields_as_typed(
            Sheet, typed if form.posted else _texts(member.sheet), error=form.problem
        ),
    )


@blueprint.post("/<group_id>/members/<member_id>/link")
def renew_link(group_id: str, member_id: str) -> BaseResponse:
    with writing() as tx:
        member = membership.renew_link(tx, member_id)
    if member.id == tx.me.id:
        return sign_in(back_to("/me"), member)
    with reading() as tx:
        page = GroupPage(tx)
    page.path = f"/members/{member.id}"
    return page.render("renewed", member=member, link=sharing.private_link(member))


@blueprint.post("/<group_id>/members/<member_id>/remove")
def remove(group_id: str, member_id: str) -> BaseResponse:
    with writing() as tx:
        membership.remove(tx, member_id)
    return (
        sign_out_and_leave(group_id) if member_id == tx.me.id else back_to("/members?done=removed")
    )


def _texts(sheet: Sheet) -> dict[str, list[str]]:
    """Every field is filled in, or the most hit points and the ammo would be worked out anew."""
    # But an empty list stays blank where it can, so that a first gun comes with a round.
    return {
        name: [] if entries == ["none"] and sheet.changed(**{name: ""}) == sheet else entries
        for name, entries in sheet.texts.items()
    }
