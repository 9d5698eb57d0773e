"""The sheet that a new member has, and ready-made characters to start from."""

from webgame.play.sheet import Sheet
from webgame.rules.game import Setup

FIRST_SHEET = Sheet.read({"weapon": "Sword: RB"})

READY_MADE = (
    Setup.of(
        Sheet,
        "Bruiser",
        "Takes the blows, and hits hard up close",
        hp=16,
        weapon=["Sledgehammer: BBBB", "Spear: RBB"],
        items=["Bandage: +3 hp"],
    ),
    Setup.of(
        Sheet,
        "Gunner",
        "Deadly while the ammo lasts",
        hp=11,
        weapon=["Rifle: RRR .308", "Knife: BB", "Grenade: RRR 1x A"],
        ammo=[".308 x3"],
    ),
    Setup.of(
        Sheet,
        "Burglar",
        "Opens locks that others cannot",
        hp=9,
        skill=3,
        weapon=["Pistol: RR .45", "Knife: BB"],
        ammo=[".45 x2"],
        items=["Rope"],
    ),
    Setup.of(
        Sheet,
        "Scientist",
        "Gets two hints in every problem",
        hp=9,
        science=2,
        weapon=["Flamer: RBB A fuel", "Knife: BB"],
        items=["Medkit: +6 hp"],
    ),
    Setup.of(
        Sheet,
        "Mutant",
        "Can turn any 3 in MUTANTOR!",
        hp=12,
        mutations="3",
        weapon=["Sword: RB", "Throwing axe: RRB 1x"],
    ),
)
