"""Which targets a roll can strike."""

from functools import partial
from itertools import product

from webgame.rules.dice import Roll
from webgame.rules.gear.notation import Target, damage_of

Strike = tuple[Target, ...]


def legal_strikes(
    reds: Roll, blacks: Roll, targets: tuple[Target, ...], *, area: bool, choose: bool
) -> list[Strike]:
    """The strikes that a roll allows, sorted by most targets, then damage, then red targets."""
    ways = [
        _ways(number, reds.count(number), blacks.count(number), targets, area)
        for number in sorted({*reds, *blacks})
    ]
    strikes = [strike for parts in product(*ways) if (strike := sum(parts, ()))]
    strikes.sort(
        key=lambda s: (len(s), damage_of(s), [t.colour for t in s].count("R")), reverse=True
    )
    return strikes if choose else [s for s in strikes if len(s) == len(strikes[0])]


def _ways(
    number: int, red_dice: int, black_dice: int, targets: tuple[Target, ...], area: bool
) -> list[Strike]:
    """The strikes open to the dice that show one number, the empty strike included."""
    black, red = Target(number, "B"), Target(number, "R")
    blacks, reds = targets.count(black), targets.count(red)
    if area:
        counts = {(0, 0), (blacks if black_dice else 0, 0), (blacks, reds) if red_dice else (0, 0)}
    else:
        counts = {
            (b, r)
            for b, r in product(range(blacks + 1), range(reds + 1))
            if r <= red_dice and b + r <= red_dice + black_dice
        }
    return [(black,) * b + (red,) * r for b, r in sorted(counts)]


def toggled(strikes: list[Strike], current: Strike, target: Target, *, add: bool) -> Strike | None:
    """The legal strike nearest to `current` that has more, or fewer, of one target."""
    sign, now = 1 if add else -1, current.count(target)
    changed = [strike for strike in strikes if sign * (strike.count(target) - now) > 0]
    return min(changed, key=partial(_distance, current), default=None)


def _distance(one: Strike, other: Strike) -> int:
    return sum(abs(one.count(target) - other.count(target)) for target in {*one, *other})
