"""The casual player of Columns, who aims for the target as if every die to come were average."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, permutations

from webgame.odds.players import CasualPlayer
from webgame.rules.dice import FACES
from webgame.rules.lockpick.lock import LockOptions


def casual_chances(options: LockOptions, margins: Sequence[int]) -> list[Fraction]:
    misses = _misses(options.weights, options.target)
    rolls = misses.total()
    return [Fraction(sum(n for miss, n in misses.items() if miss <= m), rolls) for m in margins]


@lru_cache(maxsize=8)
def _misses(weights: tuple[int, ...], target: int) -> Counter[int]:
    """Counts the games that end at each distance from the target.

    A position is its free cells and the expected miss, doubled to keep it whole.
    """
    positions = {tuple(range(len(weights))): Counter({7 * sum(weights) - 2 * target: 1})}
    for _ in range(len(weights) // 2):
        before, positions = positions, {}
        for free, errors in before.items():
            for low, high in combinations_with_replacement(FACES, 2):
                shifts = [
                    (weights[a] * (2 * low - 7) + weights[b] * (2 * high - 7), a, b)
                    for a, b in permutations(free, 2)
                ]
                for error, games in errors.items():
                    _, a, b, shift = min((abs(error + s), a, b, s) for s, a, b in shifts)
                    rest = tuple(cell for cell in free if cell not in (a, b))
                    if rest not in positions:
                        positions[rest] = Counter()
                    positions[rest][error + shift] += games * (1 + (low != high))
    misses: Counter[int] = Counter()
    for error, games in positions[()].items():
        misses[abs(error) // 2] += games
    return misses


def _chance(options: LockOptions) -> Fraction:
    return casual_chances(options, [options.margin])[0]


def _figures(options: LockOptions) -> dict[str, Fraction]:
    return {"success": _chance(options)}


CASUAL_PLAYER = CasualPlayer(
    strategy=(
        "A casual player counts each empty cell as 3½, and puts the two dice where the result "
        "then comes nearest the target. On a tie the lower die, and then the higher, takes the "
        "first cell in reading order."
    ),
    figures=_figures,
    chance=_chance,
)
