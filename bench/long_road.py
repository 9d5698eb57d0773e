"""Measures The Long Road: its length, its builds, its rewards and its late fights.

Run it as `python -m bench.long_road [RUNS]`. docs/adventures.md explains each figure.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from math import sqrt
from random import Random
from statistics import fmean, quantiles
from typing import NamedTuple

from webgame.adventures.balance import PlayedRun, margin, play_run
from webgame.adventures.bots import GoodPlayer, odds_of
from webgame.adventures.engine import Engine
from webgame.adventures.format.reader import open_adventure
from webgame.adventures.library import SHIPPED
from webgame.adventures.run import Run
from webgame.adventures.story import Choice
from webgame.rules.twentythree.difficulty import seconds
from webgame.rules.twentythree.options import PuzzleOptions, solvable_rolls

STORY = open_adventure(SHIPPED / "long-road.toml")
LATE = {*STORY.decks["stretch3"].scenes, "doorstep", "last-stand"}
BUILDS = {"combat": "weapons", "lockpick": "locks", "mutantor": "mutations", "23": "science"}

# Guesses at a person's pace, which were not timed.
WORDS_A_MINUTE = 250
SECONDS_A_STEP = 2
"""For each roll and each move in a game."""
SECONDS_A_CHOICE = 4
PUZZLE_SLOWNESS = 2
"""How many times as long as a practised player a person takes over a puzzle."""


class Pick(NamedTuple):
    offered: tuple[str, ...]
    taken: str


class MeasuredPlayer(GoodPlayer):
    """The good bot, keeping notes on its run."""

    def __init__(self, character: str, number: int) -> None:
        seed = f"1 {number} {character}"  # As `webgame check` has it.
        super().__init__(Engine(STORY, b""), Random(seed))
        self.picks: list[Pick] = []
        self.late_fights: list[float] = []
        """The chance to survive on the card of each late fight that it was offered."""
        self.fought: list[float] = []
        self.seconds = 0.0
        self.played: PlayedRun = play_run(self, character, seed)
        self.seconds += self.played.words * 60 / WORDS_A_MINUTE + self.steps * SECONDS_A_STEP

    def choose(self, run: Run) -> Choice:
        choices = self._open_choices(run)
        if STORY.scenes[run.place].offer:
            rewards = [choice for choice in choices if not choice.always]
            choice = self.pick(run, rewards)
            self.picks.append(Pick(tuple(reward.text for reward in rewards), choice.text))
        else:
            choice = super().choose(run)
        for fight in choices if run.place in LATE else ():
            if fight.challenge.game.uses_hit_points:
                options = STORY.options_for(fight.challenge, run.sheet)
                self.late_fights.append(odds_of(fight.challenge.game, options).chance)
                self.fought += self.late_fights[-1:] * (fight is choice)
        self.seconds += SECONDS_A_CHOICE
        if choice.challenge and choice.challenge.game.id == "23":
            options = STORY.options_for(choice.challenge, run.sheet)
            self.seconds += PUZZLE_SLOWNESS * puzzle_seconds(options)
        return choice

    def pick(self, run: Run, rewards: list[Choice]) -> Choice:
        return super().choose(run)


class Specialist(MeasuredPlayer):
    """Takes a reward for its own game whenever one is offered."""

    def __init__(self, character: str, number: int, game: str) -> None:
        self.game = game
        super().__init__(character, number)

    def pick(self, run: Run, rewards: list[Choice]) -> Choice:
        own = [reward for reward in rewards if game_helped(reward) == self.game]
        return max(own or rewards, key=lambda reward: self._expected(run, reward))


class BlindPicker(MeasuredPlayer):
    """Takes a reward by lot, so that its runs are a randomised trial of the rewards."""

    def pick(self, run: Run, rewards: list[Choice]) -> Choice:
        return self.rng.choice(rewards)


class Gambler(MeasuredPlayer):
    """Plays for points as well as for its life."""

    greed = 0.15


def game_helped(reward: Choice) -> str:
    effects = reward.win.effects
    if boosts := STORY.boosts(effects.items):
        return boosts[0].game.id
    gains = effects.weapon, effects.skill, effects.mutations, effects.science
    return next(game for game, gain in zip(BUILDS, gains, strict=True) if gain)


@cache
def puzzle_seconds(options: PuzzleOptions) -> float:
    """The mean time over the rolls that have an answer, which stands for the others too."""
    rolls = [tuple(sorted(roll)) for roll in solvable_rolls(options.dice, options.goal)]
    times = {roll: seconds(roll, options.goal) for roll in set(rolls)}
    return fmean(times[roll] for roll in rolls)


def play_many(kind: type[MeasuredPlayer], runs: int, *more: str) -> list[MeasuredPlayer]:
    """Plays `runs` with each character."""
    return [kind(name, number, *more) for number in range(runs) for name in STORY.characters]


def win_rate(bots: Iterable[MeasuredPlayer]) -> float:
    return fmean(bot.played.victory for bot in bots)


def advantages(bots: Sequence[MeasuredPlayer]) -> dict[str, tuple[float, float]]:
    """Each reward's win rate when taken less that when passed over, with its 95% margin."""
    wins = defaultdict(lambda: ([], []))
    for bot in bots:
        for pick in bot.picks:
            for reward in pick.offered:
                wins[reward][reward != pick.taken].append(bot.played.victory)
    return {
        reward: (
            fmean(taken) - fmean(passed),
            1.96
            * sqrt(sum(fmean(side) * (1 - fmean(side)) / len(side) for side in (taken, passed))),
        )
        for reward, (taken, passed) in wins.items()
        if taken and passed
    }


