"""The figures of a fight, each under the play that is best for it."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from webgame.odds.combat.battle import Battle
from webgame.odds.combat.solver import SURVIVAL, advised_payoff, can_kill
from webgame.odds.solver import Measure
from webgame.rules.combat.fight import FightOptions
from webgame.rules.game import Degree
from webgame.rules.gear.notation import damage_of

MEASURES = {
    "success": SURVIVAL,
    "unharmed": Measure("Chance to win unharmed"),
    "mean_damage": Measure("Least mean damage", is_chance=False, sign=-1),
}


def figure(battle: Battle, name: str) -> Fraction:
    options = battle.options
    if name == "mean_damage":
        return -battle.best(lambda damage: -damage)
    if name == "unharmed":
        return battle.best(unharmed)
    return battle.best(lambda damage: damage < options.hp) if can_kill(options) else Fraction(1)


def unharmed(damage: int) -> bool:
    return damage == 0


def figures(options: FightOptions) -> dict[str, Fraction]:
    battle = Battle(options)
    return {name: figure(battle, name) for name in MEASURES}


def survival(options: FightOptions) -> Fraction:
    return figure(Battle(options), "success")


@lru_cache(maxsize=8)  # Two charts on one page ask for it.
def damage_chances(options: FightOptions) -> tuple[Fraction, ...]:
    """The chance of each damage from 0 up, under the coach's play."""
    battle = Battle(options)
    return damage_playing_for(advised_payoff(battle), battle)


def damage_playing_for(payoff: Callable[[int], int], battle: Battle) -> tuple[Fraction, ...]:
    """The chance of each damage, if each move is the earliest of those best for a payoff.

    Below the payoff goes a digit for each damage, so that one solve counts them all.
    """
    worst, bits = damage_of(battle.remnants.whole), battle.scale.bit_length()
    tally = bits * (worst + 1)
    value = battle.opening(lambda damage: payoff(damage) << tally | 1 << bits * damage, tally)[-1]
    digits = [value >> bits * damage & (1 << bits) - 1 for damage in range(worst + 1)]
    return tuple(Fraction(digit, battle.scale) for digit in digits)


def degree_chances(options: FightOptions) -> dict[Degree, Fraction]:
    """The chance of each degree under the coach's play."""
    chances = damage_chances(options)
    return {
        Degree.CLEAN: chances[0],
        Degree.COSTLY: sum(chances[1 : options.hp], Fraction(0)),
        Degree.FAR: sum(chances[options.hp :], Fraction(0)),
    }
