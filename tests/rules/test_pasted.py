"""Lists of weapons and opponents, as people keep them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webgame.rules.errors import InputError
from webgame.rules.gear.catalogue import ARMOURY, BESTIARY
from webgame.rules.gear.notation import read_opponent, read_weapon
from webgame.rules.gear.pasted import (
    MAX_CHARACTERS,
    MAX_LINES,
    read_pasted_opponents,
    read_pasted_weapons,
    text_to_paste,
)

BOTH = "Pistol: RR .45 / Sword: RB"

# Each case is the text, its entries with " / " between them, and all that is left out.
WEAPONS = [
    ("Grenade\tRRR\tarea\tsingle-use", "Grenade: RRR 1x A", []),
    ("Shotgun\tRR\tAoE", "Shotgun: RR A", []),
    ("Plan B\tRR", "Plan B: RR", []),
    ("Plan B,RR", "Plan B: RR", []),
    ("Plan B; RR", "Plan B: RR", []),
    ("Plan B - RR", "Plan B: RR", []),
    ("Plan B (RR)", "Plan B: RR", []),
    ("| Plan B | R |", "Plan B: R", []),
    ("BB gun\tRB", "BB gun: RB", []),
    ("BB gun,RB", "BB gun: RB", []),
    ("BB gun\tRB peas", "BB gun: RB peas", []),
    ("Sword\tRB\nBB\tRR", "Sword: RB / BB: RR", []),
    (
        "Name\tDice\tNotes\nPistol\tRR\tA classic\nSword\tRB\tsharp",
        "Pistol: RR / Sword: RB",
        ["Notes"],
    ),
    ("Pistol\tRR\tA classic", "Pistol: RR", ["A classic"]),
    ("Shotgun\tRR\tA shells", "Shotgun: RR A shells", []),
    ("Pistol\tRR\t.45\t15\nSword\tRB\t-\t5", BOTH, ["15", "5"]),
    ("Sword\tRB\tno area", "Sword: RB", ["no area"]),
    ("Sword\tRB\tclears the area of rats", "Sword: RB", ["clears the area of rats"]),
    (
        "Wasteland armoury\t\t\n\t\t\nName\tDice\tArea\nGrenade\tRRR\tyes\nSword\tRB\tno",
        "Grenade: RRR A / Sword: RB",
        ["Wasteland armoury"],
    ),
    ("Appendix B\nName,Dice\nSword,RB", "Sword: RB", ["Appendix B"]),
    ("Armoury,,\nName,Dice,Ammo\nGuns,,\nPistol,RR,.45\nSword,RB,", BOTH, ["Armoury", "Guns"]),
    ("Item;Dice;Ammo;Cost\nPistol;RR;.45;15\nSword;RB;none;5", BOTH, ["Cost"]),
    ("sep=;\r\nAmmo;Dice;Name\r\n.45;RR;Pistol\r\n;RB;Sword\r\n", BOTH, []),
    ("Waffe;Würfel;Preis\nPistole;RR;15\nSchwert;RB;5", "Pistole: RR / Schwert: RB", ["Preis"]),
    ("#\tKind\tWeapon\tDamage\n1\tMelee\tSword\tRB", "Sword: RB", ["#", "Kind"]),
    ("Melee\tSword\tRB\nMelee\tAxe\tBB", "Sword: RB / Axe: BB", ["Melee", "Melee"]),
    ("RB\tSword\nBB\tAxe", "Sword: RB / Axe: BB", []),
    ("Name\tDice\tRarity\nSword\tRB\tR", "Sword: RB", ["Rarity"]),
    ("Name\tRed\tBlack\nSpear\t2\t1\nClub\t0\t2", "Spear: RRB / Club: BB", []),
    ("Name,R,B\nSpear,2,1\nClub,,2", "Spear: RRB / Club: BB", []),
    ("Name\tDie 1\tDie 2\nSword\tR\tB", "Sword: RB", []),
    ("Name,Dice,AoE?,Single use\nBomb,RR,TRUE,✓\nAxe,BB,FALSE,", "Bomb: RR 1x A / Axe: BB", []),
    ("Name,Dice,Effect\nBomb,RR,single-use\nGas,R,AoE", "Bomb: RR 1x / Gas: R A", []),
    ("Name;Dice;Ammo\nPistol;RR;0,45\nSword;RB;0", BOTH, []),
    ("Pistol: RR .45 rather loud", "Pistol: RR .45", ["rather loud"]),
    (".45\tRR\tPistol\narea\tR\tGas", "Pistol: RR .45 / Gas: R A", []),
    ("Rocket\tRR\tarea", "Rocket: RR A", []),
    ("RR\t.45", "RR .45", []),
    ("Name,Dice,Cost\nSword,RB,5\nTotal,,5", "Sword: RB", ["Cost", "Total | 5"]),
    ("Blast\tRR", "Blast: RR", []),
    ("Axe\tred\tRB", "Axe: RB", ["red"]),
    ("Name\tRanged dice\tMelee dice\nSpear\tRR\t1", "Spear: RRB", []),
    ("Name\tAttack\tRanged\nBow\tRR\tyes", "Bow: RR", ["Ranged"]),
    ("Name\tDice\tReusable\nBomb\tRR\tno\nAxe\tB\tyes", "Bomb: RR 1x / Axe: B", []),
    ("Name,Dice,Ammo\nBow,RR,A\nGun,R,BB", "Bow: RR / Gun: R", ["Ammo: A", "Ammo: BB"]),
    ("Key: R is red, B is black\nSword: RB", "Sword: RB", ["Key: R is red, B is black"]),
    ("Name,Dice,1x,A\nBomb,RR,x,x", "Bomb: RR 1x A", []),
    ("Name,Dice,Uses\nBomb,RR,1\nWand,R,3", "Bomb: RR 1x / Wand: R", ["Uses: 3"]),
    ('Name,Dice,Tags\nBomb,RR,"area, one use"', "Bomb: RR 1x A", []),
    ("Name,Dice,Ammo,Traits\nBow,RB,arrows,silent", "Bow: RB arrows", ["silent"]),
    ("Name,Dice,Ammo\nLaser,RR,Energy cell", "Laser: RR energy-cell", []),
    ('Name,Dice,Notes\nSword,RB,"Old,\nbut RR"\nAxe,BB,', "Sword: RB / Axe: BB", ["Notes"]),
    ("Name    Dice  Ammo\nPistol  RR    .45\nSword   RB", BOTH, []),
    (
        "| Weapon | Pool | Ammo |\n|---|:-:|---|\n| **Pistol** | `RR` | .45 |\n| Sword | RB | |",
        BOTH,
        [],
    ),
    (
        "Name\tDice\nSword\tRB\n\nName\tAmmo\tDice\nBow\tarrows\tRR",
        "Sword: RB / Bow: RR arrows",
        [],
    ),
    (
        "Melee:\nSword: RB\nRanged:\nPistol: RR .45",
        "Sword: RB / Pistol: RR .45",
        ["Melee", "Ranged"],
    ),
    ("# Plan B\n**Tier 1**\n- Pistol: RR .45\n---\n2) Sword RB", BOTH, ["Plan B", "Tier 1"]),
    ("•\tPistol: RR .45\n1.\tSword RB", BOTH, []),
    ("- **Pistol:** RR .45\n- [x] *Sword*: RB", BOTH, []),
    ("Melee: Sword RB, Axe RBB", "Sword: RB / Axe: RBB", ["Melee"]),
    ('"The ""Boss"""\tRR', 'The "Boss": RR', []),
    ('"Lucky" pistol\tRR\n"Odd\tB\nAxe\tBB', '"Lucky" pistol: RR / "Odd: B / Axe: BB', []),
    ('"Sword, long",RB', "Sword, long: RB", []),
    ('"Pistol: RR .45"\n“Sword: RB”', BOTH, []),
    ("Sword, long: RB", "Sword, long: RB", []),
    ("Sword (rusty): RB", "Sword (rusty): RB", []),
    ("Sword: RB (a classic)", "Sword: RB", ["a classic"]),
    ("Sword: RB a classic", "Sword: RB", ["a classic"]),
    ("Sword: RB - sharp", "Sword: RB", ["sharp"]),
    ("Sword: RB, cost: 5", "Sword: RB", ["cost: 5"]),
    ("Bomb: RR 1x thrown from a long way", "Bomb: RR 1x", ["thrown from a long way"]),
    ("Pistol: RR (.45)", "Pistol: RR .45", []),
    ("Pistol (RR, 9MM)", "Pistol: RR 9mm", []),
    ("Bomb: RR (single use, area of effect)", "Bomb: RR 1x A", []),
    ("Bomb: rrr, a, 1×", "Bomb: RRR 1x A", []),
    ("Musket: RR black powder", "Musket: RR black-powder", []),
    ("Sword: RB, Axe: RBB", "Sword: RB / Axe: RBB", []),
    ("Pistol: RR, .45; Sword: R, B", BOTH, []),
    ("Pistol RR .45, Sword RB", BOTH, []),
    ("Pistol: RR .45 and Sword: RB.", BOTH, []),
    ("RR, RB", "RR / RB", []),
    ("Épée - r,b", "Épée: RB", []),
    ("刀：ＲＢ", "刀: RB", []),
    ("Spear: 2R 1B", "Spear: RRB", []),
    ("Spear 2r1b", "Spear: RRB", []),
    ("Spear: 2 red dice and 1 black die", "Spear: RRB", []),
    ("Spear: 2×R + B", "Spear: RRB", []),
    ("Spear: R x2, B x1", "Spear: RRB", []),
    ("Spear\tred, red, black", "Spear: RRB", []),
    ("Dart: R x1", "Dart: R 1x", []),
    ("Laser: RRR energy cell", "Laser: RRR energy-cell", []),
    ("Sword: RB d8", "Sword: RB d8", []),
    ("Odd: RB aoe ammo", "Odd: RB aoe", []),
    ("\n".join(ARMOURY), " / ".join(ARMOURY), []),
]
OPPONENTS = [
    ("Droid R2\tB1 B2", "Droid R2: B1 B2", []),
    ("Droid R2,B1 B2", "Droid R2: B1 B2", []),
    ("Droid R2,B1\nRat,B1", "Droid R2: B1 / Rat: B1", []),
    ("R2\tB1 B2", "R2: B1 B2", []),
    ("Name\tFirst\tSecond\nGang\tB1\tB2", "Gang: B1 B2", []),
    ("Name\tTarget A\tTarget B\nGang\tB1\tB2", "Gang: B1 B2", []),
    ("Droid R2 - B1 B2", "Droid R2: B1 B2", []),
    ("Monster\tTargets\tDamage\nBandit 2\tB1 B2\t3", "Bandit 2: B1 B2", ["Damage"]),
    ("Name\tTarget 1\tTarget 2\nGang\tB1\tB2\nRat\tB1\t-", "Gang: B1 B2 / Rat: B1", []),
    ("Name,Targets,,\nGang,B1,B2,R3", "Gang: B1 B2 R3", []),
    ("Gegner;Ziel 1;Ziel 2\nGang;B1;B2", "Gang: B1 B2", []),
    ("Name,Targets,Room\nGang,B1 B2,R3", "Gang: B1 B2", ["Room"]),
    ("Name\tTargets\nR2\tB1", "R2: B1", []),
    ("Name\tBlack\tRed\nGang\t1, 2\t3", "Gang: B1 B2 R3", []),
    ('Targets,Enemy\n"B1, B2",Gang', "Gang: B1 B2", []),
    ("Gang\tB1\tB2\tR3\nRat\tB1", "Gang: B1 B2 R3 / Rat: B1", []),
    ("Gang\tB1 B2\t3\tin the hills", "Gang: B1 B2", ["3", "in the hills"]),
    ("Gang B1, B2, R3", "Gang: B1 B2 R3", []),
    ("B1, B2, R3", "B1 B2 R3", []),
    ("Gang: black 1, B 2 and red 3", "Gang: B1 B2 R3", []),
    ("Gang - B1-B2 R3", "Gang: B1 B2 R3", []),
    ("Vault 13 guard b1b2", "Vault 13 guard: B1 B2", []),
    ("R2-D2 B1", "R2-D2: B1", []),
    ("Drone: 4x R4", "Drone: R4 R4 R4 R4", []),
    ("Drone: R4 ×4", "Drone: R4 R4 R4 R4", []),
    ("Drone 4 x R4", "Drone: R4 R4 R4 R4", []),
    ("Drone\tR4 (x4)", "Drone: R4 R4 R4 R4", []),
    ("Pack: B1 x2, 2xB2 R3", "Pack: B1 B1 B2 B2 R3", []),
    ("Pack: B1 2x B2", "Pack: B1 B2 B2", []),
    ("Rat: B1, B2, Sniper: R5 R6", "Rat: B1 B2 / Sniper: R5 R6", []),
    (
        "Level 1\n* Rat: B1 (2 of them)\n* Bat: R1 flies",
        "Rat: B1 / Bat: R1",
        ["Level 1", "2 of them", "flies"],
    ),
    ("\n".join(BESTIARY), " / ".join(BESTIARY), []),
]


