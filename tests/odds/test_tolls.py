from functools import cache

import pytest

from webgame.odds import figures
from webgame.odds.analysis import Tolls
from webgame.odds.mutantor.solver import ROLLS
from webgame.odds.mutantor.tolls import chance_alive
from webgame.rules.mutantor import MutantorOptions, Trial


def naive(options, tolls):
    """Plays every game through the rules, and charges the tolls at its end."""

    @cache
    def worth(trial):
        if result := trial.result:
            cost = sum(each * result.detail[key] for key, each in tolls.costs)
            return result.outcome == "won" and cost < tolls.hp
        if trial.moves:
            return max(worth(trial.after_move(move)) for move in distinct(trial))
        return sum(count * worth(trial.after_roll(roll)) for roll, count in ROLLS.items()) / 216

    return worth(Trial(options))


def distinct(trial):
    """The order of the kept dice changes nothing."""
    return {"".join(sorted(move)): move for move in trial.moves}.values()


@pytest.mark.parametrize(
    "tolls",
    [
        Tolls(2, (("horrors", 2), ("abominations", 4))),
        Tolls(3, (("horrors", 2), ("mutantors", 1))),
        Tolls(1, (("horrors", 99),)),
    ],
)
@pytest.mark.parametrize(
    "given", [{"target": 9}, {"mutations": "3", "lasts": "triple", "target": 15}]
)
def test_the_chance_to_win_alive_matches_a_naive_search(given, tolls):
    options = MutantorOptions.read({"rolls": 2, **given})
    assert chance_alive(options, tolls) == pytest.approx(naive(options, tolls), abs=1e-12)


def test_tolls_that_cannot_kill_leave_the_chance_to_win():
    given = {"rolls": 5, "target": 45, "mutations": "3,4", "lasts": "triple"}
    alive = chance_alive(MutantorOptions.read(given), Tolls(11, (("horrors", 2),)))
    assert alive == pytest.approx(float(figures("mutantor", **given)["success"]), abs=1e-12)
