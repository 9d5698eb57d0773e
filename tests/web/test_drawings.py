"""Every opponent and weapon has a fitting drawing, and the drawings keep to their format."""

import gzip
import re
import tomllib
from dataclasses import replace
from pathlib import PurePath
from xml.etree import ElementTree

import pytest

from tests.server import ROOT
from tests.site import View
from webgame.rules.combat.drawings import opponent_figure, weapon_icon
from webgame.rules.combat.fight import FISTS
from webgame.rules.games import GAMES
from webgame.rules.gear.catalogue import ARMOURY, BESTIARY
from webgame.rules.gear.notation import read_opponent, read_weapon

STATIC = ROOT / "static/games/combat"
FIGURES = sorted((STATIC / "opponents").iterdir())
ICONS = sorted((STATIC / "weapons").iterdir())

STORY = tomllib.loads((ROOT / "webgame/adventures/stories/final-notice.toml").read_text("utf-8"))
COMBAT = GAMES["combat"]
FIGHTS = [preset.options for preset in COMBAT.presets] + [
    COMBAT.options.read(table.options(row))
    for table in GAMES["combat"].daily_tables
    for row in table.rows
]
STARRING = {read_opponent(text) for text in (*BESTIARY, *STORY["opponents"].values())}
OPPONENTS = STARRING | {fight.opponent for fight in FIGHTS}
WEAPONS = {read_weapon(text) for text in (*ARMOURY, *STORY["weapons"].values())}
WEAPONS |= {FISTS, *(weapon for fight in FIGHTS for weapon in fight.weapon)}

TYPED_OPPONENTS = {
    "Three WOLVES": "wolves",
    "rats": "rat",
    "Rat-king": "rat",
    "2rats": "rat",
    "Pirate": "pirate",
    "Bailiff drone": "bailiff",
    "Killer robots": "robot",
    "The dragon’s mother": "dragon",
    "Dragon cultists": "cultists",
    "Skeleton knight": "skeleton",
    "Black Knight": "knight",
    "Wolf spider": "spider",
    "Giant cockroaches": "roaches",
    "Goblin gang": "goblin",
    "Swarm of bees": "bees",
    "Green slime": "slime",
    "Snakes": "snake",
    "Ghost": "ghost",
    "Zombies": "zombie",
    "Three witches": "wizard",
    "Cave bear": "bear",
    "Vampire bats": "bat",
    "Aliens": "alien",
    "Kraken": "tentacles",
    "Hill giant": "brute",
    "A goose": "geese",
}
TYPED_WEAPONS = {
    "Battle-AXE": "axe",
    "Longbow": "bow",
    "Wand of fire": "wand",
    "Baseball bat": "club",
    "Oak staff": "staff",
    "Throwing knives": "knife",
    "Laser rifle": "laser",
    "Heavy machine gun": "machine-gun",
    "Rocket launcher": "rocket",
    "Stick of dynamite": "bomb",
    "Pipe wrench": "wrench",
    "Old gun": "pistol",
}


def figure(text):
    return PurePath(opponent_figure(read_opponent(text))).stem


def icon(text):
    return PurePath(weapon_icon(read_weapon(text))).stem


@pytest.mark.parametrize("opponent", sorted(OPPONENTS, key=str), ids=str)
def test_a_shipped_opponent_is_known_by_its_name(opponent):
    others = [read_opponent(targets).targets for targets in ("R4", "B6")]
    found = {opponent_figure(replace(opponent, targets=targets)) for targets in others}
    assert found == {opponent_figure(opponent)}
    assert STATIC / found.pop() in FIGURES


@pytest.mark.parametrize("weapon", sorted(WEAPONS, key=str), ids=str)
def test_a_shipped_weapon_is_known_by_its_name(weapon):
    others = [replace(read_weapon(dice), name=weapon.name) for dice in ("B", "R 1x A")]
    found = set(map(weapon_icon, others))
    assert found == {weapon_icon(weapon)}
    assert STATIC / found.pop() in ICONS


