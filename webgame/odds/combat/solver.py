"""Advice in a fight: the best chance to survive, and then the least mean damage."""

from collections.abc import Callable
from fractions import Fraction

from webgame.odds.combat.battle import Battle, without
from webgame.odds.packed import PackedIntegers
from webgame.odds.solver import Measure, Solver, Value
from webgame.rules.combat.fight import Fight, FightOptions
from webgame.rules.gear.notation import damage_of

SURVIVAL = Measure("Chance to survive")
DAMAGE = Measure("Mean damage", is_chance=False, sign=-1)


class FightSolver(Solver):
    def __init__(self, options: FightOptions) -> None:
        battle = Battle(options)
        self._worst = damage_of(options.opponent.targets)
        self._scale, self._survival_weight = battle.scale, _survival_weight(battle)
        self._strides = battle.remnants.strides
        self.measure = SURVIVAL if can_kill(options) else DAMAGE
        plan = battle.plan(advised_payoff(battle))
        self._choosing = {key: PackedIntegers(values) for key, values in plan.choosing.items()}
        self._throwing = {key: PackedIntegers(values) for key, values in plan.throwing.items()}
        self._wielding = {key: PackedIntegers(values) for key, values in plan.wielding.items()}

    def value(self, state: Fight) -> Value:
        survival, spared = divmod(self._value(state), self._survival_weight)
        damage = self._worst * self._scale - spared
        return Value(Fraction(survival, self._scale), Fraction(-damage, self._scale))

    def reading(self, state: Fight) -> Fraction:
        value = self.value(state)
        return value.chance if self.measure.is_chance else -value.tiebreak

    def _value(self, fight: Fight) -> int:
        stride, weapon = self._strides.__getitem__, fight.weapon
        here = sum(map(stride, fight.targets))
        if weapon is None:
            return self._choosing[fight.inventory][here]
        if weapon.consumable:
            rest = without(fight.inventory, weapon)
            rolling, after_hit = self._throwing[rest, weapon], self._choosing[rest]
        else:
            pool = fight.pool.count("R"), fight.pool.count("B")
            rolling = after_hit = self._wielding[weapon.area, pool]
        if not fight.rolled:
            return rolling[here]
        if fight.strikes:
            return max(after_hit[here - sum(map(stride, s))] for s in fight.strikes.values())
        return max(self._value(fight.after_move(drop)) for drop in fight.moves)


def can_kill(options: FightOptions) -> bool:
    return damage_of(options.opponent.targets) >= options.hp


def advised_payoff(battle: Battle) -> Callable[[int], int]:
    """A payoff in which the least gain in survival outweighs any damage spared."""
    hp, worst, life = battle.options.hp, damage_of(battle.remnants.whole), _survival_weight(battle)
    return lambda damage: (damage < hp) * life + worst - damage


def _survival_weight(battle: Battle) -> int:
    return (damage_of(battle.remnants.whole) + 1) * battle.scale
