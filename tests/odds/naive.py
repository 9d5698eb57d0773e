"""Slow, obvious solvers, which the quick ones are checked against."""

from fractions import Fraction
from functools import cache
from itertools import permutations, product
from operator import attrgetter

from webgame.rules.mutantor.trial import Trial


def position(state):
    """A trial remembers its throws, which do not matter to what comes next."""
    if isinstance(state, Trial):
        dice = sorted((face, place in state.lifted) for place, face in enumerate(state.landed))
        held = tuple(0 if lifted else face for face, lifted in dice)
        pushes = state.pushes_spent, bool(state.landed and state.pushed)
        return len(state.scored), state.score, state.mutations, tuple(sorted(held)), pushes
    return state


def expectimax(payoff, moves=attrgetter("moves")):
    """Values any state by trying every roll and every move through the rules themselves.

    `payoff` takes a result and gives a tuple, which is maximised in order.
    """
    known = {}

    def value(state):
        if state.result:
            return tuple(map(Fraction, payoff(state.result)))
        key = position(state)
        if key not in known:
            if state.moves:
                known[key] = max(value(state.after_move(move)) for move in moves(state))
            else:
                rolls = product(range(1, 7), repeat=state.dice_wanted)
                values = [value(state.after_roll(roll)) for roll in rolls]
                known[key] = tuple(sum(v) / len(values) for v in zip(*values, strict=True))
        return known[key]

    return value


def following(strategy, payoff):
    """Values any state for a player who always makes the move that `strategy` gives."""
    return expectimax(payoff, lambda state: [strategy(state)])


def winning(result):
    return (result.outcome == "won",)


@cache
def values_of(numbers, use_all=True, fractions=True):
    """All that sorted numbers can make, by joining any two and going on with the rest."""
    found = set(numbers) if len(numbers) == 1 or not use_all else set()
    for (i, a), (j, b) in permutations(enumerate(numbers), 2):
        rest = [number for place, number in enumerate(numbers) if place not in (i, j)]
        for made in {a + b, a - b, a * b, *([Fraction(a) / b] if b else [])}:
            if fractions or made.denominator == 1:
                found |= values_of(tuple(sorted([*rest, made])), use_all, fractions)
    return found
