"""Finds an opponent that gives a wanted chance to win unharmed.

One solve gives the chance against every part of an opponent, so a few large opponents cover
hundreds. And the chance depends only on an opponent's *shape*: how many black and red targets
share each number, whichever numbers those are.
"""

from dataclasses import replace
from fractions import Fraction

from webgame.odds.combat.battle import MAX_WORK, Battle, work
from webgame.odds.combat.casual import CasualBattle
from webgame.odds.combat.figures import unharmed
from webgame.odds.players import CASUAL
from webgame.odds.tunable import TunableOption
from webgame.rules.combat.fight import FightOptions
from webgame.rules.dice import FACES
from webgame.rules.gear.notation import Opponent, Target, read_opponent

Shape = tuple[tuple[int, int], ...]

# A large inventory meets only the first targets of each, so those are varied by themselves.
_SAMPLES = (
    "B1 R2 B3 R4 B5 R6 R1 B2 B3 R4",
    "B1 B2 B3 B4 B5 B6 B1 B2 B3 R4",
    "R1 R2 R3 R4 R5 R6 R1 R2 R3 B4",
    "B1 B1 B1 B2 B2 R3 B1 B2 B3 B4",
    "R1 R1 R1 R2 R2 B3 R1 R2 R3 R4",
    "B1 B1 R1 R1 B2 R2 B2 R2 B3 R4",
    "B1 B1 B1 B1 B1 B1 R1 R1 R1 R1",
)


def _piles(targets: tuple[Target, ...]) -> dict[int, tuple[int, int]]:
    """The black and red targets of each number, the largest pile first."""
    piles = {n: (targets.count(Target(n, "B")), targets.count(Target(n, "R"))) for n in FACES}
    return dict(sorted(piles.items(), key=lambda item: (-sum(item[1]), item[1][1])))


def _cut_to_size(options: FightOptions, words: list[str]) -> FightOptions:
    fight = replace(options, opponent=read_opponent(" ".join(words)))
    return fight if work(fight) <= MAX_WORK // 2 else _cut_to_size(options, words[:-1])


def _settings(options: FightOptions, goal: Fraction, player: str) -> list[tuple[str, Fraction]]:
    """One opponent for each chance: the smallest, on the numbers that the present one uses."""
    chances: dict[Shape, Fraction] = {}
    for sample in (options.opponent.notation, *_SAMPLES):
        battle = (CasualBattle if player == CASUAL else Battle)(
            _cut_to_size(options, sample.split())
        )
        values = battle.opening(unharmed)
        for targets, value in zip(battle.remnants.standing[1:], values[1:], strict=True):
            chances[tuple(_piles(targets).values())] = Fraction(value, battle.scale)

    numbers = list(_piles(options.opponent.targets))
    opponents: dict[Fraction, str] = {}
    for shape in sorted(chances, key=lambda shape: sum(map(sum, shape))):
        renumbered = sorted(
            Target(number, colour)
            for number, (blacks, reds) in zip(numbers, shape, strict=True)
            for colour in "B" * blacks + "R" * reds
        )
        opponent = Opponent(options.opponent.name, tuple(renumbered))
        opponents.setdefault(chances[shape], str(opponent))
    return [(opponent, chance) for chance, opponent in opponents.items()]


TUNABLE = TunableOption("opponent", "unharmed", _settings)