@pytest.mark.parametrize(
    ("read", "text", "entries", "left_out"),
    [(read_pasted_weapons, *case) for case in WEAPONS]
    + [(read_pasted_opponents, *case) for case in OPPONENTS],
)
def test_a_list_reads_as_people_keep_it(read, text, entries, left_out):
    pasted = read(text)
    assert " / ".join(map(str, pasted.entries)) == entries
    assert (list(pasted.left_out), pasted.unread, pasted.shortened) == (left_out, (), ())


@pytest.mark.parametrize(
    ("read", "text", "why"),
    [
        (read_pasted_weapons, "Axe: RX", "No dice found"),
        (read_pasted_weapons, "Axe\t2d6", "No dice found"),
        (read_pasted_weapons, "Axe: 4R 3B", "at most six dice"),
        (read_pasted_weapons, "Axe: RB x2", "Only 1x exists"),
        (read_pasted_weapons, "Plan B RR", "“B” is unclear"),
        (read_pasted_weapons, "BB gun R", "colon after the name"),
        (read_pasted_weapons, "Axe: RB Club: BB", "two entries"),
        (read_pasted_weapons, "Axe\tRB\tClub\tBB", "two entries"),
        (read_pasted_weapons, "Axe: R2 B1", "No dice found"),
        (read_pasted_weapons, "Name,Dice,Cost\nAxe,,5", "No dice found"),
        (read_pasted_weapons, "Name,Dice,Area\nAxe,RB,maybe", "write yes or no, not “maybe”"),
        (read_pasted_weapons, "Axe: " + "R" * 1000, "limit is 1,000"),
        (read_pasted_opponents, "Rat: B1 B9", "“B9” cannot be struck"),
        (read_pasted_opponents, "Rat: B12", "“B12” cannot be struck"),
        (read_pasted_opponents, "Rat: B1 G2", "“G2” is not a target"),
        (read_pasted_opponents, "Rat: B1, 2", "needs a colour"),
        (read_pasted_opponents, "Rat\tB1\tG2\nBat\tB1\tB2", "“G2” is not a target"),
        (read_pasted_opponents, "Wolves 2 3", "Did you mean “Wolves: B2 B3”"),
        (read_pasted_opponents, "Gang 1 B2", "“1” is unclear"),
        (read_pasted_opponents, "Rat: 99x B1", "from 1 to 10"),
        (read_pasted_opponents, "Rat: 6x B1 6x B2", "at most ten"),
    ],
)
def test_a_row_that_cannot_be_read_says_why_and_spoils_no_other(read, text, why):
    pasted = read(f"{text}\nGood: {'RB' if read is read_pasted_weapons else 'B1'}")
    (row,) = pasted.unread
    assert why in row.problem
    assert pasted.entries[-1].name == "Good"


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("Меч героя пустошей и его брата", "Меч героя пустошей"),
        ("The great two-handed sword of the northern kings", "The great two-handed sword"),
        ("刀" * 14, "刀" * 13),
    ],
)
def test_a_long_name_is_shortened_and_that_is_told(name, short):
    (row,) = read_pasted_weapons(f"{name}: RB").shortened
    assert (str(row.entry), row.long_name) == (f"{short}: RB", name)


