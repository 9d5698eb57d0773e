"""One fight's damage in icepool, under a fixed strategy: strike all you can, drop black first."""

from functools import cache

import icepool

TARGETS = ((1, "B"), (2, "B"), (3, "B"), (4, "B"), (6, "R"))
START = (TARGETS, 1, 3)


@cache
def _roll(dice):
    return icepool.d6.pool(dice).expand() if dice else icepool.Die([()])


def _turn(targets, reds, blacks):
    if not targets or not reds + blacks:
        return targets, reds, blacks

    def after(red_faces, black_faces):
        left = tuple(
            (number, colour)
            for number, colour in targets
            if number not in red_faces and not (colour == "B" and number in black_faces)
        )
        if left != targets:
            return left, reds, blacks
        return (left, reds, blacks - 1) if blacks else (left, reds - 1, blacks)

    return icepool.map(after, _roll(reds), _roll(blacks), star=False)


def _damage(targets, reds, blacks):
    return sum(number for number, _ in targets)


def as_chain():
    """icepool's own way to play a process to its end."""
    return icepool.Die([START]).map(_turn, star=True, repeat="inf").map(_damage, star=True)


@cache
def as_recursion(targets=TARGETS, reds=1, blacks=3):
    """Quicker: a recursion cached by hand, which uses the fact that no position comes twice."""
    if not targets or not reds + blacks:
        return icepool.Die([_damage(targets, reds, blacks)])
    return _turn(targets, reds, blacks).map(as_recursion, star=True).simplify()
