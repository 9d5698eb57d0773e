"""What a player is told beforehand of what a choice or an item would do."""

from typing import NamedTuple

from webgame.adventures.effects import preview, score_change
from webgame.adventures.run import Run
from webgame.adventures.story import DEATH, Adventure, Choice, Outcome
from webgame.play.effects import Change, changes
from webgame.play.sheet import Sheet
from webgame.rules.game import Degree, Game
from webgame.rules.options import Options

FATAL = Change(False, "death", signed=False)
_FATAL_IF_WOUNDED = Change(False, "death, if badly wounded", signed=False)


class Stake(NamedTuple):
    """What one way for a choice to turn out would do."""

    label: str
    changes: list[Change]
    meaning: str = ""
    """What earns it, where the label is a game's name for a degree."""

    @property
    def worth_showing(self) -> bool:
        """Whether it changes something, or is a degree beside others that do."""
        return bool(self.changes or self.meaning)


def outcome_changes(
    adventure: Adventure, run: Run, sheet: Sheet, outcome: Outcome, secret: bool = False
) -> list[Change]:
    """What an outcome would do to a sheet. A secret one tells only of a wound that would kill."""
    survives = outcome.effects.on(sheet).hp and outcome.go != DEATH
    if secret:
        return [] if survives or outcome.always_kills else [FATAL]
    if not survives:
        return [FATAL]
    if ending := adventure.endings.get(outcome.go):
        fate = Change(ending.victory, "victory" if ending.victory else "defeat", signed=False)
        return [fate, *score_change(outcome.effects.score)]
    found = preview(outcome.effects, sheet, adventure.item_name)
    boosts = adventure.boosts(outcome.effects.items)
    found += [Change(True, boost, signed=False) for boost in dict.fromkeys(map(str, boosts))]
    remembered = not set(outcome.effects.marks) <= set(run.marks)
    return found + [Change(True, "may matter later", signed=False)] * remembered


def choice_stakes(adventure: Adventure, run: Run, choice: Choice) -> list[Stake]:
    """The price of a choice, and each way that it can turn out."""
    sheet = choice.spend.on(run.sheet)
    price = changes(run.sheet, sheet, adventure.item_name)
    if not choice.challenge:
        found = outcome_changes(adventure, run, sheet, choice.win, choice.secret)
        return [Stake("", price + found)]
    options = adventure.options_for(choice.challenge, sheet)
    events = event_stakes(adventure, run, sheet, choice, choice.secret)
    return [
        Stake("Pay", price),
        *degree_stakes(adventure, run, sheet, choice, choice.challenge.game, options),
        *(stake for stake in events if not all(change.gained for change in stake.changes)),
        *(Stake(when, [Change(False, what)]) for when, what in options.at_risk.items()),
    ]


def degree_stakes(
    adventure: Adventure, run: Run, sheet: Sheet, choice: Choice, game: Game, options: Options
) -> list[Stake]:
    """The stakes of a win and of a loss, told apart by degree where they differ."""
    ruled_out = options.degrees_ruled_out(sheet.science)

    def changes_at(degree: Degree) -> list[Change]:
        outcome = choice.outcome_at(degree)
        found = outcome_changes(adventure, run, sheet, outcome, choice.secret)
        wound = options.worst_wound if degree is Degree.COSTLY else 0
        may_kill = 0 < run.sheet.hp + outcome.effects.hp <= wound and FATAL not in found
        return found + [_FATAL_IF_WOUNDED] * may_kill

    stakes = []
    # To lose a fight is to die, which the odds beside its choice say.
    for label in ["Win"] if game.uses_hit_points else ["Win", "Lose"]:
        found = {
            words: changes_at(degree)
            for degree, words in game.degrees.items()
            if degree.won == (label == "Win") and degree not in ruled_out
        }
        if len(set(map(tuple, found.values()))) == 1:
            stakes.append(Stake(label, found.popitem()[1]))
        else:
            stakes += [
                Stake(f"{label}, {words.name.lower()}", changed, words.meaning)
                for words, changed in found.items()
            ]
    return stakes


def event_stakes(
    adventure: Adventure, run: Run, sheet: Sheet, choice: Choice, secret: bool = False
) -> list[Stake]:
    return [
        Stake(f"Each {name.upper()}", outcome_changes(adventure, run, sheet, outcome, secret))
        for name, outcome in choice.events.items()
    ]
