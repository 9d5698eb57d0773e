"""What the model of difficulty expects of a sprint. With `--levels`, a table of levels from it.

A table that has been released is never made again, as old links depend on it.
"""

import sys
from itertools import combinations_with_replacement, pairwise
from statistics import median, quantiles

from bench.report import line
from webgame.rules.dice import FACES
from webgame.rules.twentythree.difficulty import seconds
from webgame.rules.twentythree.search import Goal
from webgame.sprint.course import LENGTH, course, levels
from webgame.sprint.sprint import TIME

TARGETS = range(10, 61)
WIDTH = 32
"""The puzzles in a level."""
EASING = 2.2
"""How much faster the first levels climb through the ranks than the last, where times lie apart."""
COURSES = 1000


def new_levels():
    """Cuts all puzzles, by rank, into bands that narrow to `WIDTH`. A level is spread over one."""
    ranked = sorted(
        (time, "".join(map(str, hand)) + f"={target}")
        for hand in combinations_with_replacement(FACES, 4)
        for target in TARGETS
        if (time := seconds(hand, Goal(target)))
    )
    spare = len(ranked) - LENGTH * WIDTH
    edges = [WIDTH * n + round(spare * (1 - (1 - n / LENGTH) ** EASING)) for n in range(LENGTH + 1)]
    return [
        sorted(ranked[low + (high - low) * n // WIDTH][1] for n in range(WIDTH))
        for low, high in pairwise(edges)
    ]


def score(times, slowness):
    """The score of a player who takes a multiple of the model's times, and never skips."""
    return sum(sum(times[: n + 1]) * slowness <= TIME / 1000 for n in range(LENGTH))


def report():
    def times_of(deals):
        return [seconds(deal.dice, Goal(deal.target)) for deal in deals]

    for number in (1, 5, 10, 15, 20, 25, 30):
        line(f"Median at level {number}", f"{median(times_of(levels()[number - 1])):.0f} s")
    courses = [times_of(course(f"{seed:08x}")) for seed in range(COURSES)]
    for slowness in (0.5, 1, 2, 3):
        low, *_, high = cuts = quantiles([score(times, slowness) for times in courses], n=20)
        line(f"Score at {slowness} times the model's time", f"{cuts[9]:.0f} ({low:.0f}–{high:.0f})")
    line("The whole course, untimed", f"{median(map(sum, courses)) / 60:.0f} min")


if __name__ == "__main__":
    if sys.argv[1:] == ["--levels"]:
        print("\n".join(" ".join(level) for level in new_levels()))
    else:
        report()
