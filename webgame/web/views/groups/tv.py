"""The TV's screen, and the game master's page for it."""

from flask import Response, g, render_template, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import links, tv
from webgame.groups.errors import Refused
from webgame.groups.model import Attempt
from webgame.groups.tv import TvFocus
from webgame.play.actions import Transition
from webgame.play.progress import Policy
from webgame.web.panel import Panel
from webgame.web.sharing import Link
from webgame.web.urls import absolute
from webgame.web.views.groups import sharing
from webgame.web.views.groups.context import (
    POLL,
    all_groups,
    back_to,
    read_transaction,
    write_transaction,
)
from webgame.web.views.groups.games import in_challenge
from webgame.web.views.groups.page import GroupPage, Unchanged

_NO_DICE = Policy(dice_key=b"", scope="")


def tv_screen(secret: str) -> Response:
    """The whole screen, or a 204 for a poll that has it already."""
    focus = TvFocus(request.args.get("following", ""), request.args.get("since", 0, int))
    with tv.watching(all_groups(), g.group_id, secret) as tx:
        if request.args.get(POLL) == tx.version(focus):
            raise Unchanged
        screen = tx.screen(focus)
        focus = screen.focus
        query = {POLL: tx.version(focus), "following": focus.attempt_id, "since": focus.since}
    page = render_template(
        "groups/tv.html",
        screen=screen,
        panel=screen.game and in_challenge(screen.challenge, _panel(screen.game)),
        invitation=screen.group.tv_invitation and sharing.invitation(screen.group),
        query=query,
        secret=secret,
    )
    return Response(page)


def tv_settings() -> BaseResponse:
    if request.method == "POST":
        return _change_settings(request.form.get("do", ""))
    with read_transaction() as tx:
        tx.require_master()
        page = GroupPage(tx)
        path = url_for(".tv_screen", secret=links.tv_link(tx.key, tx.group))
    return page.render("tv_settings", path=path, link=Link(absolute(path)))


def _change_settings(action: str) -> BaseResponse:
    with write_transaction() as tx:
        tx.require_master()
        if action == "replace":
            tv.replace_link(tx)
        elif action in ("show", "hide"):
            tv.show_invitation(tx, action == "show")
        else:
            raise Refused("That is not one of the TV’s settings.")
    return back_to(".tv_settings", done=action)


def _panel(attempt: Attempt) -> Panel:
    """A game's panel. Once the game is over it has a caption, as the prompt would say "you"."""
    said = attempt.status.capitalize() if attempt.outcome and attempt.turn is None else ""
    caption = f"{said or attempt.headline}." if attempt.over else ""
    transition = Transition.unchanged(attempt.progress)
    return Panel(transition, _NO_DICE, url="", watching=True, caption=caption)
