"""Notices when a cookie cannot hold a game: in a frame, or when it is blocked or spoiled."""

from flask import Flask, Response, redirect, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.play.actions import Notice
from webgame.web.context import is_embedded
from webgame.web.middleware.sessions import current_session
from webgame.web.urls import embed_url, this_url

UNREADABLE = Notice("unreadable", "Your saved game could not be read, so this is a fresh start.")
NO_COOKIES = Notice(
    "no-cookies",
    "Your browser did not keep this site's cookie, which holds your game. Allow cookies here.",
)
_CHECK = "cookie-check"


def install(app: Flask) -> None:
    app.before_request(_divert)


def see_other(url: str) -> BaseResponse:
    """Redirects after a post that set the cookie. If that is new, the next request checks it."""
    if current_session().new:
        url += f"{'&' if '?' in url else '?'}{_CHECK}"
    return redirect(url, 303)


def session_notice() -> Notice | None:
    """What to tell a player whose session is spoiled, or is missing in the middle of a game."""
    session = current_session()
    if session.unreadable:
        return UNREADABLE
    if session.new and not request.form.get("stamp", ".0").endswith(".0"):
        return Notice("no-session", UNREADABLE.text) if is_embedded() else NO_COOKIES
    return None


def _divert() -> BaseResponse | None:
    """Sends a framed page to its embed, and answers the check that `see_other` asked for."""
    if request.method != "GET":
        return None
    framed = request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")
    if framed and (embed := embed_url(without=[_CHECK])):
        return redirect(embed)
    if not (_CHECK in request.args and request.endpoint and current_session().area):
        return None
    if not current_session().new:
        return redirect(this_url(without=[_CHECK]))
    embed = embed_url(without=[_CHECK])
    way_out = {"way_out": ("Play without cookies", embed)} if embed else {}
    page = render_template("error.html", message=NO_COOKIES.text, status=400, **way_out)
    return Response(page, 400)
