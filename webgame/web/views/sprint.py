"""`/sprint`: its start, its puzzles and its result, and the links that friends send."""

from dataclasses import replace

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.play.actions import STALE, Action, Notice, Transition, apply
from webgame.rules.errors import Unreadable
from webgame.rules.twentythree import GAME
from webgame.sprint import clock
from webgame.sprint.course import LENGTH
from webgame.sprint.history import SprintHistory
from webgame.sprint.links import Dare
from webgame.sprint.sprint import POLICY, SKIP_COST, SKIPS, TIME, Finish, Sprint
from webgame.web.context import is_htmx
from webgame.web.middleware.cookie_check import NO_COOKIES, see_other, session_notice
from webgame.web.middleware.errors import refusal
from webgame.web.middleware.sessions import current_session, replace_session
from webgame.web.panel import Panel, apply_form
from webgame.web.sharing import Link
from webgame.web.urls import absolute

blueprint = Blueprint("sprint", __name__)

LATE = Notice("late", "Your last move came after the time was up.")
_JUST_DEALT = 3000
"""For how many milliseconds a page shows its puzzle arriving, as after a move's redirect."""


@blueprint.context_processor
def _terms() -> dict[str, object]:
    return {"LENGTH": LENGTH, "SKIP_COST": SKIP_COST, "SKIPS": SKIPS, "TIME": TIME}


@blueprint.get("/sprint")
def show() -> BaseResponse | str:
    history, now = _load(), clock.now()
    if not (sprint := history.sprint):
        return _no_sprint() if is_htmx() else _start_page(history, now)
    transition = _redirected(sprint)
    if sprint.finish(now):
        return _result(history, sprint, now, transition.notice)
    untouched = sprint.progress.record.just_rolled and not sprint.progress.draft
    arriving = untouched and not transition.notice and sprint.time_on_puzzle(now) < _JUST_DEALT
    return _puzzle(history, sprint, now, replace(transition, rolled=arriving))


@blueprint.post("/sprint")
def move() -> BaseResponse | str:
    history, now = _load(), clock.now()
    if not (before := history.sprint):
        return _no_sprint()
    sprint = before
    if before.takes_moves(now):
        transition = apply_form(before.progress, POLICY)
    else:
        current = request.form.get("stamp") == before.progress.stamp
        late = current and before.finish(now) is Finish.OUT_OF_TIME
        transition = Transition.unchanged(before.progress, LATE if late else None)
    if transition.changed:
        sprint = before.after(transition.after, now)
        history = _save(history.with_sprint(sprint))
        # A roll is what makes the page drop the taps that were meant for the last puzzle.
        dealt = len(sprint.splits) > len(before.splits)
        transition = replace(transition, after=sprint.progress, rolled=dealt)

    notice = transition.notice
    # No button sends an illegal move, and a program that does is promised a 422.
    illegal = notice and notice.code == "refused" and request.form.get("move") != "="
    if not (is_htmx() or illegal):
        return _redirect_with(transition)
    if not sprint.takes_moves(now):
        return _result(history, sprint, now, notice)
    return _puzzle(history, sprint, now, transition)


@blueprint.post("/sprint/start")
def start() -> BaseResponse:
    """Starts a sprint. One under way gives way only to a form that names it, and so has asked."""
    history, now, code = _load(), clock.now(), request.form.get("link")
    dare = Dare.read(code) if code else None
    if (form := request.form.get("form")) not in ("timed", "untimed"):
        raise Unreadable("A sprint is either timed or untimed. Reload the page, and try again.")
    under_way = history.under_way(now)
    if not under_way or under_way.id == request.form.get("ends"):
        _save(history.with_new_sprint(form == "timed", now, dare))
    elif dare and dare.seed != under_way.seed:
        return redirect(url_for(".from_friend", code=dare.code), 303)
    return see_other(url_for(".show"))


@blueprint.post("/sprint/stop")
def stop() -> BaseResponse:
    history, now = _load(), clock.now()
    if (sprint := history.under_way(now)) and sprint.id == request.form.get("ends"):
        _save(history.with_sprint(sprint.stop(now)))
    return redirect(url_for(".show"), 303)


@blueprint.get("/sprint/<code>")
def from_friend(code: str) -> str:
    """Offers a friend's puzzles. It shows none of them, and starts no clock."""
    return _start_page(_load(), clock.now(), Dare.read(code))


def _load() -> SprintHistory:
    session = current_session()
    try:
        return SprintHistory.load(dict(session)) if session else SprintHistory()
    except Unreadable:
        session.unreadable = True
        return SprintHistory()


def _save(history: SprintHistory) -> SprintHistory:
    replace_session(history.dump())
    return history


def _no_sprint() -> BaseResponse:
    """The reply to a page whose sprint is no longer in the cookie."""
    if is_htmx():
        return refusal(f"{(session_notice() or NO_COOKIES).text} Reload the page to go on.", 400)
    return see_other(url_for(".show"))


def _redirect_with(transition: Transition) -> BaseResponse:
    """Redirects after a move. Why it changed nothing goes in the address, and not the cookie."""
    if not transition.notice:
        return redirect(url_for(".show"), 303)
    code, stamp, typed = transition.notice.code, transition.after.stamp, transition.typed or None
    return redirect(url_for(".show", notice=code, at=stamp, typed=typed), 303)


def _redirected(sprint: Sprint) -> Transition:
    """What `_redirect_with` put in the address, for as long as the sprint stands where it did."""
    progress, code = sprint.progress, request.args.get("notice")
    if request.args.get("at") != progress.stamp:
        return Transition.unchanged(progress)
    if code in ("try-again", "refused"):
        answer = Action("move", progress.stamp, "=", request.args.get("typed"))
        if not (judged := apply(progress, answer, POLICY)).changed:
            return judged
    return Transition.unchanged(progress, next((n for n in (STALE, LATE) if n.code == code), None))


def _start_page(history: SprintHistory, now: int, dare: Dare | None = None) -> str:
    return render_template(
        "sprint/start.html",
        game=GAME,
        history=history,
        dare=dare,
        under_way=history.under_way(now),
        notice=session_notice(),
    )


def _puzzle(
    history: SprintHistory, sprint: Sprint, now: int, transition: Transition
) -> BaseResponse:
    left = sprint.time_left(now)
    panel = Panel(
        transition,
        POLICY,
        url_for(".show"),
        template="sprint/panel.html",
        slots="sprint/slots.html",
        context={"history": history, "sprint": sprint, "left": left},
    )
    return panel.reply(
        lambda: render_template(
            "sprint/puzzle.html", game=GAME, panel=panel, sprint=sprint, left=left
        )
    )


def _result(history: SprintHistory, sprint: Sprint, now: int, notice: Notice | None) -> str:
    return render_template(
        "sprint/result.html" if is_htmx() else "sprint/finish.html",
        game=GAME,
        history=history,
        sprint=sprint,
        finish=sprint.finish(now),
        link=Link(absolute(url_for(".from_friend", code=sprint.dare.code))),
        notice=notice,
        swapped=is_htmx(),
    )
