from functools import cache

import pytest

from webgame.odds import figures
from webgame.odds.analysis import HitPointCosts
from webgame.odds.mutantor.hands import ROLLS
from webgame.odds.mutantor.hit_points import chance_alive
from webgame.rules.mutantor.trial import MutantorOptions, Trial


def naive(options, costs):
    """Plays every game through the rules, and charges the costs at its end."""

    @cache
    def value(trial):
        if result := trial.result:
            cost = sum(each * result.detail[key] for key, each in costs.each)
            return result.outcome == "won" and cost < costs.hp
        if trial.moves:
            return max(value(trial.after_move(move)) for move in distinct(trial))
        return sum(count * value(trial.after_roll(roll)) for roll, count in ROLLS.items()) / 216

    return value(Trial(options))


def distinct(trial):
    """The order of the kept dice changes nothing."""
    return {"".join(sorted(move)): move for move in trial.moves}.values()


@pytest.mark.slow
@pytest.mark.parametrize(
    "costs",
    [
        HitPointCosts(2, (("horrors", 2), ("abominations", 4))),
        HitPointCosts(3, (("horrors", 2), ("mutantors", 1))),
        HitPointCosts(1, (("horrors", 99),)),
    ],
)
@pytest.mark.parametrize(
    "given", [{"target": 9}, {"mutations": "3", "lasts": "triple", "target": 15}]
)
def test_the_chance_to_win_alive_matches_a_naive_search(given, costs):
    options = MutantorOptions.read({"rolls": 2, **given})
    assert chance_alive(options, costs) == pytest.approx(naive(options, costs), abs=1e-12)


def test_costs_that_cannot_kill_leave_the_chance_to_win():
    given = {"rolls": 5, "target": 45, "mutations": "3,4", "lasts": "triple"}
    alive = chance_alive(MutantorOptions.read(given), HitPointCosts(11, (("horrors", 2),)))
    assert alive == pytest.approx(float(figures("mutantor", **given)["success"]), abs=1e-12)
