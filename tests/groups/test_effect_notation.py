import pytest
from hypothesis import given
from hypothesis import strategies as st

from webgame.groups.belongings import as_carried
from webgame.groups.effect_notation import (
    effects_of_using,
    read_effects,
    reading_of,
    write_effects,
)
from webgame.play.effects import SheetEffects
from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError

READINGS = {
    "": "",
    "nothing": "",
    "−8 hit points, −1 .45, + Knife": "−8 hit points, − .45 ammo, + Knife (BB)",
    "-2 HP": "−2 hit points",
    "–2hp.": "−2 hit points",
    "hp -2": "−2 hit points",
    "2 damage": "−2 hit points",
    "take 3 damage": "−3 hit points",
    "lose 1 hit point": "−1 hit point",
    "heal 4": "+4 hit points",
    "heals 4 hp": "+4 hit points",
    "+2 max hp; 1 lock skill\r\n-1 science": "+2 max hit points, +1 lock skill, −1 science",
    "a knife": "+ Knife (BB)",
    "2 grenades": "+ Grenade (RRR 1x A) ×2",
    "Grenade x2": "+ Grenade (RRR 1x A) ×2",
    "Laser: rrr cells": "+ Laser (RRR cells)",
    "Axe: RB d8": "+ Axe (RB d8). “d8” is taken as the name of its ammo, and adds no other rule.",
    "Dart RR 1x": "+ Dart (RR 1x)",
    ".45 x3": "+ .45 ammo ×3",
    "3 shells": "+ shells ammo ×3",
    "2 cells ammo": "+ cells ammo ×2",
    "-9mm": "−9mm ammo",
    "mutation 3, cure mutation 5": "− mutation 5, + mutation 3",
    "Rope ×2, -Key": "− Key (an item), + Rope (an item) ×2",
    "-1 Rope": "− Rope (an item)",
    "1,000 gold": "+1,000 gold (an item)",
    "Plan B": "+ Plan B (an item)",
    "Knfie": "+ Knfie (an item)",
    "Medkit: +4 hp": "+ Medkit (an item; when used, +4 hit points)",
    "2 Salve: restores 1 hp": "+ Salve (an item; when used, +1 hit point) ×2",
    "Cure potion, Get well card": "+ Cure potion (an item), + Get well card (an item)",
    "Clé rouillée，鍵": "+ Clé rouillée (an item), + 鍵 (an item)",
}


@pytest.mark.parametrize(("typed", "reading"), READINGS.items())
def test_gains_and_losses_are_read_as_people_type_them(typed, reading):
    assert reading_of(read_effects(typed)) == reading


@pytest.mark.parametrize(
    "typed",
    [
        *("-2", "+", "1d6 damage", "2 hp and a knife", "Grenade: RRR, 1x", "ammo", "mutation 1"),
        *("100 hp", "Rope x13", "Rope x0", ".45 x21", "x" * 41, "Rope," * 300, "Gun: RRRRRRR"),
        *("Medkit: +6", "Medkit: about 6 hp"),
    ],
)
def test_what_is_unclear_or_too_much_is_refused(typed):
    with pytest.raises(InputError):
        read_effects(typed)


PARTS = st.sampled_from([*READINGS, "-", "x2", "(", ":", " RR", "1 ", "ammo", "gain "]) | st.text()


@given(st.lists(PARTS, max_size=4), st.sampled_from([", ", " ", ""]))
def test_whatever_is_read_is_stored_and_shown_for_editing_unchanged(parts, between):
    try:
        effects = read_effects(between.join(parts))
    except InputError:
        return
    assert SheetEffects.read(effects.plain).in_words() == effects.in_words()
    assert read_effects(write_effects(effects)).in_words() == effects.in_words()


def test_a_loss_finds_the_thing_whatever_its_case_or_dice():
    sheet = Sheet.read({"weapon": ["Knife: RB", "Old axe: B"], "items": ["Rope", "Kit: +1 hp"]})
    after = as_carried(read_effects("-knife, -old axe, -ROPE, -kit, -Key"), sheet).on(sheet)
    assert (after.weapon, after.items) == ((), ())


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ("Rope", "− Rope"),
        ("Medkit: +4 hp", "+4 hit points, − Medkit: +4 hp"),
        ("Note: meet at dawn", "− Note: meet at dawn"),
        ("Code: 4711", "− Code: 4711"),
    ],
)
def test_an_item_is_used_up_and_does_what_it_says(item, words):
    assert write_effects(effects_of_using(item)) == words
