"""Accessors for the signed-in member's session, and for transactions as that member."""

from contextlib import AbstractContextManager
from typing import Any

from flask import current_app, g, redirect, request, session, url_for
from werkzeug.wrappers import Response

from webgame.groups import reviews
from webgame.groups.errors import Outsider
from webgame.groups.model import Member
from webgame.groups.transactions import Credentials, Groups, MemberTransaction
from webgame.web.context import solvers
from webgame.web.middleware.sessions import set_session_cookie

POLL = "news"
"""The parameter in which a poll sends the version of the page that it has."""
UNREVIEWED = "~"
"""The suffix of the version of a page that shows a round still to be reviewed."""
_RENEW_AFTER = 30 * 24 * 3600


def all_groups() -> Groups:
    found: Groups = current_app.extensions["groups"]
    return found


def credentials() -> Credentials:
    match session.get("member"):
        case [str(member_id), str(nonce)]:
            return Credentials(g.group_id, member_id, nonce)
    raise Outsider


def catch_up_reviews() -> None:
    reviews.review_ended(all_groups(), credentials(), solvers())


def read_transaction() -> AbstractContextManager[MemberTransaction]:
    if request.args.get(POLL, "").endswith(UNREVIEWED):
        catch_up_reviews()
    return all_groups().reading(credentials())


def write_transaction() -> AbstractContextManager[MemberTransaction]:
    return all_groups().writing(credentials())


def back_to(endpoint: str, **values: Any) -> Response:
    """Redirects after a form."""
    return redirect(url_for(endpoint, **values), 303)


def sign_in(response: Response, member: Member) -> Response:
    """Sets the cookie for the group's own path, which a founder's request is not under yet."""
    area = url_for(".home", group_id=member.group_id).removeprefix(request.script_root)
    values = {"member": [member.id, member.nonce], "since": int(all_groups().clock())}
    set_session_cookie(response, area, values)
    return response


def keep_signed_in(response: Response, member: Member) -> Response:
    """Renews an old cookie, as browsers drop one after 400 days however much it is used."""
    aged = all_groups().clock() - session.get("since", 0) > _RENEW_AFTER
    return sign_in(response, member) if aged else response
