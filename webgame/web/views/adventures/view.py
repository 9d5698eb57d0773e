"""One request to an adventure: the run as it stands, the form posted to it, and the reply."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from flask import Response, render_template, request, session, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.adventures.challenge_odds import reviewed
from webgame.adventures.effects import Change, changes, foreseen
from webgame.adventures.engine import Engine
from webgame.adventures.run import Run
from webgame.adventures.saves import BadSave
from webgame.adventures.story import Adventure, Outcome
from webgame.odds.errors import Busy
from webgame.play.sheet import Sheet
from webgame.play.solo import first_seed
from webgame.rules.errors import IllegalMove, InputError, quoted
from webgame.web.context import is_embedded, is_htmx, settings, solvers
from webgame.web.middleware.cookie_check import NO_COOKIES, embedded_twin, see_other
from webgame.web.middleware.own_dice import for_sharing, with_remembered_roller
from webgame.web.middleware.sessions import current_session
from webgame.web.panel import Panel
from webgame.web.query import PageOptions
from webgame.web.views.adventures.cards import ChoiceCard, card_for
from webgame.web.views.adventures.storage import keep, kept_run, uploaded_save
from webgame.web.views.embedding.snippet import Snippet

STALE = "This run had already moved on. Here is where it stands."
UNREADABLE = "Your run could not be read. Load a save, or begin again."


class _Challenge(Panel):
    @property
    def just_finished(self) -> bool:
        """An embed reports how the adventure ends, and not each challenge on the way."""
        return False


class AdventureView:
    def __init__(self, slug: str, adventure: Adventure) -> None:
        self.slug, self.adventure = slug, adventure
        self.engine = Engine(adventure, settings().dice_key)
        self.page = with_remembered_roller(PageOptions.read(request.args))
        self.url = self.url_with(self.page)
        self.seed = first_seed()
        self.status = 200
        self.changed = self.just_ended = False
        kept = kept_run(slug)
        self.run: Run | None
        self.run, self.notice = self.engine.reconcile(kept) if kept else (None, "")
        if not kept and (current_session().unreadable or session.get("run")):
            self.notice = UNREADABLE
        self.panel = self._panel()
        self._panel_alone = False

    def act(self) -> None:
        """Carries out the posted form. One that is stale or refused changes nothing."""
        form, run = request.form, self.run
        try:
            if form.get("do") == "load":
                self._load()
            elif form.get("do") == "resume":  # An embed that was reloaded only asks to be shown.
                return
            elif not run:
                self._begin()
            elif form.get("stamp") != run.stamp:
                self.notice = self.notice or STALE
            elif form.get("do") == "restart":
                self._keep(None)
            elif form.get("do") == "on":
                self._keep(self._go_on(run))
            elif self.panel:
                self._panel_alone, self.notice = True, ""
                if self.panel.act():
                    self._keep(replace(run, progress=self.panel.progress))
                self.status = self.panel.status
            elif "use" in form:
                self._keep(self.engine.use(run, form["use"]))
            else:
                self._keep(self.engine.choose(run, form.get("choice", "")))
        except InputError as error:
            self.notice, self.status = str(error), 422

    def reply(self) -> BaseResponse:
        if is_htmx() and self._panel_alone:
            return Response(render_template("adventures/move.html", s=self), self.status)
        if is_htmx():
            # The form may have been one of the panel's, which would swap only the panel.
            headers = {"HX-Retarget": "#stage"}
            return Response(render_template("adventures/stage.html", s=self), self.status, headers)
        if not is_embedded() and self.changed and not self.notice:
            return see_other(self.url)
        page = render_template("adventures/play.html", s=self, page=self.page)
        return Response(page, self.status)

    def url_with(self, page: PageOptions) -> str:
        parameters: dict[str, Any] = page.brief
        return url_for(".embed" if is_embedded() else ".play", slug=self.slug, **parameters)

    @cached_property
    def snippet(self) -> Snippet:
        return Snippet.of_adventure(self.slug, self.adventure.title, for_sharing(self.page))

    @property
    def cookieless_url(self) -> str:
        return embedded_twin() if self.notice == NO_COOKIES else ""

    def sheet_of(self, run: Run) -> Sheet:
        """A finished challenge's wounds show at once, before the player goes on."""
        result = run.progress and run.progress.record.result
        return self.engine.sheet_after(run, result) if result else run.sheet

    def named(self, sheet: Sheet) -> Sheet:
        """With its items by name, to be shown."""
        return replace(sheet, items=tuple(map(self.adventure.item_name, sheet.items)))

    def cards(self, run: Run) -> list[ChoiceCard]:
        return [card_for(self.engine, run, offer) for offer in self.engine.offers(run)]

    def foreseen(self, outcome: Outcome, sheet: Sheet) -> list[Change]:
        return foreseen(outcome.effects, sheet, self.adventure.item_name)

    def changes(self, before: Sheet, after: Sheet) -> list[Change]:
        return changes(before, after, self.adventure.item_name)

    def _begin(self) -> None:
        if "character" in request.form:
            self._keep(self.engine.begin(request.form["character"], self.seed))
        elif not self.notice:
            raise IllegalMove(NO_COOKIES if current_session().new and not is_embedded() else STALE)

    def _load(self) -> None:
        save = uploaded_save()
        if not save.is_of(self.slug, self.adventure):
            raise BadSave(
                f"This save is of {quoted(save.name)}. Load it from the list of adventures."
            )
        run, notice = self.engine.reconcile(save.run)
        self._keep(run)
        self.notice, self.just_ended = notice, False

    def _go_on(self, run: Run) -> Run:
        """The odds and the meter have asked for the solver already, so this hardly ever waits."""
        review = None
        if run.progress and (record := run.progress.record).result:
            with suppress(Busy, InputError):  # The summary says how many it could review.
                review = reviewed(solvers().solver(record.game, record.options), record)
        return self.engine.go_on(run, review)

    def _keep(self, run: Run | None) -> None:
        keep(self.slug, run)
        self.run, self.notice, self.changed = run, "", True
        self.just_ended = bool(run and run.place in self.adventure.endings)
        if not self._panel_alone:
            self.panel = self._panel()

    def _panel(self) -> Panel | None:
        run = self.run
        if not (run and run.progress):
            return None
        policy = replace(self.engine.policy(run), own_dice=self.page.roller == "own")
        coach = "off" if self.page.coach == "off" else "meter"
        return _Challenge(
            run.progress,
            policy,
            self.url,
            "adventures/host.html",
            {"s": self},
            self.engine.page(run).title,
            coach,
        )
