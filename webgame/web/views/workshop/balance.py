"""The Balance tab: starts and stops a draft's report, and shows its progress and its figures."""

from dataclasses import replace

from flask import Response, current_app, render_template, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.adventures.balance import MAX_STEPS
from webgame.packs.balance.runner import BalanceRunner
from webgame.packs.errors import EditConflict, EditRefused
from webgame.web.context import is_htmx
from webgame.web.middleware.rate_limits import report_asker
from webgame.web.views.workshop.page import EditorPage, go_to


def balance() -> BaseResponse:
    runner: BalanceRunner = current_app.extensions["balance"]
    page = EditorPage.opened()
    if request.method == "POST":
        try:
            _press(runner, page, request.form.get("do", ""))
            return go_to(url_for(".balance"))
        except (EditConflict, EditRefused) as error:
            page = replace(page, error=error)
    state = runner.state(page.pack.id)
    if request.method == "POST" or not is_htmx():
        return page.render("balance", state=state, runner=runner, most_steps=MAX_STEPS)
    # A poll gets the progress alone, until what it was watching is over.
    watched = "own" if state.status == "running" else "other" if state.seconds_left else None
    if not watched or watched != request.args.get("watching"):
        return Response(headers={"HX-Redirect": url_for(".balance")})
    return Response(render_template("workshop/balance_progress.html", state=state, runner=runner))


def _press(runner: BalanceRunner, page: EditorPage, button: str) -> None:
    if button == "start":
        runner.start(page.pack, report_asker())
    elif button == "stop":
        runner.stop(page.pack.id)
    else:
        raise EditRefused("That is not one of this page’s buttons.")
