"""A story's conditions and effects, as instructions to the reader of a gamebook."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from webgame.adventures.effects import Effects, Needs, score_change
from webgame.adventures.story import Adventure, Choice, Outcome
from webgame.play.effects import NUMBER_WORDS, Change, without
from webgame.rules.words import counted, listed, tallied

_LEVELS = "hp", "skill", "science"


@dataclass(frozen=True)
class Instructions:
    adventure: Adventure
    boxes: Mapping[str, str]
    """The letter of each mark's box."""

    def condition(self, needs: Needs, paid: Effects | None = None) -> str:
        """Words to follow "if", or "" if anyone will do. What is `paid` goes without saying."""
        items, ammo = needs.items, needs.ammo
        if paid:
            items = tuple(item for item in items if item in without(items, paid.drop_items))
            ammo = tuple(kind for kind in ammo if kind in without(ammo, paid.drop_ammo))
        parts = [f"you are {self._characters(needs)}"] if needs.character else []
        parts += [f"box {box} is ticked" for box in self._boxes(needs.marks)]
        parts += [f"you have at least {listed(_levels(needs))}"] * bool(_levels(needs))
        for any_of in (_weapons(needs), _mutations(needs)):
            parts += [f"you have {listed(any_of, 'or')}"] * bool(any_of)
        parts += [f"you have {thing}" for thing in tallied(self._things(items, ammo))]
        if unless := needs.unless:
            parts += [f"you are not {self._characters(unless)}"] if unless.character else []
            parts += [f"box {box} is empty" for box in self._boxes(unless.marks)]
            under = [f"less than {level}" for level in _levels(unless)]
            parts += [f"you have {listed(under)}"] * bool(under)
            things = [*_weapons(unless), *self._things(unless.items, unless.ammo)]
            things = list(dict.fromkeys(things + _mutations(unless)))
            parts += [f"you have no {listed(things, 'or')}"] * bool(things)
        return ", and ".join(parts)

    def items(self, items: Iterable[str]) -> str:
        return ", ".join(tallied(self._things(items, ())))

    def price(self, choice: Choice) -> str:
        return listed(change.what for change in self._changes(choice.spend))

    def orders(self, effects: Effects) -> list[str]:
        """The sentences that tell a reader how to change their sheet."""
        changes = self._changes(effects)
        parts = {
            "Lose": [change.what for change in changes if not change.gained],
            "Gain": [change.what for change in changes if change.gained],
            "Tick": [f"box {box}" for box in self._boxes(effects.marks)],
        }
        return [f"{verb} {listed(things)}." for verb, things in parts.items() if things]

    def stakes(self, outcome: Outcome) -> list[str]:
        """What an outcome would do, in as few words as the site shows beside a choice."""
        if outcome.always_kills:
            return ["death"]
        found = list(map(str, self._changes(outcome.effects)))
        if ending := self.adventure.endings.get(outcome.go):
            return [*found, "victory" if ending.victory else "defeat"]
        return found + ["may matter later"] * bool(outcome.effects.marks)

    def _changes(self, effects: Effects) -> list[Change]:
        return effects.in_words(self.adventure.item_name) + score_change(effects.score)

    def _boxes(self, marks: Iterable[str]) -> list[str]:
        return sorted({self.boxes[mark] for mark in marks})

    def _characters(self, needs: Needs) -> str:
        return listed((self.adventure.characters[name].name for name in needs.character), "or")

    def _things(self, items: Iterable[str], ammo: Iterable[str]) -> list[str]:
        return [*map(self.adventure.item_name, items), *(f"{kind} ammo" for kind in ammo)]


def _levels(needs: Needs) -> list[str]:
    levels = [(getattr(needs, name), NUMBER_WORDS[name]) for name in _LEVELS]
    levels.append((needs.score, ("point", "points")))
    return [counted(level, *words) for level, words in levels if level]


def _weapons(needs: Needs) -> list[str]:
    return [weapon.title for weapon in needs.weapon]


def _mutations(needs: Needs) -> list[str]:
    return [f"mutation {face}" for face in needs.mutations]
