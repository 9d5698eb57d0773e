"""The figures of a fight, each under the play that is best for it."""

from fractions import Fraction

from webgame.odds.combat.battle import Battle
from webgame.odds.combat.solver import SURVIVAL, advised_payoff, can_kill
from webgame.odds.solver import Measure
from webgame.rules.combat.fight import FightOptions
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


def damage_chances(options: FightOptions) -> list[Fraction]:
    """The chance of each damage from 0 up, under the coach's play.

    The payoff has a digit for each damage below the advised payoff, so one solve counts them
    all. They also settle ties, in favour of the least damage.
    """
    battle = Battle(options)
    advised, worst = advised_payoff(battle), damage_of(options.opponent.targets)
    bits = battle.scale.bit_length()
    value = battle.opening(
        lambda damage: advised(damage) << bits * (worst + 1) | 1 << bits * (worst - damage)
    )[-1]
    digits = [value >> bits * (worst - damage) & (1 << bits) - 1 for damage in range(worst + 1)]
    return [Fraction(digit, battle.scale) for digit in digits]
