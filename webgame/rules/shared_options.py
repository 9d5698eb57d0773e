"""The options that a game shares with the character sheet or with an adventure's catalogues."""

from collections.abc import Iterable
from operator import attrgetter

from webgame.rules.gear.ammo import MAX_AMMO
from webgame.rules.gear.catalogue import ARMOURY, BESTIARY
from webgame.rules.gear.notation import Weapon, read_ammo, read_opponent, read_weapon
from webgame.rules.options import Faces, Many, Notation, Number

OPPONENT = Notation(
    label="Opponent",
    help="One to ten targets, red or black, such as Gang: B1 B2 R3.",
    default="B1 B2 R3",
    parse=read_opponent,
    describe=attrgetter("in_words"),
    catalogue=BESTIARY,
)
WEAPONS = Many(
    label="Weapons",
    help="Up to six. R is a red die, B a black one; tags are 1x, A and an ammo word.",
    default=["RR"],
    parse=lambda line: [read_weapon(line)],
    describe=attrgetter("in_words"),
    most=6,
    catalogue=ARMOURY,
)
AMMO = Many(
    label="Ammo",
    help="A kind and a count, such as .45 x3, or none. Up to 20 in all. "
    "If left out: one for each weapon that needs it.",
    default=None,
    parse=read_ammo,
    most=MAX_AMMO,
)


def usual_ammo(weapons: Iterable[Weapon]) -> tuple[str, ...]:
    return tuple(weapon.ammo for weapon in weapons if weapon.ammo)


TOLERANCE_PER_SKILL = 10
SKILL = Number(
    label="Lock skill",
    help=f"Each level adds {TOLERANCE_PER_SKILL} to the tolerance.",
    default=0,
    low=0,
    high=10,
)


Mutations = tuple[int, ...]

MUTATIONS = Faces(
    label="Mutations",
    help="A die that lands on a mutated number can be turned to any face.",
    default="none",
    faces=range(2, 7),
)
