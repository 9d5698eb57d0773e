"""What a story requires of a character, and how it changes one."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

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


@dataclass(frozen=True)
class Needs:
    """The conditions for a choice or an aside."""

    character: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    hp: int = 0
    skill: int = 0
    science: int = 0
    items: tuple[str, ...] = ()
    ammo: tuple[str, ...] = ()
    mutations: tuple[int, ...] = ()

    def applies(self, character: str, marks: Iterable[str]) -> bool:
        """Whether the character and the marks match. If not, the choice or aside is hidden."""
        made = set(marks)
        for_character = not self.character or character in self.character
        return for_character and made.issuperset(self.marks) and made.isdisjoint(self.unless)

    def lacking(self, sheet: Sheet, item_name: Callable[[str], str]) -> list[str]:
        """What the sheet lacks, in words."""
        lacks = [
            counted(getattr(self, name), *_NUMBERS[name])
            for name in ("hp", "skill", "science")
            if getattr(sheet, name) < getattr(self, name)
        ]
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
    """The changes that an outcome makes to a sheet, and the marks that it sets."""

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
    rest = changes(sheet, replace(effects.on(sheet), hp=sheet.hp), item_name)
    hp = Change(effects.hp > 0, counted(abs(effects.hp), *_NUMBERS["hp"]))
    return [hp, *rest] if effects.hp else rest


def weapon_rank(weapon: Weapon) -> int:
    """A rough score for a weapon. A red die strikes both colours, so it counts for more."""
    return 3 * weapon.red + 2 * weapon.black + 3 * weapon.area


def _clamped(name: str, value: int) -> int:
    return min(max(value, Sheet.range_of(name).start), Sheet.most(name))


def _without(things: Iterable[T], removed: Iterable[T]) -> tuple[T, ...]:
    return tuple((Counter(things) - Counter(removed)).elements())
