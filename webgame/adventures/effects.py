"""What a story requires of a character, and how it changes one."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from webgame.adventures.run import Run
from webgame.play.effects import NUMBER_WORDS, Change, SheetEffects, changes, without
from webgame.play.sheet import Sheet
from webgame.rules.gear.notation import Weapon
from webgame.rules.shared_options import MUTATIONS
from webgame.rules.words import counted, listed, tallied

_LEVELS = "hp", "skill", "science"
_THINGS = "weapon", "items", "ammo", "mutations"


@dataclass(frozen=True)
class Needs:
    """The conditions for a choice or an aside."""

    character: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    score: int = 0
    unless: "Needs | None" = None
    """Things of which the run must have none."""
    hp: int = 0
    skill: int = 0
    science: int = 0
    weapon: tuple[Weapon, ...] = ()
    items: tuple[str, ...] = ()
    ammo: tuple[str, ...] = ()
    mutations: tuple[int, ...] = ()

    def applies(self, run: Run) -> bool:
        """Whether the run is one that it is for. If not, the choice or aside is hidden."""
        return (
            (not self.character or run.character in self.character)
            and set(self.marks) <= set(run.marks)
            and run.score >= self.score
            and not (self.unless and self.unless._has_any(run))
        )

    def _has_any(self, run: Run) -> bool:
        sheet = run.sheet
        levels = [(getattr(self, name), getattr(sheet, name)) for name in _LEVELS]
        things = [(getattr(self, name), getattr(sheet, name)) for name in _THINGS]
        levels.append((self.score, run.score))
        things += [(self.character, [run.character]), (self.marks, run.marks)]
        return any(0 < named <= had for named, had in levels) or any(
            set(named) & set(had) for named, had in things
        )

    def lacking(self, sheet: Sheet, item_name: Callable[[str], str]) -> list[str]:
        """What the sheet lacks, in words."""
        lacks = [
            counted(getattr(self, name), *NUMBER_WORDS[name])
            for name in _LEVELS
            if getattr(sheet, name) < getattr(self, name)
        ]
        if self.weapon and not set(self.weapon) & set(sheet.weapon):
            lacks.append(listed([weapon.title for weapon in self.weapon], "or"))
        if without(self.items, sheet.items):
            lacks += tallied(map(item_name, self.items))
        if without(self.ammo, sheet.ammo):
            lacks += tallied(f"{kind} ammo" for kind in self.ammo)
        if self.mutations and not set(self.mutations) & set(sheet.mutations):
            any_will_do = len(self.mutations) == len(MUTATIONS.faces)
            lacks += ["a mutation" if any_will_do else f"mutation {listed(self.mutations, 'or')}"]
        return lacks


@dataclass(frozen=True)
class Effects(SheetEffects):
    """The changes that an outcome makes to a sheet, the marks that it sets, and its score."""

    marks: tuple[str, ...] = ()
    score: int = 0


def preview(effects: Effects, sheet: Sheet, item_name: Callable[[str], str]) -> list[Change]:
    """Previews effects. Hit points are given in full, as a challenge may wound first."""
    after = effects.on(sheet)
    hp = min(effects.hp, after.hp - sheet.hp) if effects.max_hp < 0 else effects.hp
    found = [Change(hp > 0, counted(abs(hp), *NUMBER_WORDS["hp"]))] * bool(hp)
    found += changes(sheet, replace(after, hp=sheet.hp), item_name)
    owned = [w.title for w in effects.weapon if w in sheet.weapon and not w.consumable]
    found += [Change(False, f"{title}: you have one", signed=False) for title in owned]
    if effects.overfills(sheet):
        found.append(Change(False, "too much to carry", signed=False))
    return found + score_change(effects.score)


def score_change(points: int) -> list[Change]:
    return [Change(points > 0, counted(abs(points), "point"))] if points else []
