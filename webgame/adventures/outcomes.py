"""Applies outcomes to a run, and finds those that a challenge's rolls have brought about."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from webgame.adventures.run import MAX_COUNT, Run, StepReport
from webgame.adventures.story import DEATH, Choice, Outcome, key_of
from webgame.rules.dice import Roll
from webgame.rules.record import Record


class RolledEvent(NamedTuple):
    """A roll, such as a HORROR, that the story gives an outcome."""

    name: str
    dice: Roll
    outcome: Outcome


def events_in(record: Record, choice: Choice) -> list[RolledEvent]:
    """The events of a choice's challenge so far, in order."""
    keys = {name: record.game.events[name] for name in choice.events}
    if not any(map(record.state.events.get, keys.values())):
        return []
    return [
        RolledEvent(name, after.event_dice, choice.events[name])
        for before, after in pairwise(entry.state for entry in record.history())
        for name, key in keys.items()
        if after.events[key] > before.events[key]
    ]


def apply_outcomes(run: Run, outcomes: Sequence[Outcome]) -> Run:
    """Applies outcomes in order, until one kills.

    The dead gain nothing by it, and read only what was written for the dead.
    """
    sheet, marks, score, overfull = run.sheet, set(run.marks), run.score, False
    texts = [] if sheet.hp else [outcome.death_text for outcome in outcomes[-1:]]
    for outcome in outcomes if sheet.hp else ():
        after = outcome.effects.on(sheet)
        if not after.hp:
            sheet, texts, overfull = replace(sheet, hp=0), [outcome.death_text], False
            break
        overfull |= outcome.effects.overfills(sheet)
        sheet, score = after, min(max(score + outcome.effects.score, 0), MAX_COUNT)
        marks.update(outcome.effects.marks)
        texts = [outcome.death_text] if outcome.go == DEATH else [*texts, outcome.text]
    keys = tuple(key_of(text) for text in dict.fromkeys(texts) if text)
    report = StepReport(run.sheet, keys, None, overfull, score - run.score)
    return replace(
        run, sheet=sheet, marks=tuple(sorted(marks)), score=score, report=report, turn=run.turn + 1
    )
