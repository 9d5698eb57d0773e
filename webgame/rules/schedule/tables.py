"""Each game's daily settings, written out in full so that no preset or default can move them.

Never edit a table that has been released. To change a game's dailies, append a table whose
`first_day` lies after the release.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Row = tuple[object, ...]


@dataclass(frozen=True, kw_only=True)
class Table:
    first_day: int = 1
    """The ordinal of the first date that it covers."""
    task: str
    """The round in a line, as a format of its options `o`. Unlike the rest, it may be edited."""
    always: Mapping[str, object]
    columns: tuple[str, ...]
    rows: Sequence[Row]
    """From the kindest to the hardest: a seventh for each day from Monday to Sunday."""

    def rows_for(self, weekday: int) -> Sequence[Row]:
        share = len(self.rows) // 7
        return self.rows[weekday * share : (weekday + 1) * share]

    def options(self, row: Row) -> dict[str, object]:
        return {**self.always, **dict(zip(self.columns, row, strict=True))}


# Any roll may come, so the player must judge whether it can be done. A wrong call loses.
_PUZZLES = Table(
    task="Make {o.target}, or call No solution",
    always={"dice": 4, "use": "all", "fractions": "yes", "unsolvable": "reroll"},
    columns=("target",),
    rows=[
        (target,)
        for weekday in (
            (24, 14, 13, 20),
            (30, 36, 19, 17),
            (22, 21, 28, 32),
            (48, 26, 25, 27),
            (40, 23, 60, 35),
            (42, 45, 33, 29),
            (34, 31, 54, 72),
        )
        for target in weekday
    ],
)

_LOCKS = Table(
    task="Land within ±{o.tolerance} of {o.target}",
    always={"skill": 0},
    columns=("columns", "operation", "target", "tolerance"),
    rows=(
        (2, "add", 77, 15),
        (3, "subtract", 123, 60),
        (3, "subtract", 0, 80),
        (3, "subtract", 23, 60),
        (3, "subtract", 100, 75),
        (3, "add", 777, 90),
        (3, "subtract", 200, 75),
        (3, "subtract", -100, 60),
        (3, "subtract", 0, 60),
        (3, "add", 750, 60),
        (3, "add", 666, 60),
        (3, "subtract", 100, 30),
        (2, "add", 77, 10),
        (3, "subtract", 0, 50),
        (3, "subtract", -100, 20),
        (3, "subtract", 111, 15),
        (3, "add", 777, 50),
        (3, "subtract", 123, 15),
        (3, "subtract", 200, 20),
        (3, "subtract", 0, 25),
        (3, "add", 666, 40),
        (3, "subtract", 111, 10),
        (3, "add", 777, 20),
        (3, "subtract", 23, 15),
        (3, "add", 666, 25),
        (3, "subtract", 0, 10),
        (2, "add", 66, 6),
        (3, "add", 700, 15),
    ),
)

# Neither weapon is simply a better version of the other.
_FIGHTS = Table(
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

# With `lasts=triple` the top score has a price, so there is something to decide.
_TRIALS = Table(
    task="Reach {o.target} in {o.rolls} rolls",
    always={"lasts": "triple", "mode": "trial"},
    columns=("rolls", "target", "mutations"),
    rows=(
        (5, 45, "2,4,5"),
        (6, 47, "3,4"),
        (7, 53, "2,6"),
        (6, 57, "2,4,5"),
        (5, 36, "3,6"),
        (7, 65, "3,4,5"),
        (6, 41, "4,6"),
        (6, 50, "3,4"),
        (6, 55, "2,3"),
        (6, 53, "2,5,6"),
        (7, 51, "4,6"),
        (6, 57, "2,3"),
        (5, 44, "3,5,6"),
        (6, 53, "2,5"),
        (7, 65, "2,4"),
        (5, 46, "3,4"),
        (6, 65, "2,3,5"),
        (7, 60, "4,5,6"),
        (6, 53, "3,5"),
        (6, 52, "2,6"),
        (5, 43, "4,5"),
        (7, 65, "2,5"),
        (6, 62, "2,4,6"),
        (6, 55, "3,5"),
        (6, 62, "2,3"),
        (5, 55, "3,4,5"),
        (7, 70, "2,4"),
        (6, 59, "3,5,6"),
    ),
)

TABLES: Mapping[str, Sequence[Table]] = {
    "23": [_PUZZLES],
    "lockpick": [_LOCKS],
    "combat": [_FIGHTS],
    "mutantor": [_TRIALS],
}
