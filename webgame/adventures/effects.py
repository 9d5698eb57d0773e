"""What a story requires of a character, and how it changes one."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from webgame.adventures.run import Run
from webgame.play.sheet import Sheet
from webgame.rules.gear.notation import Weapon
from webgame.rules.shared_options import MUTATIONS
from webgame.rules.words import counted, listed, tallied

T = TypeVar("T")
_NUMBERS = {
    "hp": ("hit point", "hit points"),
    "max_hp": ("max hit point", "max hit points"),
    "skill": ("lock skill",) * 2,
    "science": ("science",) * 2,
}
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
            counted(getattr(self, name), *_NUMBERS[name])
            for name in _LEVELS
            if getattr(sheet, name) < getattr(self, name)
        ]
        if self.weapon and not set(self.weapon) & set(sheet.weapon):
            lacks.append(listed([weapon.title for weapon in self.weapon], "or"))
        if _without(self.items, sheet.items):
            lacks += tallied(map(item_name, self.items))
        if _without(self.ammo, sheet.ammo):
            lacks += tallied(f"{kind} ammo" for kind in self.ammo)
        if self.mutations and not set(self.mutations) & set(sheet.mutations):
            any_will_do = len(self.mutations) == len(MUTATIONS.faces)
            lacks += ["a mutation" if any_will_do else f"mutation {listed(self.mutations, 'or')}"]
        return lacks


@dataclass(frozen=True)
class Effects:
    """The changes that an outcome makes to a sheet, the marks that it sets, and its score."""

    hp: int = 0
    max_hp: int = 0
    skill: int = 0
    science: int = 0
    weapon: tuple[Weapon, ...] = ()
    ammo: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    mutations: tuple[int, ...] = ()
    cure: tuple[int, ...] = ()
    drop_items: tuple[str, ...] = ()
    drop_ammo: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    score: int = 0

    def on(self, sheet: Sheet) -> Sheet:
        """The sheet after these effects, held within its limits."""
        weapons, ammo, items = self._pack(sheet)
        while len(weapons) > Sheet.most("weapon"):
            weapons = _without(weapons, [min(weapons, key=weapon_rank)])
        max_hp = _clamped("max_hp", sheet.max_hp + self.max_hp)
        return replace(
            sheet,
            hp=min(max_hp, _clamped("hp", sheet.hp + self.hp)),
            max_hp=max_hp,
            skill=_clamped("skill", sheet.skill + self.skill),
            science=_clamped("science", sheet.science + self.science),
            weapon=weapons,
            ammo=tuple(sorted(ammo[: Sheet.most("ammo")])),
            items=items[: Sheet.most("items")],
            mutations=tuple(sorted({*sheet.mutations, *self.mutations} - {*self.cure})),
        )

    def overfills(self, sheet: Sheet) -> bool:
        packed = zip(("weapon", "ammo", "items"), self._pack(sheet), strict=True)
        return any(len(things) > Sheet.most(name) for name, things in packed)

    def _pack(self, sheet: Sheet) -> tuple[tuple[Weapon, ...], tuple[str, ...], tuple[str, ...]]:
        # A second copy of a weapon is of use only if the first gets used up.
        new = [w for w in self.weapon if w.consumable or w not in sheet.weapon]
        return (
            (*sheet.weapon, *new),
            (*_without(sheet.ammo, self.drop_ammo), *self.ammo),
            (*_without(sheet.items, self.drop_items), *self.items),
        )


class Change(NamedTuple):
    """One gain or loss, in words."""

    gained: bool
    what: str
    signed: bool = True

    def __str__(self) -> str:
        if not self.signed:
            return self.what
        sign = "+" if self.gained else "−"
        return sign + self.what if self.what[0].isdigit() else f"{sign} {self.what}"


def changes(before: Sheet, after: Sheet, item_name: Callable[[str], str]) -> list[Change]:
    """How two sheets differ, in words."""

    def things(sheet: Sheet) -> list[str]:
        return [
            *(f"{w.name} ({w.notation})" if w.name else w.notation for w in sheet.weapon),
            *(f"{kind} ammo" for kind in sheet.ammo),
            *map(item_name, sheet.items),
            *(f"mutation {face}" for face in sheet.mutations),
        ]

    found = [
        Change(step > 0, counted(abs(step), *words))
        for name, words in _NUMBERS.items()
        if (step := getattr(after, name) - getattr(before, name))
    ]
    had, has = things(before), things(after)
    found += [Change(False, what) for what in tallied(_without(had, has))]
    return found + [Change(True, what) for what in tallied(_without(has, had))]


def preview(effects: Effects, sheet: Sheet, item_name: Callable[[str], str]) -> list[Change]:
    """Previews effects. Hit points are given in full, as a challenge may wound first."""
    after = effects.on(sheet)
    hp = min(effects.hp, after.hp - sheet.hp) if effects.max_hp < 0 else effects.hp
    found = [Change(hp > 0, counted(abs(hp), *_NUMBERS["hp"]))] * bool(hp)
    found += changes(sheet, replace(after, hp=sheet.hp), item_name)
    owned = [w.title for w in effects.weapon if w in sheet.weapon and not w.consumable]
    found += [Change(False, f"{title}: you have one", signed=False) for title in owned]
    if effects.overfills(sheet):
        found.append(Change(False, "too much to carry", signed=False))
    return found + score_change(effects.score)


def score_change(points: int) -> list[Change]:
    return [Change(points > 0, counted(abs(points), "point"))] if points else []


def weapon_rank(weapon: Weapon) -> int:
    """A rough score for a weapon. A red die strikes both colours, so it counts for more."""
    return 3 * weapon.red + 2 * weapon.black + 3 * weapon.area


def _clamped(name: str, value: int) -> int:
    return min(max(value, Sheet.range_of(name).start), Sheet.most(name))


def _without(things: Iterable[T], removed: Iterable[T]) -> tuple[T, ...]:
    return tuple((Counter(things) - Counter(removed)).elements())
