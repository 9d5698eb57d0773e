"""The rules for moving a run through an adventure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from webgame.adventures.effects import Change, preview
from webgame.adventures.run import TRAIL, ChallengeTally, Run, StepReport
from webgame.adventures.story import DEATH, EVENTS, Adventure, Choice, Outcome, StoryPage, key_of
from webgame.play.progress import Policy, Progress
from webgame.play.sheet import Sheet
from webgame.rules.dice import keyed_source
from webgame.rules.errors import IllegalMove
from webgame.rules.game import Game, Result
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

    def begin(self, character: str, seed: str) -> Run:
        if character not in self.adventure.characters:
            raise IllegalMove("That character is not in this adventure. Choose another.")
        run = Run(character, self.adventure.characters[character].sheet, seed)
        return self._arrive(run, self.adventure.start)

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
            if aside.needs.applies(run.character, run.marks)
            and not aside.needs.lacking(run.sheet, str)
        ]

    def offers(self, run: Run) -> list[OfferedChoice]:
        scene = self.adventure.scenes.get(run.place)
        return [
            OfferedChoice(choice, choice.needs.lacking(run.sheet, self.adventure.item_name))
            for choice in (scene.choices if scene and not run.progress else ())
            if choice.needs.applies(run.character, run.marks)
        ]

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

    def stakes(self, run: Run, choice: Choice, outcome: Outcome) -> list[Change]:
        """What an outcome would do, as far as the player may know beforehand."""
        if choice.secret:
            return []
        before = choice.spend.on(run.sheet)
        after = outcome.effects.on(before)
        ending = self.adventure.endings.get(outcome.go if after.hp else DEATH)
        if not ending:
            found = preview(outcome.effects, before, self.adventure.item_name)
            remembered = not set(outcome.effects.marks) <= set(run.marks)
            return found + [Change(True, "may matter later", signed=False)] * remembered
        fate = (
            "victory"
            if ending.victory
            else "defeat"
            if after.hp and outcome.go != DEATH
            else "death"
        )
        return [Change(ending.victory, fate, signed=False)]

    def choose(self, run: Run, key: str) -> Run:
        offer = next((offer for offer in self.offers(run) if offer.choice.key == key), None)
        if not offer:
            raise IllegalMove("That choice is not on offer now.")
        if offer.lacking:
            raise IllegalMove(f"That needs {listed(offer.lacking)}.")
        choice = offer.choice
        if not choice.challenge:
            return self._arrive(
                _apply_outcomes(run, [Outcome(effects=choice.spend), choice.win]), choice.win.go
            )
        sheet = choice.spend.on(run.sheet)
        record = Record.begin(choice.challenge.game, choice.challenge.options_for(sheet))
        progress = Progress(record, key_of(run.stamp) + key_of(run.stamp + key))
        others = tuple(c.key for c in self._choices_of(run, record.game) if c is not choice)
        paid = StepReport(run.sheet) if sheet != run.sheet else None
        return replace(
            run, sheet=sheet, report=paid, choice=key, passed_over=others, progress=progress
        )

    def use(self, run: Run, item: str) -> Run:
        use = self.adventure.items[item].use if item in self.usable(run) else None
        if not use:
            raise IllegalMove("That cannot be used now.")
        run = _apply_outcomes(
            run,
            [
                replace(
                    use, effects=replace(use.effects, drop_items=(item, *use.effects.drop_items))
                )
            ],
        )
        return run if run.sheet.hp else self._arrive(run, DEATH)

    def leave_challenge(self, run: Run, review: ChallengeTally | None = None) -> Run:
        """Leaves a finished challenge, adding its review to the run's."""
        if not (run.progress and run.progress.record.result):
            raise IllegalMove("Finish the challenge first.")
        return self.apply_result(run, run.progress.record.result, review)

    def sheet_after(self, run: Run, result: Result) -> Sheet:
        """The sheet as the challenge itself leaves it, before the story's reward or price."""
        choice, after = self.current_choice(run), replace(run, sheet=run.sheet.after(result))
        events = _event_outcomes(choice, result) if choice else []
        return _apply_outcomes(after, events).sheet if events else after.sheet

    def apply_result(self, run: Run, result: Result, review: ChallengeTally | None = None) -> Run:
        """The run after the current challenge ends with this result."""
        choice = self.current_choice(run)
        if not (choice and choice.challenge and choice.lose):
            raise IllegalMove("There is no challenge to finish.")
        won, game = result.outcome == "won", choice.challenge.game.id
        tally = (
            run.tallies.get(game, ChallengeTally())
            + ChallengeTally(played=1, won=won)
            + (review or ChallengeTally())
        )
        outcome = choice.win if won else choice.lose
        after = replace(_without_challenge(run), sheet=run.sheet.after(result), last_game=game)
        after = _apply_outcomes(after, [*_event_outcomes(choice, result), outcome])
        report = after.report and replace(after.report, before=run.sheet, won=won)
        return self._arrive(
            replace(after, report=report, tallies={**run.tallies, game: tally}), outcome.go
        )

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
        if not run.sheet.hp and run.place not in adventure.endings:
            run = self._arrive(_without_challenge(run), DEATH)
        if not notice:
            return run, ""
        # Forms that were drawn before the edit must now be stale.
        progress = run.progress and replace(run.progress, revision=run.progress.revision + 1)
        run = replace(run, turn=run.turn + 1, progress=progress)
        return run, f"This adventure has been edited. {notice}You keep all that you had."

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


def _event_outcomes(choice: Choice, result: Result) -> list[Outcome]:
    """An outcome for each time that an event, such as a HORROR, happened in the game."""
    counts = (
        (outcome, result.detail.get(EVENTS[name], 0)) for name, outcome in choice.events.items()
    )
    return [outcome for outcome, count in counts for _ in range(count)]


def _apply_outcomes(run: Run, outcomes: Sequence[Outcome]) -> Run:
    """Applies outcomes in order. The dead stay dead, so it stops at 0 hit points."""
    sheet, marks, overfull = run.sheet, set(run.marks), False
    texts = [] if sheet.hp else [outcomes[-1].text]
    for outcome in outcomes:
        if sheet.hp:
            overfull |= outcome.effects.overfills(sheet)
            sheet = outcome.effects.on(sheet)
            marks.update(outcome.effects.marks)
            texts.append(outcome.text)
    report = StepReport(
        run.sheet, tuple(key_of(text) for text in dict.fromkeys(texts) if text), None, overfull
    )
    return replace(run, sheet=sheet, marks=tuple(sorted(marks)), report=report, turn=run.turn + 1)
