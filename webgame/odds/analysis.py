"""The interface through which shared code asks for a game's odds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, Self

from webgame.odds.players import CasualPlayer
from webgame.odds.solver import Measure, Solver
from webgame.odds.study import Study, any_size
from webgame.odds.tables import DifficultyTable
from webgame.odds.tunable import TunableOption
from webgame.rules.game import Game, State


class HitPointCosts(NamedTuple):
    """A character's hit points, and how many of them each event in a game costs."""

    hp: int
    each: tuple[tuple[str, int], ...] = ()
    """The cost of each event, by the key that counts it in `Result.detail`."""

    def cost(self, counts: Mapping[str, int]) -> int:
        return min(self.hp, sum(cost * counts.get(key, 0) for key, cost in self.each))


def _always(options: Any) -> bool:
    return True


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """One game's odds, as functions of its options. Those that search are pickled to a worker."""

    measures: Mapping[str, Measure]
    """What each figure means, by name."""
    figures: Callable[[Any], dict[str, Fraction]]
    chance: Callable[[Any], Fraction]
    """The chance that best play wins a game as it is dealt."""
    solver: type[Solver] | None
    chance_alive: Callable[[Any, HitPointCosts], float] | None = None
    """The chance to win with hit points left, in a game whose events can cost some."""
    winnable: Callable[[Any], bool] = _always
    """Whether there is anything to win, and so anything to coach."""
    check_size: Callable[[Any], None] = any_size
    """Raises `TooHeavy`, with no search, for options that would take too long."""
    studies: tuple[Study, ...] = ()
    """The lab's charts. The command line prints the first."""
    casual: CasualPlayer | None = None
    tunable: TunableOption | None = None
    """Tuning shows both players' figures, so it needs `casual` too."""
    table: DifficultyTable | None = None
    """Its printed table, which also needs `casual`."""

    @classmethod
    def of_solver(cls, game: Game, solver: type[Solver]) -> Self:
        """The analysis of a game that has only a solver."""
        chance = partial(_opening_chance, game.start, solver)
        return cls(
            measures={"success": Measure("Chance to win")},
            figures=partial(_success, chance),
            chance=chance,
            solver=solver,
        )


def _opening_chance(start: Callable[[Any], State], solver: type[Solver], options: Any) -> Fraction:
    return solver(options).value(start(options)).chance


def _success(chance: Callable[[Any], Fraction], options: Any) -> dict[str, Fraction]:
    return {"success": chance(options)}