def test_a_long_table_is_read_and_text_past_the_limits_is_refused():
    table = "Name\tDice\tNotes\n" + "".join(f"Gun {n}\tRR\t{'note ' * 25}\n" for n in range(200))
    assert len(read_pasted_weapons(table).entries) == 200
    for text in ("R" * (MAX_CHARACTERS + 1), "R\n" * (MAX_LINES + 1)):
        with pytest.raises(InputError, match="the limit is"):
            read_pasted_weapons(text)


_pieces = st.sampled_from(
    [*'Rb3 :,;.-A\t\n|"()x#*', "1x", "ammo", " R3 ", " RR ", "Name", "Dice", "Red", "aoe", "sep="]
)
_texts = st.lists(_pieces | st.text(max_size=3), max_size=14).map("".join)
_READERS = [(read_pasted_weapons, read_weapon), (read_pasted_opponents, read_opponent)]


@pytest.mark.parametrize(("read", "read_notation"), _READERS)
@given(text=_texts)
def test_any_text_gives_entries_that_the_notation_reads_back(read, read_notation, text):
    for entry in read(text).entries:
        assert read_notation(str(entry)) == entry


@pytest.mark.parametrize(
    "text",
    ["Bomb: RR single-use", "Bomb: RR 1x A aoe", "Sword: RB, Axe: RBB", "1. Axe: B", '"Al": B 2r'],
)
def test_notation_that_a_box_would_misread_is_made_explicit_for_it(text):
    weapon = read_weapon(text)
    assert read_pasted_weapons(text_to_paste(weapon)).entries == (weapon,)
