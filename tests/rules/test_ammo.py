import re

import pytest

from webgame.play.sheet import Sheet
from webgame.rules.combat import GAME
from webgame.rules.combat.fight import FightOptions

PISTOL, SHOTGUN, KNIFE = "Pistol: RR .45", "Shotgun: RR A shells", "Knife: BB"


def warning(weapons, ammo, kind=FightOptions):
    return kind.read({"weapon": weapons, "ammo": ammo}).warnings.get("ammo")


@pytest.mark.parametrize("kind", [FightOptions, Sheet])
def test_a_bare_count_is_accepted_with_a_warning(kind):
    assert kind.read({"weapon": PISTOL, "ammo": "3"}).ammo == ("3",)
    assert warning([PISTOL, KNIFE], "3", kind) == (
        "“3” fits no weapon, so Pistol has no ammo. Did you mean “.45 x3”?"
    )


@pytest.mark.parametrize(
    ("weapons", "ammo", "fix"),
    [
        ([PISTOL], "45 x3", ".45 x3"),
        ([PISTOL], "x3", ".45 x3"),
        ([PISTOL], "0.45", ".45"),
        ([PISTOL], ".45x3", ".45 x3"),
        ([PISTOL], "bullets x4", ".45 x4"),
        ([PISTOL], ".45, 45 x2", ".45 x3"),
        ([PISTOL], ".45, 2", ".45 x3"),
        ([PISTOL, SHOTGUN], "2", ".45 x2, shells x2"),
        ([PISTOL, SHOTGUN], "45acp, 2xshell", ".45, shells x2"),
        (["Rifle: RRR 308"], ".308 x2", "308 x2"),
    ],
)
def test_the_suggested_fix_loads_the_guns(weapons, ammo, fix):
    assert re.findall("Did you mean “(.*)”", warning(weapons, ammo)) == [fix]
    assert warning(weapons, fix) is None


def test_real_ammo_for_another_gun_is_not_taken_for_a_slip():
    assert warning(["Carbine: RRB 9mm"], "5mm") == (
        "“5mm” fits no weapon, so Carbine has no ammo. What fits is “9mm”."
    )


def test_a_fix_past_the_limit_is_not_suggested():
    assert warning([PISTOL, SHOTGUN], "20").endswith("What fits is “.45” or “shells”.")


def test_a_count_with_no_gun_says_how_a_weapon_takes_ammo():
    assert "only if it names a kind" in warning([KNIFE], "3")


@pytest.mark.parametrize(
    ("weapons", "ammo"),
    [([PISTOL], ""), ([PISTOL], "none"), ([PISTOL], ".45, 9mm x2, darts"), ([KNIFE], "shells")],
)
def test_loot_and_plainly_empty_guns_are_no_mistake(weapons, ammo):
    assert warning(weapons, ammo) is None


def test_no_preset_warns():
    assert not any(preset.options.warnings for preset in GAME.presets)
