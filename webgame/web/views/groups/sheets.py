"""The pages that show and change character sheets."""

from flask import Response, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import sheets
from webgame.groups.model import Member
from webgame.play.sheet import Sheet
from webgame.web.forms import fields_as_typed
from webgame.web.query import given_options
from webgame.web.views.groups.context import (
    back_to,
    read_transaction,
    write_transaction,
)
from webgame.web.views.groups.page import GroupPage, PostedForm


def all_members() -> Response:
    with read_transaction() as tx:
        page, members = GroupPage(tx), tx.store.members(tx.group.id)
    saved = next((member for member in members if member.id == request.args.get("member")), None)
    return page.render("members", members=members, saved=saved)


def sheet(member_id: str) -> BaseResponse:
    typed = given_options(request.form, besides=("shown",))
    with PostedForm() as form:
        if form.posted:
            with write_transaction() as tx:
                sheets.edit(tx, member_id, request.form.get("shown", ""), typed)
            return back_to(".all_members", done="saved", member=member_id)
    with read_transaction() as tx:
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


def _texts(sheet: Sheet) -> dict[str, list[str]]:
    """A sheet as its form holds it: in full, or some fields would be worked out anew."""
    # But an empty list stays blank where it can, so that a first gun comes with a round.
    return {
        name: [] if entries == ["none"] and sheet.changed(**{name: ""}) == sheet else entries
        for name, entries in sheet.texts.items()
    }