def _print_wins(label: str, bots: Sequence[MeasuredPlayer]) -> None:
    each = [win_rate(b for b in bots if b.played.character == name) for name in STORY.characters]
    error = margin(sum(bot.played.victory for bot in bots), len(bots))
    scores = [bot.played.score for bot in bots if bot.played.victory] or [0]
    print(
        f"{label:12}{win_rate(bots):6.1%} ±{100 * error:.1f}",
        *(f"{rate:8.1%}" for rate in each),
        f"{fmean(scores):8.0f} {max(scores):5}",
        flush=True,
    )


def _print_spread(label: str, values: Sequence[float], form: str) -> None:
    cuts = quantiles(values, n=20)
    print(f"{label} ({len(values)}):", *(format(cuts[i], form) for i in (1, 4, 9, 14, 17)))


def main(runs: int) -> None:
    print(
        f"Wins in {runs} runs of each of {', '.join(STORY.characters)}; mean and top winning score"
    )
    _print_wins("good", good := play_many(MeasuredPlayer, runs))
    for game, build in BUILDS.items():
        _print_wins(build, play_many(Specialist, runs, game))
    _print_wins("for points", play_many(Gambler, runs))
    _print_wins("by lot", blind := play_many(BlindPicker, 4 * runs))

    print("\nGood play, at the 10th, 25th, 50th, 75th and 90th percentiles")
    _print_spread("Minutes, won runs", [b.seconds / 60 for b in good if b.played.victory], ".1f")
    _print_spread("Minutes, all runs", [b.seconds / 60 for b in good], ".1f")
    _print_spread("Late fights offered", [c for b in good for c in b.late_fights], ".0%")
    _print_spread("Late fights fought", [c for b in good for c in b.fought], ".0%")

    print("\nPoints of win rate that a reward adds, when picked by lot: in all, and by character")
    own = [advantages([b for b in blind if b.played.character == c]) for c in STORY.characters]
    found = advantages(blind)
    for scene in (scene for scene in STORY.scenes.values() if scene.offer):
        print(scene.title)
        for text in sorted({c.text for c in scene.choices} & set(found), key=found.get)[::-1]:
            each = (f"{100 * one[text][0]:+4.0f}" if text in one else "   -" for one in own)
            print(f"  {100 * found[text][0]:+5.1f} ±{100 * found[text][1]:.1f}", *each, "", text)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 250)
