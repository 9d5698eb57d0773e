"""The odds of a fight."""

from fractions import Fraction

from webgame.odds.analysis import Analysis
from webgame.odds.combat.battle import Battle, admit
from webgame.odds.combat.solver import SURVIVAL, FightSolver, can_kill
from webgame.odds.solver import Measure
from webgame.rules.combat.fight import FightOptions


def _survival(battle: Battle) -> Fraction:
    options = battle.options
    return battle.best(lambda damage: damage < options.hp) if can_kill(options) else Fraction(1)


def _figures(options: FightOptions) -> dict[str, Fraction]:
    battle = Battle(options)
    return {
        "success": _survival(battle),
        "unharmed": battle.best(lambda damage: damage == 0),
        "mean_damage": -battle.best(lambda damage: -damage),
    }


def _chance(options: FightOptions) -> Fraction:
    return _survival(Battle(options))


ANALYSIS = Analysis(
    measures={
        "success": SURVIVAL,
        "unharmed": Measure("Chance to win unharmed"),
        "mean_damage": Measure("Least mean damage", is_chance=False, sign=-1),
    },
    figures=_figures,
    chance=_chance,
    solver=FightSolver,
    admit=admit,
)
