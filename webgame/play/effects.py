"""Changes to a character sheet: making them, finding them, and saying them in words."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from webgame.play.sheet import Sheet
from webgame.rules.gear.notation import Weapon
from webgame.rules.options import Plain
from webgame.rules.words import counted, tallied

T = TypeVar("T")
NUMBER_WORDS = {
    "hp": ("hit point", "hit points"),
    "max_hp": ("max hit point", "max hit points"),
    "skill": ("lock skill",) * 2,
    "science": ("science",) * 2,
}
DROPS = {"weapon": "drop_weapon", "ammo": "drop_ammo", "items": "drop_items", "mutations": "cure"}
"""Each list on a sheet, with the effect that takes from it."""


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


@dataclass(frozen=True)
class SheetEffects:
    """Gains and losses that can be applied to any sheet."""

    hp: int = 0
    max_hp: int = 0
    skill: int = 0
    science: int = 0
    weapon: tuple[Weapon, ...] = ()
    ammo: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    mutations: tuple[int, ...] = ()
    drop_weapon: tuple[Weapon, ...] = ()
    drop_ammo: tuple[str, ...] = ()
    drop_items: tuple[str, ...] = ()
    cure: tuple[int, ...] = ()

    @staticmethod
    def between(before: Sheet, after: Sheet) -> "SheetEffects":
        """The effects that turn one sheet into another."""
        found = {name: getattr(after, name) - getattr(before, name) for name in NUMBER_WORDS}
        for name, drop in DROPS.items():
            had, has = getattr(before, name), getattr(after, name)
            found[name], found[drop] = without(has, had), without(had, has)
        return SheetEffects(**found)

    @staticmethod
    def read(plain: Mapping[str, Any]) -> "SheetEffects":
        """Reads what `plain` wrote. A sheet's own `plain` reads as gaining all of that sheet."""
        found = {name: plain.get(name, 0) for name in NUMBER_WORDS}
        for name, drop in DROPS.items():
            found |= {key: Sheet.read_one(name, plain[key]) for key in (name, drop) if key in plain}
        return SheetEffects(**found)

    @property
    def plain(self) -> dict[str, Plain]:
        """The effects as JSON holds them."""
        found = {name: step for name in NUMBER_WORDS if (step := getattr(self, name))}
        for name, drop in DROPS.items():
            write = Sheet.declared()[name].write
            found |= {key: write(things) for key in (name, drop) if (things := getattr(self, key))}
        return found

    @property
    def opposite(self) -> "SheetEffects":
        found = {name: -getattr(self, name) for name in NUMBER_WORDS}
        for name, drop in DROPS.items():
            found[name], found[drop] = getattr(self, drop), getattr(self, name)
        return SheetEffects(**found)

    def in_words(self, item_name: Callable[[str], str] = str) -> list[Change]:
        """The numbers, then the losses, then the gains."""

        def things(weapons: Iterable[Weapon], ammo: Any, items: Any, faces: Any) -> list[str]:
            return tallied(
                [
                    *(f"{w.name} ({w.notation})" if w.name else w.notation for w in weapons),
                    *(f"{kind} ammo" for kind in ammo),
                    *map(item_name, items),
                    *(f"mutation {face}" for face in faces),
                ]
            )

        found = [
            Change(step > 0, counted(abs(step), *words))
            for name, words in NUMBER_WORDS.items()
            if (step := getattr(self, name))
        ]
        lost = things(self.drop_weapon, self.drop_ammo, self.drop_items, self.cure)
        gained = things(self.weapon, self.ammo, self.items, self.mutations)
        return found + [Change(False, w) for w in lost] + [Change(True, w) for w in gained]

    def on(self, sheet: Sheet) -> Sheet:
        """The sheet after these effects, held within its limits."""
        weapons, ammo, items = self._pack(sheet)
        while len(weapons) > Sheet.most("weapon"):
            weapons = without(weapons, [min(weapons, key=weapon_rank)])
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
        kept = without(sheet.weapon, self.drop_weapon)
        # A second copy of a weapon is of use only if the first gets used up.
        new = [w for w in self.weapon if w.consumable or w not in kept]
        return (
            (*kept, *new),
            (*without(sheet.ammo, self.drop_ammo), *self.ammo),
            (*without(sheet.items, self.drop_items), *self.items),
        )


def changes(before: Sheet, after: Sheet, item_name: Callable[[str], str]) -> list[Change]:
    """How two sheets differ, in words."""
    return SheetEffects.between(before, after).in_words(item_name)


def weapon_rank(weapon: Weapon) -> int:
    """A rough score for a weapon. A red die strikes both colours, so it counts for more."""
    return 3 * weapon.red + 2 * weapon.black + 3 * weapon.area


def _clamped(name: str, value: int) -> int:
    return min(max(value, Sheet.range_of(name).start), Sheet.most(name))


def without(things: Iterable[T], removed: Iterable[T]) -> tuple[T, ...]:
    return tuple((Counter(things) - Counter(removed)).elements())
