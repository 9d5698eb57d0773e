"""An adventure's page as its templates see it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from flask import url_for

from webgame.adventures.effects import score_change
from webgame.adventures.engine import Engine
from webgame.adventures.run import Run, StepReport
from webgame.adventures.stakes import Stake, degree_stakes, event_stakes
from webgame.adventures.story import Adventure
from webgame.packs.links import DRAFT, PUBLISHED
from webgame.play.actions import Notice, Transition
from webgame.play.effects import Change, changes
from webgame.play.progress import Policy
from webgame.play.sheet import Sheet
from webgame.web.context import is_embedded
from webgame.web.middleware.own_dice import for_sharing
from webgame.web.panel import Panel
from webgame.web.query import PageOptions
from webgame.web.views.adventures.cards import ChoiceCard, ItemCard, card_for, item_card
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
    best: int = 0
    """The best score of the runs that ended before this one."""
    notice: Notice | None = None
    refused: bool = False
    changed: bool = False
    just_ended: bool = False
    transition: Transition | None = None
    """What the form did in a challenge, if it was one of the panel's."""

    @property
    def adventure(self) -> Adventure:
        return self.engine.adventure

    @property
    def is_draft(self) -> bool:
        return self.slug.startswith(DRAFT)

    @property
    def pack_id(self) -> str:
        """The id of the published pack that holds the adventure, or ""."""
        return self.slug.removeprefix(PUBLISHED) if self.slug.startswith(PUBLISHED) else ""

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

    def reconciled(self) -> "AdventureView":
        """The view with its run fitted to the adventure as that now is."""
        if not self.run:
            return self
        run, edits = self.engine.reconcile(self.run)
        return replace(self, run=run, notice=Notice("edited", edits) if edits else None)

    def policy(self, run: Run) -> Policy:
        return replace(self.engine.policy(run), own_dice=self.page.roller == "own")

    def url_with(self, page: PageOptions) -> str:
        parameters: dict[str, Any] = page.brief
        return url_for(".embed" if is_embedded() else ".play", slug=self.slug, **parameters)

    @cached_property
    def sheet(self) -> Sheet:
        """The run's sheet, which has a challenge's wounds before the player goes on."""
        assert self.run
        return self.engine.sheet_now(self.run)

    @property
    def best_so_far(self) -> int:
        """The best score, counting this run's if it has ended."""
        run = self.run
        return max(self.best, run.score if run and run.place in self.adventure.endings else 0)

    def cards(self, run: Run) -> list[ChoiceCard]:
        return [card_for(self.engine, run, offer) for offer in self.engine.offers(run)]

    def result_detail(self, run: Run) -> dict[str, str | int]:
        """What an embedding page is told of an ended run."""
        score = {"score": run.score} if self.adventure.keeps_score else {}
        return {"adventure": self.slug, "ending": run.place, "character": run.character, **score}

    def item_cards(self, run: Run) -> list[ItemCard]:
        return [item_card(self.engine, run, item) for item in self.engine.usable(run)]

    def stakes(self, run: Run) -> list[Stake]:
        """What is at stake in the challenge being played, as the character now stands."""
        choice = self.engine.current_choice(run)
        if not (choice and run.progress and self.sheet.hp):
            return []
        known, record = (self.adventure, run, self.sheet, choice), run.progress.record
        stakes = degree_stakes(*known, record.game, record.options) + event_stakes(*known)
        return [stake for stake in stakes if stake.worth_showing]

    def deadly_events(self, run: Run) -> list[str]:
        """The events that would now kill, in a challenge under way."""
        choice = self.engine.current_choice(run)
        if not (choice and run.progress) or run.progress.record.result:
            return []
        return [
            name for name, event in choice.events.items() if not event.effects.on(self.sheet).hp
        ]

    def changes(self, report: StepReport, run: Run) -> list[Change]:
        found = changes(report.before, run.sheet, self.adventure.item_name)
        return found + score_change(report.points)
