"""What all of a group's pages share: who is asking, and how a page keeps itself up to date.

A page polls its own address with `?news=EDITION`. While the edition stands the answer is an empty
204, and otherwise it is the page's `live` block.
"""

from contextlib import AbstractContextManager
from typing import Any, Self, cast
from urllib.parse import urlencode

from flask import (
    Blueprint,
    Request,
    Response,
    current_app,
    redirect,
    render_template,
    request,
    session,
)
from flask.blueprints import BlueprintSetupState
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import dashboard, reviews
from webgame.groups.errors import Forbidden, Missing, Outsider, Refused
from webgame.groups.model import Member
from webgame.groups.transactions import Credentials, Groups, MemberTransaction
from webgame.rules.errors import InputError
from webgame.storage.errors import Unavailable
from webgame.storage.location import database_location
from webgame.web.context import is_htmx, solvers
from webgame.web.middleware.sessions import keep_sessions

blueprint = Blueprint("groups", __name__, url_prefix="/groups")
keep_sessions("groups", depth=2)

_RENEW_AFTER = 30 * 24 * 3600
_UNREVIEWED = "~"
"""Ends the edition of a page that shows a round still to be reviewed."""
_KEPT_PARAMETERS = ("day", "before")


class Unchanged(Exception):
    """Ends a poll that has nothing new to bring."""


@blueprint.record_once
def _open_hall(state: BlueprintSetupState) -> None:
    app, settings = state.app, state.app.extensions["settings"]
    location = database_location(settings.database_url, settings.data_dir)
    app.extensions["groups"] = opened = Groups(location, settings.dice_key)
    try:
        opened.check()
    except Unavailable as error:
        app.logger.warning("Groups are off until the database works. %s", error)
    opened.close()  # A server that forks after this must not share connections.


@blueprint.errorhandler(Unchanged)
def _no_news(_: Unchanged) -> Response:
    return Response(status=204)


def all_groups() -> Groups:
    found: Groups = current_app.extensions["groups"]
    return found


def group_url(group_id: str, path: str = "") -> str:
    return f"{request.script_root}/groups/{group_id}{path}"


def back_to(path: str = "") -> BaseResponse:
    return redirect(group_url(credentials().group_id, path), 303)


def credentials() -> Credentials:
    match session.get("member"):
        case [str(member_id), str(nonce)]:
            return Credentials((request.view_args or {})["group_id"], member_id, nonce)
    raise Outsider


def sign_in(response: BaseResponse, member: Member) -> BaseResponse:
    """Opens the session by the group's own path, as a founder's request is not under it yet."""
    sessions, there = current_app.session_interface, f"/groups/{member.group_id}"
    opened = sessions.open_session(current_app, Request({**request.environ, "PATH_INFO": there}))
    assert opened is not None
    opened.update(member=[member.id, member.nonce], since=int(all_groups().clock()))
    sessions.save_session(current_app, opened, cast(Response, response))
    return response


def keep_signed_in(response: BaseResponse, member: Member) -> BaseResponse:
    """Browsers drop a cookie after 400 days, however much it is used."""
    aged = all_groups().clock() - session.get("since", 0) > _RENEW_AFTER
    return sign_in(response, member) if aged else response


def is_poll() -> bool:
    return "news" in request.args and request.method == "GET" and is_htmx()


def reading() -> AbstractContextManager[MemberTransaction]:
    if request.args.get("news", "").endswith(_UNREVIEWED):
        reviews.settle(all_groups(), credentials(), solvers())
    return all_groups().reading(credentials())


def writing() -> AbstractContextManager[MemberTransaction]:
    return all_groups().writing(credentials())


class GroupPage:
    """Made within a visit, and rendered after it, so that no connection waits on a template."""

    def __init__(self, tx: MemberTransaction, position: str = "") -> None:
        """`position` names whatever else the page shows that changes without news."""
        version = f"{tx.version}.{position}"
        if is_poll() and request.args["news"].removesuffix(_UNREVIEWED) == version:
            raise Unchanged
        self.group, self.me, self.today = tx.group, tx.me, tx.today
        self.calls = dashboard.calls(tx)
        self.unreviewed = bool(tx.store.unreviewed(tx.group.id))
        self.version = version + _UNREVIEWED * self.unreviewed
        self.polled = is_poll()
        self.path = request.path.removeprefix(f"/groups/{tx.group.id}").rstrip("/")

    def url(self, path: str = "") -> str:
        return group_url(self.group.id, path)

    @property
    def summons(self) -> list[dashboard.PendingChallenge]:
        """The challenges for the bar, the newest first, but for what the page itself explains."""
        return [
            call
            for call in dashboard.newest_first(self.calls)
            if self.path != f"/games/{call.attempt.id}" and (self.path or not self.is_down(call))
        ]

    def is_down(self, call: dashboard.PendingChallenge) -> bool:
        return not call.attempt.record and self.me.sheet.is_down_for(call.challenge.game)

    @property
    def news_url(self) -> str:
        kept = {name: request.args[name] for name in _KEPT_PARAMETERS if name in request.args}
        return f"{self.url(self.path)}?{urlencode({**kept, 'news': self.version})}"

    def render(self, template: str, problem: InputError | None = None, **context: Any) -> Response:
        return respond(template, problem, here=self, **context)


class PostedForm:
    """Around the handling of a form: keeps what was wrong with it, so that it is shown again."""

    def __init__(self) -> None:
        self.posted = request.method == "POST"
        self.problem: InputError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, InputError) and not isinstance(error, Outsider | Missing):
            self.problem = error
        return self.problem is not None


def respond(template: str, problem: InputError | None, **context: Any) -> Response:
    page = render_template(f"groups/{template}.html", problem=problem, **context)
    return Response(page, status_of(problem) if problem else 200)


def status_of(error: InputError) -> int:
    statuses = {Outsider: 404, Missing: 404, Forbidden: 403, Refused: 409}
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), 400)
