"""The casual player of a fight, who takes the biggest weapon and makes the obvious move."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from webgame.odds.combat.battle import Battle
from webgame.odds.combat.offers import Values
from webgame.odds.players import CasualPlayer
from webgame.rules.combat.fight import FightOptions
from webgame.rules.gear.notation import Weapon, damage_of


class CasualBattle(Battle):
    """A fight whose every move is fixed, so that a payoff is only counted and never played for."""

    def __init__(self, options: FightOptions) -> None:
        super().__init__(replace(options, strikes="all"))
        standing = self.remnants.standing
        self._has_red = np.array([any(t.colour == "R" for t in targets) for targets in standing])

    def considered(self, weapons: list[Weapon]) -> list[Weapon]:
        """The weapon to take if a red target stands, and then any other to take if none does."""
        liked = sorted(
            weapons, key=lambda w: (w.consumable, len(w.pool), w.red, w.area), reverse=True
        )
        return list(dict.fromkeys([next((w for w in liked if w.red), liked[0]), liked[0]]))

    def chosen(self, choices: list[Values], tally_bits: int) -> Values:
        return np.where(self._has_red, choices[0], choices[-1])

    def opening(self, payoff: Callable[[int], int], tally_bits: int = 0) -> Values:
        """Makes every bit a tally, so that no move looks better than the earliest."""
        most = max(map(payoff, range(damage_of(self.remnants.whole) + 1)))
        return super().opening(payoff, (most * self.scale).bit_length() + 1)


def _figures(options: FightOptions) -> dict[str, Fraction]:
    """One solve gives all three, as the digits of one payoff."""
    battle = CasualBattle(options)
    base = battle.scale + 1
    ways = battle.opening(
        lambda damage: (damage * base + (not damage)) * base + (damage < options.hp)
    )
    rest, survived = divmod(ways[-1], base)
    damage, unharmed = divmod(rest, base)
    figures = {"success": survived, "unharmed": unharmed, "mean_damage": damage}
    return {name: Fraction(value, battle.scale) for name, value in figures.items()}


def _chance(options: FightOptions) -> Fraction:
    return _figures(options)["success"]


CASUAL_PLAYER = CasualPlayer(
    strategy=(
        "A casual player uses 1x weapons first, and takes the weapon with most dice; on a tie, "
        "with most red dice, and then with area. While a red target stands, any weapon with a red "
        "die comes before those with none. They strike all they can, red targets before black, "
        "and drop black dice before red."
    ),
    figures=_figures,
    chance=_chance,
)