def test_each_name_in_the_bestiary_and_the_adventure_has_a_figure_of_its_own():
    assert len(set(map(opponent_figure, STARRING))) == len({one.name for one in STARRING})


def test_each_shipped_weapon_has_an_icon_of_its_own():
    assert len(set(map(weapon_icon, WEAPONS))) == len({one.name for one in WEAPONS})


@pytest.mark.parametrize(("name", "expected"), TYPED_OPPONENTS.items())
def test_a_typed_opponent_goes_by_the_words_in_its_name(name, expected):
    assert figure(f"{name}: B1 R2") == expected


@pytest.mark.parametrize(("name", "expected"), TYPED_WEAPONS.items())
def test_a_typed_weapon_goes_by_the_words_in_its_name(name, expected):
    assert icon(f"{name}: RB") == expected


@pytest.mark.parametrize("name", ["", "Aristocrats:", "Interest rates:", "Beer:", "Волки:", "🐀:"])
@pytest.mark.parametrize(
    ("targets", "expected"),
    [
        ("R2 R5", "robot"),
        ("B1 B1 B2 B2 R3", "roaches"),
        ("B5 B6", "brute"),
        ("B5 R6", "gang"),
        ("B1 B2 B3", "gang"),
    ],
)
def test_an_opponent_with_no_known_whole_word_goes_by_its_targets(name, targets, expected):
    assert figure(f"{name} {targets}") == expected


@pytest.mark.parametrize("name", ["", "Elbow:", "Tax form:"])
@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ("BBB", "club"),
        ("RB", "sword"),
        ("RR", "pistol"),
        ("RRB 9mm", "rifle"),
        ("RRRRR", "machine-gun"),
        ("RR A", "shotgun"),
        ("RBB A", "flamer"),
        ("RB 1x", "dart"),
        ("RRR 1x A", "bomb"),
    ],
)
def test_a_weapon_with_no_known_whole_word_goes_by_its_dice(name, dice, expected):
    assert icon(f"{name} {dice}") == expected


def test_every_file_is_used():
    figures = {*(figure(str(one)) for one in OPPONENTS), *TYPED_OPPONENTS.values()}
    icons = {*(icon(str(one)) for one in WEAPONS), *TYPED_WEAPONS.values()}
    assert figures == {path.stem for path in FIGURES}
    assert icons == {path.stem for path in ICONS}


@pytest.mark.parametrize("path", FIGURES + ICONS, ids=lambda path: path.name)
def test_a_drawing_is_small_and_needs_no_style_script_or_other_file(path):
    box, most = ("0 0 480 100", 1600) if path in FIGURES else ("0 0 32 32", 420)
    text = path.read_text("utf-8")
    assert ElementTree.fromstring(text).get("viewBox") == box
    assert len(gzip.compress(text.encode())) <= most
    assert not re.search("style|script", text)
    ids = sorted(f"#{name}" for name in re.findall(r' id="(.*?)"', text))
    assert ids == sorted(set(re.findall(r'href="(.*?)"', text)))


@pytest.mark.parametrize("path", FIGURES, ids=lambda path: path.name)
def test_a_figure_has_four_different_frames_that_cannot_spill(path):
    frames = ElementTree.parse(path).findall("{*}svg")  # A nested <svg> clips what it holds.
    assert [frame.attrib for frame in frames] == [
        {"x": str(x), "width": "120", "height": "100"} for x in (0, 120, 240, 360)
    ]
    assert len({b"".join(map(ElementTree.tostring, frame)) for frame in frames}) == 4


def test_the_panel_shows_them(client):
    pictures = View.visit(client, "/play/combat?opponent=Geese: B2").soup.select(".panel img")
    assert [PurePath(picture["src"]).stem for picture in pictures] == ["geese", "pistol", "fists"]
    assert {client.get(picture["src"]).mimetype for picture in pictures} == {"image/svg+xml"}
