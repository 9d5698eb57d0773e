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
        (3, "subtract", 0, 100),
        (2, "add", 77, 15),
        (3, "subtract", 123, 60),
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

_FIGHTS = Table(
    task="{o.opponent.name}, and you have {o.hp} hit points",
    always={"strikes": "choose"},
    columns=("opponent", "hp", "weapon", "ammo"),
    rows=(
        ("Gang: B1 B2 R3", 5, ("Flamer: RBB A fuel", "Spear: RBB"), "fuel"),
        ("Roach swarm: B1 B1 B1 B1 B2 B2 B2", 9, ("Sword: RB", "Rifle: RRR .308"), ".308"),
        ("Mutant brute: B4 B5 B6", 3, ("Rifle: RRR .308", "Chainsaw: RBBB"), ".308"),
        ("Gang: B1 B2 R3", 4, ("Flamer: RBB A fuel", "Spear: RBB"), "fuel"),
        ("Glow wolves: B3 B4 B4 B5", 7, ("Rifle: RRR .308", "Throwing axe: RRB 1x"), ".308"),
        ("Feral dogs: B2 B2 B3 B3", 5, ("Rifle: RRR .308", "Throwing axe: RRB 1x"), ".308"),
        ("Feral dogs: B2 B2 B3 B3", 3, ("Spear: RBB", "Sledgehammer: BBBB"), "none"),
        ("Road raiders: B1 B2 B3 B4 R6", 3, ("Chainsaw: RBBB", "Throwing axe: RRB 1x"), "none"),
        ("Cultists: B1 B2 B2 B3 R5", 5, ("Flamer: RBB A fuel", "Chainsaw: RBBB"), "fuel"),
        ("Glow wolves: B3 B4 B4 B5", 5, ("Sword: RB", "Spear: RBB"), "none"),
        (
            "Scrap golem: B3 B3 R4 R5",
            9,
            ("Shotgun: RR A shells", "Flamer: RBB A fuel"),
            "shells, fuel",
        ),
        ("Military drone: R4 R4 R4 R4", 8, ("Flamer: RBB A fuel", "Grenade: RRR 1x A"), "fuel"),
        ("Toll gang: B1 R2 B3 R4 B5", 5, ("Grenade: RRR 1x A", "Pistol: RR .45"), ".45"),
        ("Warlord's guard: B1 R2 B3 R4 B5 R6", 6, ("Sword: RB", "Flamer: RBB A fuel"), "fuel"),
        ("Turret nest: R2 R3 R3 R6", 8, ("Shotgun: RR A shells", "Pistol: RR .45"), "shells, .45"),
        ("Toll gang: B1 R2 B3 R4 B5", 5, ("Sword: RB", "Pistol: RR .45"), ".45"),
        ("Mutant brute: B4 B5 B6", 3, ("Sword: RB", "Flamer: RBB A fuel"), "fuel"),
        ("Mutant brute: B4 B5 B6", 4, ("Pistol: RR .45", "Rifle: RRR .308"), ".45, .308"),
        ("Warlord's guard: B1 R2 B3 R4 B5 R6", 3, ("Chainsaw: RBBB", "Sword: RB"), "none"),
        ("Military drone: R4 R4 R4 R4", 8, ("Rifle: RRR .308", "Grenade: RRR 1x A"), ".308"),
        ("Cultists: B1 B2 B2 B3 R5", 5, ("Pistol: RR .45", "Sword: RB"), ".45"),
        ("Scrap golem: B3 B3 R4 R5", 6, ("Shotgun: RR A shells", "Sword: RB"), "shells"),
        ("Roach swarm: B1 B1 B1 B1 B2 B2 B2", 3, ("Rifle: RRR .308", "Grenade: RRR 1x A"), ".308"),
        ("Roach swarm: B1 B1 B1 B1 B2 B2 B2", 4, ("Rifle: RRR .308", "Spear: RBB"), ".308"),
        ("Road raiders: B1 B2 B3 B4 R6", 4, ("Grenade: RRR 1x A", "Sledgehammer: BBBB"), "none"),
        ("Turret nest: R2 R3 R3 R6", 6, ("Sword: RB", "Chainsaw: RBBB"), "none"),
        ("Military drone: R4 R4 R4 R4", 12, ("Sledgehammer: BBBB", "Rifle: RRR .308"), ".308"),
        ("Glow wolves: B3 B4 B4 B5", 5, ("Pistol: RR .45", "Shotgun: RR A shells"), ".45, shells"),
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
