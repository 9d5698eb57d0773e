"""An adventure's page as its templates see it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from flask import url_for

from webgame.adventures.effects import Change, changes, preview
from webgame.adventures.engine import Engine
from webgame.adventures.run import Run
from webgame.adventures.story import Adventure, Outcome
from webgame.play.actions import Notice, Transition
from webgame.play.progress import Policy
from webgame.play.sheet import Sheet
from webgame.web.context import is_embedded
from webgame.web.middleware.own_dice import for_sharing
from webgame.web.panel import Panel
from webgame.web.query import PageOptions
from webgame.web.views.adventures.cards import ChoiceCard, card_for
from webgame.web.views.embedding.snippet import Snippet


@dataclass(frozen=True)
class AdventureView:
    """A player's run of an adventure, and what the present request did to it."""

    slug: str
    engine: Engine
    page: PageOptions
    seed: str
    """The seed for a run that has yet to begin."""
    run: Run | None
    notice: Notice | None = None
    refused: bool = False
    changed: bool = False
    just_ended: bool = False
    transition: Transition | None = None
    """What the form did in a challenge, if it was one of the panel's."""

    @property
    def adventure(self) -> Adventure:
        return self.engine.adventure

    @cached_property
    def url(self) -> str:
        return self.url_with(self.page)

    @cached_property
    def panel(self) -> Panel | None:
        run = self.run
        if not (run and run.progress):
            return None
        return Panel(
            self.transition or Transition.unchanged(run.progress),
            self.policy(run),
            self.url,
            slots="adventures/slots.html",
            context={"view": self},
            title=self.engine.page(run).title,
            shows_meter=self.page.coach != "off",
        )

    @property
    def status(self) -> int:
        return 422 if self.refused else self.panel.status if self.panel else 200

    @cached_property
    def snippet(self) -> Snippet:
        return Snippet.of_adventure(self.slug, self.adventure.title, for_sharing(self.page))

    def policy(self, run: Run) -> Policy:
        return replace(self.engine.policy(run), own_dice=self.page.roller == "own")

    def url_with(self, page: PageOptions) -> str:
        parameters: dict[str, Any] = page.brief
        return url_for(".embed" if is_embedded() else ".play", slug=self.slug, **parameters)

    def sheet_of(self, run: Run) -> Sheet:
        """The sheet to show, which has a finished challenge's wounds before the player goes on."""
        result = run.progress and run.progress.record.result
        return self.engine.sheet_after(run, result) if result else run.sheet

    def named(self, sheet: Sheet) -> Sheet:
        """The sheet with names in place of its items' ids."""
        return replace(sheet, items=tuple(map(self.adventure.item_name, sheet.items)))

    def cards(self, run: Run) -> list[ChoiceCard]:
        return [card_for(self.engine, run, offer) for offer in self.engine.offers(run)]

    def preview(self, outcome: Outcome, sheet: Sheet) -> list[Change]:
        return preview(outcome.effects, sheet, self.adventure.item_name)

    def changes(self, before: Sheet, after: Sheet) -> list[Change]:
        return changes(before, after, self.adventure.item_name)
