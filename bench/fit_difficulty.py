"""Fits the model of how long a roll of 23 takes: `python -m bench.fit_difficulty TIMES.csv`.

The file has a row for each hand of the 24 game, with the columns `numbers` ("1 1 4 6") and
`seconds`. This prints the constants of `webgame/rules/twentythree/difficulty.py`, and how well they
rank hands that they were not fitted to. It exits 1 if that misses its target.
"""

import csv
import sys
from pathlib import Path

import click
import numpy as np

from bench.report import line
from webgame.rules.twentythree import difficulty
from webgame.rules.twentythree.options import read_hand
from webgame.rules.twentythree.search import Goal, routes

GOAL = Goal(24)
TARGET = 0.80
FOLDS, REPEATS = 5, 20
LEAST_HANDS = 40
OUTLIER = 0.2
"""An error in log seconds beyond which a hand's pull on the fit stops growing."""
RIDGE = 0.01
SHIPPED = {"PACE": difficulty.PACE, "POWER": difficulty.POWER, **difficulty.WEIGHTS}


class TimedHands:
    """Hands with people's times, and the traits of every route to the target."""

    def __init__(self, hands, seconds):
        each = [[list(difficulty.traits(r).values()) for r in counted_routes(h)] for h in hands]
        self.hands, self.logs = hands, np.log(seconds)
        self._numbers = np.array([len(hand) for hand in hands])
        self._traits = np.vstack(each)
        self._starts = np.cumsum([0, *map(len, each[:-1])])

    def predict(self, constants):
        """Each hand's log seconds, and its slope along each constant."""
        pace, power, weights = constants[0], constants[1], constants[2:]
        noticed = np.exp(-self._traits @ weights)
        ease = np.add.reduceat(noticed, self._starts)
        usual = np.add.reduceat(self._traits * noticed[:, None], self._starts) / ease[:, None]
        search = ease**-power
        seconds = pace * self._numbers + search
        slopes = [self._numbers, -search * np.log(ease), power * search[:, None] * usual]
        return np.log(seconds), np.column_stack(slopes) / seconds[:, None]

    def fit(self, chosen):
        """The constants that best fit the chosen hands, by damped and reweighted least squares."""
        constants = np.array([1, 0.5, *[0] * len(difficulty.WEIGHTS)])
        ridge = np.diag([0, 0, *[RIDGE] * len(difficulty.WEIGHTS)])
        for _ in range(500):
            logs, slopes = (part[chosen] for part in self.predict(constants))
            errors = self.logs[chosen] - logs
            pulls = slopes.T / np.hypot(1, errors / OUTLIER)
            step = np.linalg.solve(
                pulls @ slopes + ridge + 0.1 * np.eye(len(constants)),
                pulls @ errors - ridge @ constants,
            )
            constants = constants + step / max(1, 4 * abs(step).max())
            if abs(step).max() < 1e-4:
                break
        return constants

    def unseen(self, folds):
        """The log seconds of each fold's hands by a fit to all the others, and their real ones."""
        every = np.arange(len(self.hands))
        guesses = [self.predict(self.fit(np.setdiff1d(every, fold)))[0][fold] for fold in folds]
        return np.concatenate(guesses), self.logs[np.concatenate(folds)]

    def shuffled(self, seed):
        return np.random.default_rng(seed).permutation(len(self.hands))


def counted_routes(hand):
    """The routes that the model counts: with fractions only if whole numbers cannot do it."""
    return list(routes(hand, GOAL._replace(fractions=False))) or list(routes(hand, GOAL))


def spearman(first, second):
    return np.corrcoef(ranks(first), ranks(second))[0, 1]


def ranks(values):
    """Ranks, in which equal values share their mean."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2


def read_times(path):
    hands, seconds = [], []
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = csv.DictReader(file, restval="")
        if not {"numbers", "seconds"} <= set(rows.fieldnames or ()):
            raise click.ClickException("The file needs the columns numbers and seconds.")
        for row in rows:
            try:
                hands.append(read_hand(row["numbers"]))
                seconds.append(float(row["seconds"]))
                if not (0 < seconds[-1] < np.inf and counted_routes(hands[-1])):
                    raise ValueError(f"A hand must make {GOAL.target}, in a time above 0.")
            except ValueError as error:
                raise click.ClickException(f"Line {rows.line_num}: {error}") from None
    if len(hands) < LEAST_HANDS:
        raise click.ClickException(f"A fit needs at least {LEAST_HANDS} hands.")
    return TimedHands(hands, seconds)


@click.command(help=__doc__)
@click.argument("times", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(times):
    timed = read_times(times)
    print(f"Fitted to all {len(timed.hands)} hands")
    for (name, shipped), fitted in zip(SHIPPED.items(), timed.fit(slice(None)), strict=True):
        line(name, f"{fitted:.2f}", f"shipped {shipped:.2f}")

    print("Rank correlation with people's times")
    runs = [timed.unseen(np.array_split(timed.shuffled(seed), FOLDS)) for seed in range(REPEATS)]
    scores = [spearman(*run) for run in runs]
    mean = np.mean(scores)
    measured = f"{mean:.3f} ({min(scores):.3f}-{max(scores):.3f})"
    met = line(f"{FOLDS} folds, {REPEATS} times", measured, f"{TARGET:.2f} or more", mean >= TARGET)
    # This quarter of the 679 hands was set aside before any trait was tried.
    kept_back = np.array_split(timed.shuffled(0), 4)[0]
    line(f"The {len(kept_back)} hands kept back", f"{spearman(*timed.unseen([kept_back])):.3f}")
    shipped = np.log([difficulty.seconds(hand, GOAL) for hand in timed.hands])
    line("The shipped model, on every hand", f"{spearman(shipped, timed.logs):.3f}")

    print("Error in seconds, on hands not fitted to")
    errors = np.expm1(np.concatenate([abs(guess - real) for guess, real in runs]))
    line("Median", f"{np.median(errors):.0%}")
    line("90th percentile", f"{np.percentile(errors, 90):.0%}")
    sys.exit(not met)


if __name__ == "__main__":
    main()
