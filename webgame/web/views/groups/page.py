"""What all of a group's pages share: keeping up to date, and showing a refused form again.

A page polls its own address with its version. While that stands the answer is an empty 204, and
otherwise it is the page's `live` block.
"""

from typing import Any, Self

from flask import Response, redirect, render_template, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import dashboard
from webgame.groups.dashboard import PendingChallenge
from webgame.groups.errors import Forbidden, Missing, Outsider, Refused
from webgame.groups.model import Entry
from webgame.groups.transactions import MemberTransaction
from webgame.rules.errors import InputError
from webgame.web.context import is_htmx
from webgame.web.urls import with_query
from webgame.web.views.groups.context import POLL, UNREVIEWED, catch_up_reviews

_KEPT_PARAMETERS = ("day", "before")


class Unchanged(Exception):
    """Raised to end a poll that has nothing new to bring."""


def is_poll() -> bool:
    return POLL in request.args and request.method == "GET" and is_htmx()


class GroupPage:
    """What every page shows a member. It is read in a transaction, and rendered after that."""

    def __init__(self, tx: MemberTransaction, url: str = "", position: str = "") -> None:
        """Reads the page, or raises `Unchanged` for a poll that has it already.

        `url` is its address, if not the request's. `position` names whatever it shows that can
        change while the group's version does not.
        """
        version, self.polled = f"{tx.version}.{position}", is_poll()
        if self.polled and request.args[POLL].removesuffix(UNREVIEWED) == version:
            raise Unchanged
        self.group, self.me, self.today = tx.group, tx.me, tx.today
        self.pending = dashboard.pending_challenges(tx)
        self.version = version + UNREVIEWED * bool(tx.store.unreviewed(tx.group.id))
        self.url = url or url_for(str(request.endpoint), **(request.view_args or {}))
        self.is_home = self.url == url_for(".home")

    @property
    def pending_in_bar(self) -> list[PendingChallenge]:
        """The challenges for the top bar, newest first, but for the one that is the page."""
        return [
            pending
            for pending in dashboard.newest_first(self.pending)
            if self.url != url_for(".game", attempt_id=pending.attempt.id)
            and not (pending.fight and self.url.endswith(f"/{pending.challenge.id}"))
            and not (self.is_home and pending.down)
        ]

    @property
    def poll_url(self) -> str:
        kept = [(name, request.args[name]) for name in _KEPT_PARAMETERS if name in request.args]
        return with_query(self.url, [*kept, (POLL, self.version)])

    def render(self, template: str, problem: InputError | None = None, **context: Any) -> Response:
        return respond(template, problem, here=self, **context)


class PostedForm:
    """A context for handling a form, which catches what was wrong with it to show it again."""

    def __init__(self) -> None:
        self.posted = request.method == "POST"
        self.problem: InputError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, InputError) and not isinstance(error, Outsider | Missing):
            self.problem = error
        return self.problem is not None


def poll_now(response: BaseResponse) -> BaseResponse:
    """Has the page ask for news as soon as it has this reply."""
    response.headers["HX-Trigger-After-Settle"] = "wake"
    return response


def confirm(message: str, endpoint: str, undo: Entry | None = None, **values: Any) -> BaseResponse:
    """Answers a one-tap action: on the page that it was on or, with scripts off, on another."""
    if is_htmx():
        said = render_template("groups/confirmation.html", message=message, undo=undo)
        return poll_now(Response(said))
    return redirect(url_for(endpoint, **values), 303)


def go_to(url: str) -> BaseResponse:
    """Redirects the whole page, even in reply to a poll."""
    return Response(headers={"HX-Redirect": url}) if is_htmx() else redirect(url, 303)


def respond(template: str, problem: InputError | None, **context: Any) -> Response:
    page = render_template(f"groups/{template}.html", problem=problem, **context)
    return Response(page, status_of(problem) if problem else 200)


def status_of(error: InputError) -> int:
    statuses = {Outsider: 404, Missing: 404, Forbidden: 403, Refused: 409}
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), 400)


def catch_up_unless_polled() -> None:
    """Catches up with the reviews, which with scripts off no poll would do."""
    if not is_poll():
        catch_up_reviews()
