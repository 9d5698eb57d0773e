"""The rules for moving a run through an adventure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from webgame.adventures.outcomes import RolledEvent, apply_outcomes, events_in
from webgame.adventures.run import MAX_PASSED_OVER, TRAIL, ChallengeTally, Run, StepReport
from webgame.adventures.story import DEATH, Adventure, Choice, Outcome, Scene, StoryPage, key_of
from webgame.play.progress import Policy, Progress
from webgame.play.sheet import Sheet
from webgame.rules.dice import keyed_source
from webgame.rules.errors import IllegalMove
from webgame.rules.game import Degree, Game, Result
from webgame.rules.record import Record
from webgame.rules.words import listed

SCOPE = "adventure"


class OfferedChoice(NamedTuple):
    choice: Choice
    lacking: list[str]
    """What keeps the character from taking it."""


@dataclass(frozen=True)
class Engine:
    """Plays one adventure. It is pure: each step gives a new run."""

    adventure: Adventure
    dice_key: bytes

    def begin(self, character: str, seed: str, place: str = "") -> Run:
        """A new run, from the start or, for an author who tries a draft, from any place."""
        if place and not (self.adventure.page(place) or place in self.adventure.decks):
            raise IllegalMove("That scene is no longer in this adventure.")
        if character not in self.adventure.characters:
            raise IllegalMove("That character is not in this adventure. Choose another.")
        run = Run(character, self.adventure.characters[character].sheet, seed)
        return self._arrive(run, place or self.adventure.start)

    def policy(self, run: Run) -> Policy:
        return Policy(self.dice_key, SCOPE, hints=run.sheet.science)

    def page(self, run: Run) -> StoryPage:
        return self.adventure.scenes.get(run.place) or self.adventure.endings[run.place]

    def passages(self, run: Run) -> list[str]:
        """The page's text, and the asides that are for this run."""
        page = self.page(run)
        return [page.text] + [
            aside.text
            for aside in page.asides
            if aside.needs.applies(run) and not aside.needs.lacking(run.sheet, str)
        ]

    def offers(self, run: Run) -> list[OfferedChoice]:
        scene = self.adventure.scenes.get(run.place)
        return self._offers_in(scene, run) if scene and not run.progress else []

    def current_choice(self, run: Run) -> Choice | None:
        """The choice whose challenge is being played.

        If an edit reworded it, it is the only choice of its game that was not there before.
        """
        if not run.progress:
            return None
        alike = self._choices_of(run, run.progress.record.game)
        found = [choice for choice in alike if choice.key == run.choice] or [
            choice for choice in alike if choice.key not in run.passed_over
        ]
        return found[0] if len(found) == 1 else None

    def usable(self, run: Run) -> list[str]:
        """The items that can be used now, which is at any scene but not in a challenge."""
        items = self.adventure.items
        if run.progress or run.place not in self.adventure.scenes:
            return []
        return [
            item for item in dict.fromkeys(run.sheet.items) if item in items and items[item].use
        ]

    def choose(self, run: Run, key: str) -> Run:
        offer = next((offer for offer in self.offers(run) if offer.choice.key == key), None)
        if not offer:
            raise IllegalMove("That choice is not on offer now.")
        if offer.lacking:
            raise IllegalMove(f"That needs {listed(offer.lacking)}.")
        choice = offer.choice
        if not choice.challenge:
            return self._arrive(
                apply_outcomes(run, [Outcome(effects=choice.spend), choice.win]), choice.win.go
            )
        sheet = choice.spend.on(run.sheet)
        record = Record.begin(
            choice.challenge.game, self.adventure.options_for(choice.challenge, sheet)
        )
        progress = Progress(record, key_of(run.stamp) + key_of(run.stamp + key))
        alike = [c.key for c in self._choices_of(run, record.game) if c is not choice]
        others = tuple(alike[:MAX_PASSED_OVER])
        paid = StepReport(run.sheet) if sheet != run.sheet else None
        return replace(
            run, sheet=sheet, report=paid, choice=key, passed_over=others, progress=progress
        )

    def use(self, run: Run, item: str) -> Run:
        use = self.adventure.items[item].use if item in self.usable(run) else None
        if not use:
            raise IllegalMove("That cannot be used now.")
        run = apply_outcomes(
            run,
            [
                replace(
                    use, effects=replace(use.effects, drop_items=(item, *use.effects.drop_items))
                )
            ],
        )
        return run if run.sheet.hp else self._arrive(run, DEATH)

    def with_progress(self, run: Run, progress: Progress) -> Run:
        """The run after a move in its challenge. If an event has killed, the run ends there."""
        run = replace(run, progress=progress)
        sheet = run.sheet
        for event in self._events(run):
            sheet = event.outcome.effects.on(sheet)
            if not sheet.hp:
                return self._finish(run, None, killed_by=event)
        return run

    def leave_challenge(self, run: Run, review: ChallengeTally | None = None) -> Run:
        """Leaves a finished challenge, adding its review to the run's."""
        if not (run.progress and run.progress.record.result):
            raise IllegalMove("Finish the challenge first.")
        return self.apply_result(run, run.progress.record.result, review)

    def sheet_now(self, run: Run) -> Sheet:
        """The sheet with what a challenge has done so far, before the story's reward or price.

        A game under way goes on with the options that it began with, so only hit points change.
        """
        result = run.progress and run.progress.record.result
        run = replace(run, sheet=run.sheet.after(result)) if result else run
        sheet = apply_outcomes(run, [event.outcome for event in self._events(run)]).sheet
        return sheet if result else replace(run.sheet, hp=sheet.hp, max_hp=sheet.max_hp)

    def apply_result(self, run: Run, result: Result, review: ChallengeTally | None = None) -> Run:
        """The run after the current challenge ends with this result."""
        if not (run.progress and self.current_choice(run)):
            raise IllegalMove("There is no challenge to finish.")
        run = self.with_progress(run, run.progress)
        return self._finish(run, result, review) if run.progress else run

    def reconcile(self, run: Run) -> tuple[Run, str]:
        """Fits a run to an adventure that may have been edited, with a notice of what changed."""
        adventure, notice = self.adventure, ""
        if run.character not in adventure.characters:
            # Scenes promise a way on only to the characters that they know.
            run = replace(run, character=next(iter(adventure.characters)))
            name = adventure.characters[run.character].name
            notice = f"Your character is no longer in it, so you go on as {name}. "
        if not adventure.page(run.place):
            trail = tuple(place for place in run.trail if place in adventure.scenes)
            run = replace(_cancel_challenge(run), trail=trail)
            run = run if trail else self._arrive(replace(run, dealt={}), adventure.start)
            notice += "The scene that you were in is gone, so you are back at an earlier one. "
        elif run.progress and not self.current_choice(run):
            run = _cancel_challenge(run)
            notice += "Your challenge is no longer on offer, so choose again. "
        if run.progress:
            run = self.with_progress(run, run.progress)
        if not run.sheet.hp and run.place not in adventure.endings:
            run = self._arrive(_without_challenge(run), DEATH)
        if not notice:
            return run, ""
        # Forms that were drawn before the edit must now be stale.
        progress = run.progress and replace(run.progress, revision=run.progress.revision + 1)
        run = replace(run, turn=run.turn + 1, progress=progress)
        return run, f"This adventure has been edited. {notice}You keep all that you had."

    def _offers_in(self, scene: Scene, run: Run) -> list[OfferedChoice]:
        offers = [
            OfferedChoice(choice, choice.needs.lacking(run.sheet, self.adventure.item_name))
            for choice in scene.choices
            if choice.needs.applies(run)
        ]
        if not scene.offer:
            return offers

        # Each choice has a draw of its own, so that using an item or an edit reshuffles no other.
        def draw(choice: Choice) -> int:
            return keyed_source(self.dice_key, SCOPE, f"{run.seed} {choice.key}", run.scenes)(2**32)

        pool = [choice for choice, lacking in offers if not (lacking or choice.always)]
        picked = {choice.key for choice in sorted(pool, key=draw)[: scene.offer]}
        return [offer for offer in offers if offer.choice.always or offer.choice.key in picked]

    def _events(self, run: Run) -> list[RolledEvent]:
        choice = self.current_choice(run)
        return events_in(run.progress.record, choice) if choice and run.progress else []

    def _finish(
        self,
        run: Run,
        result: Result | None,
        review: ChallengeTally | None = None,
        killed_by: RolledEvent | None = None,
    ) -> Run:
        """Ends the challenge with its result. One that an event has cut short counts as lost."""
        choice = self.current_choice(run)
        assert choice
        assert choice.challenge
        degree = (result and result.degree) or Degree.FAR
        outcome, game = choice.outcome_at(degree), choice.challenge.game.id
        tally = (
            run.tallies.get(game, ChallengeTally())
            + ChallengeTally(played=1, won=degree.won)
            + (review or ChallengeTally())
        )
        sheet = run.sheet.after(result) if result else run.sheet
        after = replace(_without_challenge(run), sheet=sheet, last_game=game)
        after = apply_outcomes(after, [*(event.outcome for event in self._events(run)), outcome])
        assert after.report
        report = replace(after.report, before=run.sheet, won=degree.won)
        if killed_by:
            report = replace(report, fatal_event=killed_by.name, fatal_dice=killed_by.dice)
        return self._arrive(
            replace(after, report=report, tallies={**run.tallies, game: tally}), outcome.go
        )

    def _choices_of(self, run: Run, game: Game) -> list[Choice]:
        scene = self.adventure.scenes.get(run.place)
        choices = scene.choices if scene else ()
        return [c for c in choices if c.challenge and c.challenge.game is game]

    def _arrive(self, run: Run, place: str) -> Run:
        place = place if run.sheet.hp else DEATH
        dealt = {name: count for name, count in run.dealt.items() if name in self.adventure.decks}
        while deck := self.adventure.decks.get(place):
            count = dealt.pop(place, 0)
            if count < deck.draw:
                dealt[place] = count + 1
                place = self._deal(run, deck.scenes)
            else:
                place = deck.go
        scenes = run.scenes + (place in self.adventure.scenes)
        return replace(run, trail=(*run.trail, place)[-TRAIL:], dealt=dealt, scenes=scenes)

    def _deal(self, run: Run, scenes: Sequence[str]) -> str:
        """Draws a scene, preferring one not seen lately, then one without the last game."""
        fresh = [scene for scene in scenes if scene not in run.trail] or scenes
        varied = [s for s in fresh if run.last_game not in self.adventure.scenes[s].games] or fresh
        return varied[keyed_source(self.dice_key, SCOPE, run.seed, run.scenes)(len(varied))]


def _without_challenge(run: Run) -> Run:
    return replace(run, report=None, choice="", passed_over=(), progress=None)


def _cancel_challenge(run: Run) -> Run:
    """Cancels any current challenge, and gives back what was paid for it."""
    sheet = run.report.before if run.progress and run.report else run.sheet
    return replace(_without_challenge(run), sheet=sheet)
