"""What each of an adventure's forms does to the run."""

from contextlib import suppress
from dataclasses import replace

from flask import request

from webgame.adventures.challenge_odds import reviewed
from webgame.adventures.run import Run
from webgame.adventures.saves import BadSave
from webgame.odds.errors import Busy
from webgame.play.actions import Notice
from webgame.rules.errors import InputError, quoted
from webgame.web.context import is_embedded, is_htmx, solvers
from webgame.web.middleware.cookie_check import NO_COOKIES
from webgame.web.middleware.sessions import current_session
from webgame.web.panel import apply_form
from webgame.web.views.adventures.storage import loads_into, uploaded_save
from webgame.web.views.adventures.view import AdventureView

STALE = Notice("stale", "This run had already moved on. Here is where it stands.")


def after_form(view: AdventureView) -> AdventureView:
    """Carries out the posted form. One that is stale or refused changes nothing."""
    try:
        return _carry_out(view)
    except InputError as error:
        return replace(view, notice=Notice("refused", str(error)), refused=True)


def _carry_out(view: AdventureView) -> AdventureView:
    form, engine, run = request.form, view.engine, view.run
    kind = form.get("do")
    if kind == "load":
        return _load(view)
    if kind == "resume":  # An embed that was reloaded only asks to be shown.
        return view
    if kind == "try" and view.is_draft:  # The editor's "Play from here".
        return _with_run(view, engine.begin(form["character"], view.seed, form.get("place", "")))
    if not run:
        return _begin(view)
    if form.get("stamp") != run.stamp:
        return replace(view, notice=view.notice or STALE)
    if kind == "restart":
        return replace(_with_run(view, None), best=view.best_so_far)
    if kind == "on":
        return _with_run(view, _leave_challenge(view, run))
    if run.progress:
        transition = apply_form(run.progress, view.policy(run))
        run = engine.with_progress(run, transition.after)
        if not run.progress:
            return _with_run(view, run)
        return replace(
            view, run=run, notice=None, changed=transition.changed, transition=transition
        )
    if "use" in form:
        return _with_run(view, engine.use(run, form["use"]))
    return _with_run(view, engine.choose(run, form.get("choice", "")))


def _with_run(view: AdventureView, run: Run | None) -> AdventureView:
    ended = bool(run and run.place in view.adventure.endings)
    return replace(view, run=run, notice=None, changed=True, just_ended=ended)


def _begin(view: AdventureView) -> AdventureView:
    if "character" in request.form:
        return _with_run(view, view.engine.begin(request.form["character"], view.seed))
    if view.notice:
        return view
    blocked = current_session().new and not is_embedded()
    return replace(view, notice=NO_COOKIES if blocked else STALE, refused=True)


def _load(view: AdventureView) -> AdventureView:
    save = uploaded_save()
    if not loads_into(save, view.slug, view.adventure):
        raise BadSave(f"This save is of {quoted(save.name)}. Load it from the list of adventures.")
    view = replace(view, run=save.run, best=view.best_so_far, notice=None, changed=True)
    # A page is redirected to, and fits the run to the adventure as it does any other.
    return view.reconciled() if is_embedded() or is_htmx() else view


def _leave_challenge(view: AdventureView, run: Run) -> Run:
    """Goes on, with the challenge's review. The meter has asked for its solver, so it is quick."""
    review = None
    if run.progress and (record := run.progress.record).result:
        with suppress(Busy, InputError):  # The summary says how many it could review.
            review = reviewed(solvers().solver(record.game, record.options), record)
    return view.engine.leave_challenge(run, review)
