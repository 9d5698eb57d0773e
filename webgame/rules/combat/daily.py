"""The settings of this game's daily rounds. A released table is never edited."""

from webgame.rules.daily_table import DailyTable

# Neither weapon is simply a better version of the other.
_FIRST = DailyTable(
    task="{o.opponent.name}, and you have {o.hp} hit points",
    always={"strikes": "choose"},
    columns=("opponent", "hp", "weapon", "ammo"),
    rows=(
        ("Cultists: B1 B2 B2 B3 R5", 8, ("Grenade: RRR 1x A", "Pistol: RR .45"), ".45"),
        ("Road raiders: B1 B2 B4 R5 B6", 9, ("Sword: RB", "Throwing axe: RRB 1x"), "none"),
        ("Cultists: B1 B2 B2 B3 R5", 6, ("Shotgun: RR A shells", "Spear: RBB"), "shells"),
        ("Glow wolves: B3 B4 B4 B5", 6, ("Throwing axe: RRB 1x", "Spear: RBB"), "none"),
        ("Toll gang: B1 R2 B3 R4 B5", 4, ("Throwing axe: RRB 1x", "Carbine: RRB 9mm"), "9mm"),
        ("Mutant brute: B4 B5 B6", 5, ("Spear: RBB", "Grenade: RRR 1x A"), "none"),
        ("Mutant brute: B4 B5 B6", 5, ("Rifle: RRR .308", "Grenade: RRR 1x A"), ".308"),
        ("Feral dogs: B2 B2 B3 B3", 4, ("Throwing axe: RRB 1x", "Flamer: RBB A fuel"), "fuel"),
        ("Gang: B1 B2 R3", 2, ("Grenade: RRR 1x A", "Chainsaw: RBBB"), "none"),
        ("Toll gang: B1 R2 B3 R4 B5", 2, ("Throwing axe: RRB 1x", "Rifle: RRR .308"), ".308"),
        ("Feral dogs: B2 B2 B3 B3", 4, ("Spear: RBB", "Grenade: RRR 1x A"), "none"),
        ("Road raiders: B1 B2 B4 R5 B6", 2, ("Grenade: RRR 1x A", "Carbine: RRB 9mm"), "9mm"),
        (
            "Warlord's guard: B1 R2 B3 R4 B5 R6",
            6,
            ("Shotgun: RR A shells", "Throwing axe: RRB 1x"),
            "shells",
        ),
        ("Cultists: B1 B2 B2 B3 R5", 6, ("Sword: RB", "Throwing axe: RRB 1x"), "none"),
        ("Road raiders: B1 B2 B4 R5 B6", 5, ("Spear: RBB", "Shotgun: RR A shells"), "shells"),
        ("Feral dogs: B2 B2 B3 B3", 6, ("Sword: RB", "Throwing axe: RRB 1x"), "none"),
        (
            "Cultists: B1 B2 B2 B3 R5",
            5,
            ("Flamer: RBB A fuel", "Shotgun: RR A shells"),
            "fuel, shells",
        ),
        ("Roach swarm: B1 B1 B1 B1 B2 B2 B2", 5, ("Shotgun: RR A shells", "Spear: RBB"), "shells"),
        (
            "Roach swarm: B1 B1 B1 B1 B2 B2 B2",
            4,
            ("Throwing axe: RRB 1x", "Rifle: RRR .308"),
            ".308",
        ),
        ("Glow wolves: B3 B4 B4 B5", 3, ("Spear: RBB", "Grenade: RRR 1x A"), "none"),
        ("Toll gang: B1 R2 B3 R4 B5", 3, ("Pistol: RR .45", "Flamer: RBB A fuel"), ".45, fuel"),
        ("Turret nest: R2 R3 R3 R6", 3, ("Grenade: RRR 1x A", "Shotgun: RR A shells"), "shells"),
        ("Gang: B1 B2 R3", 2, ("Pistol: RR .45", "Throwing axe: RRB 1x"), ".45"),
        ("Scrap golem: B3 B3 R4 R5", 3, ("Chainsaw: RBBB", "Grenade: RRR 1x A"), "none"),
        (
            "Roach swarm: B1 B1 B1 B1 B2 B2 B2",
            4,
            ("Carbine: RRB 9mm", "Shotgun: RR A shells"),
            "9mm, shells",
        ),
        ("Toll gang: B1 R2 B3 R4 B5", 3, ("Pistol: RR .45", "Grenade: RRR 1x A"), ".45"),
        ("Road raiders: B1 B2 B4 R5 B6", 4, ("Grenade: RRR 1x A", "Sword: RB"), "none"),
        ("Turret nest: R2 R3 R3 R6", 5, ("Shotgun: RR A shells", "Chainsaw: RBBB"), "shells"),
    ),
)

TABLES = (_FIRST,)
