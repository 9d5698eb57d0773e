"""Best play in a fight, for any payoff at its end."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial, reduce
from math import prod

import numpy as np

from webgame.odds.combat.offers import Offers, Pool, Remnants, Values, lesser_pools
from webgame.odds.errors import TooHeavy
from webgame.rules.combat.fight import FISTS, Fight, FightOptions
from webgame.rules.gear.notation import Weapon, damage_of

MAX_WORK = 2_000_000
_WORK_PER_TARGET = 350

Pack = tuple[Weapon, ...]
"""The weapons still carried. They tell what ammo is left, as only consumables have used any."""


@dataclass(frozen=True)
class Plan:
    """The value of each remnant of the opponent, wherever the player picks a weapon or rolls."""

    choosing: dict[Pack, Values]
    throwing: dict[tuple[Pack, Weapon], Values]
    """The values with a consumable in hand, by the pack that it will leave and the consumable."""
    wielding: dict[tuple[bool, Pool], Values]
    """The values with any other weapon, by whether it has area and the dice that it has left."""


class Battle:
    """Solves a fight. Values are expectations times `scale`, which makes them integers."""

    def __init__(self, options: FightOptions) -> None:
        self.options = options
        self.remnants = Remnants(options.opponent.targets)
        self._packs = _packs(options, self.considered)
        weapons = {weapon for offered in self._packs.values() for weapon in offered}
        self._wielded = _wielded(weapons)
        thrown = {(w.area, (w.red, w.black)) for w in weapons if w.consumable}
        rolled = thrown | self._wielded
        self._offers = {
            area: Offers(
                self.remnants,
                [pool for has_area, pool in rolled if has_area == area],
                area=area,
                choose=options.strikes == "choose",
            )
            for area in {area for area, _ in rolled}
        }
        most = max(sum(pool) for _, pool in self._wielded)
        consumable_dice = sum(len(w.pool) for w in options.weapon if w.consumable)
        self.scale: int = 6 ** (
            consumable_dice + most * len(options.opponent.targets) + most * (most - 1) // 2
        )

    def considered(self, weapons: list[Weapon]) -> list[Weapon]:
        """Those that the player might take, of the weapons on offer."""
        return weapons

    def chosen(self, choices: list[Values], tally_bits: int) -> Values:
        """The value of picking a weapon, from that of each one considered."""
        return reduce(partial(_better, tally_bits), choices)

    def plan(self, payoff: Callable[[int], int], tally_bits: int = 0) -> Plan:
        """Plays for the highest mean payoff, which is a function of the damage taken.

        A value's lowest `tally_bits` only count how the play ends, and sway no choice. Moves that
        are equal without them are settled as the coach does, for the earliest.
        """
        better = partial(_better, tally_bits)
        plan = Plan({}, {}, {})
        ends = [payoff(damage_of(standing)) * self.scale for standing in self.remnants.standing]
        for area in self._offers:
            plan.wielding[area, (0, 0)] = np.array(ends, dtype=object)
        for area, (red, black) in sorted(self._wielded):
            dropped = [pool for pool in ((red, black - 1), (red - 1, black)) if min(pool) >= 0]
            after_miss = reduce(better, [plan.wielding[area, pool] for pool in dropped])
            plan.wielding[area, (red, black)] = self._offers[area].expected(
                (red, black), after_miss, again=True, tally_bits=tally_bits
            )
        for pack in sorted(self._packs, key=len):
            choices = [self._values_with(plan, pack, w, tally_bits) for w in self._packs[pack]]
            plan.choosing[pack] = self.chosen(choices, tally_bits)
        return plan

    def opening(self, payoff: Callable[[int], int], tally_bits: int = 0) -> Values:
        """The value of a fight against each remnant. The whole opponent comes last."""
        return self.plan(payoff, tally_bits).choosing[self.options.weapon]

    def best(self, payoff: Callable[[int], int]) -> Fraction:
        return Fraction(self.opening(payoff)[-1], self.scale)

    def _values_with(self, plan: Plan, pack: Pack, weapon: Weapon, tally_bits: int) -> Values:
        pool = weapon.red, weapon.black
        if not weapon.consumable:
            return plan.wielding[weapon.area, pool]
        rest = without(pack, weapon)
        values = self._offers[weapon.area].expected(
            pool, plan.choosing[rest], again=False, tally_bits=tally_bits
        )
        plan.throwing[rest, weapon] = values
        return values


def _better(tally_bits: int, earlier: Values, later: Values) -> Values:
    if not tally_bits:
        return np.maximum(earlier, later)
    return np.where(later >> tally_bits > earlier >> tally_bits, later, earlier)


@lru_cache(maxsize=1024)  # Every move of a fight asks whether it has a solver.
def work(options: FightOptions) -> int:
    """A measure of how long a fight takes to solve. docs/odds.md states the formula."""
    counts = [options.opponent.targets.count(t) for t in set(options.opponent.targets)]
    offers = prod((count + 1) * (count + 2) // 2 for count in counts)
    consumables = sum(weapon.consumable for weapon in options.weapon)
    rolls: int = len(_wielded({*options.weapon, FISTS})) + consumables * 2**consumables // 2
    return rolls * (offers + _WORK_PER_TARGET * sum(counts))


def check_size(options: FightOptions) -> None:
    if work(options) > MAX_WORK:
        raise TooHeavy(
            "This fight is too large to solve exactly, though it can still be played. Any one "
            "weapon can be solved, and so can any inventory against up to six targets: take out "
            "some weapons, 1x ones first, or some targets."
        )


def without(pack: Pack, weapon: Weapon) -> Pack:
    place = pack.index(weapon)
    return pack[:place] + pack[place + 1 :]


def _wielded(weapons: set[Weapon]) -> set[tuple[bool, Pool]]:
    return {
        (weapon.area, pool)
        for weapon in weapons
        if not weapon.consumable
        for pool in lesser_pools([(weapon.red, weapon.black)])
    }


def _packs(
    options: FightOptions, considered: Callable[[list[Weapon]], list[Weapon]]
) -> dict[Pack, list[Weapon]]:
    """Each pack that using consumables can leave, with the weapons that can then be chosen."""
    packs: dict[Pack, list[Weapon]] = {}
    unseen = [Fight.start(options)]
    while unseen:
        fight = unseen.pop()
        if fight.inventory not in packs:
            packs[fight.inventory] = considered(list(dict.fromkeys(fight.selectable.values())))
            unseen += _after_consumables(fight, packs[fight.inventory])
    return packs


def _after_consumables(fight: Fight, weapons: list[Weapon]) -> Iterator[Fight]:
    for move, weapon in fight.selectable.items():
        if weapon.consumable and weapon in weapons:
            pack, ammo = without(fight.inventory, weapon), fight.after_move(move).ammo
            yield Fight(fight.options, fight.targets, pack, ammo)
