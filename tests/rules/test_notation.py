import pytest
from hypothesis import given
from hypothesis import strategies as st

from webgame.rules.errors import Unreadable
from webgame.rules.gear.catalogue import ARMOURY, BESTIARY
from webgame.rules.gear.notation import read_ammo, read_opponent, read_weapon


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("rr", "RR"),
        ("B R", "RB"),
        ("pistol RR .45", "pistol: RR .45"),
        ("BB gun: R", "BB gun: R"),
        ("Grenade: rrr, a, 1×", "Grenade: RRR 1x A"),
        ("RRR Area x1", "RRR 1x A"),
        ("RRR CONSUMABLE", "RRR 1x"),
        ("RR .45 ammo", "RR .45"),
        ("Pistol (RR, 9MM)", "Pistol: RR 9mm"),
        ("Épée - r,b", "Épée: RB"),
        ("E\u0301pe\u0301e\u00a0RB", "Épée: RB"),
        ("刀：ＲＢ", "刀: RB"),
        ("\ufeff  Old   rifle :RRR\t7.62x39 ", "Old rifle: RRR 7.62x39"),
        ("R2 unit: RR", "R2 unit: RR"),
        ("Sword: RB.", "Sword: RB"),
        ("RR 1x.", "RR 1x"),
        ("RR 1xA", "RR 1x A"),
        ("RR area/x1", "RR 1x A"),
        ("RR - AA.", "RR aa"),
    ],
)
def test_a_weapon_reads_as_people_type_it(text, means):
    assert str(read_weapon(text)) == means


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("r3,b1, b2", "B1 B2 R3"),
        ("B1B2R3", "B1 B2 R3"),
        ("military drone R4 R4 R4 R4", "military drone: R4 R4 R4 R4"),
        ("Vault 13 guard b1", "Vault 13 guard: B1"),
        ("R2 unit: R2", "R2 unit: R2"),
        ("Gang: black 1, B 2 and red 3", "Gang: B1 B2 R3"),
        ("Ｂ１　Ｒ３", "B1 R3"),
        ("B1. B2 R3.", "B1 B2 R3"),
        ("B1/B2 / R3", "B1 B2 R3"),
        ("Gang - B1-B2 R3", "Gang: B1 B2 R3"),
        ("“B1+B2 R3”", "B1 B2 R3"),
        ("R2-D2 B1", "R2-D2: B1"),
    ],
)
def test_an_opponent_reads_as_people_type_it(text, means):
    assert str(read_opponent(text)) == means


@pytest.mark.parametrize(
    ("text", "means"),
    [
        (".45 Ammo", [".45"]),
        (".45 x2, 1× Shells", [".45", ".45", "shells"]),
        ("cell cell", ["cell", "cell"]),
        ("shells., .45 x2.", ["shells", ".45", ".45"]),
    ],
)
def test_ammo_reads_as_people_type_it(text, means):
    assert read_ammo(text) == means


@pytest.mark.parametrize(
    ("read", "text", "why"),
    [
        (read_weapon, "RR 2x", "Only 1x exists"),
        (read_weapon, "RR ×3", "Only 1x exists"),
        (read_weapon, "RRX", "RRX.*Pistol: RR .45"),
        (read_weapon, "RRRRRRR", "at most six dice"),
        (read_weapon, "RR .45 shells", "one kind of ammo"),
        (read_weapon, "BB gun R", "colon after the name"),
        (read_weapon, "R2 unit RR", "“R2” is unclear"),
        (read_weapon, "é" * 21 + ": RR", "Cut 1 character: there is room for 40 letters, and"),
        (read_weapon, "e" * 43 + ": RR", r"Cut 3 characters: there is room for 40 letters\.$"),
        (read_weapon, "a\x00b: RR", "cannot be shown"),
        (read_weapon, "R " * 101, "limit is 200"),
        (read_opponent, "B1 B7", "B7.*1 to 6"),
        (read_opponent, "B7 B1", "B7.*1 to 6"),
        (read_opponent, "B12", "B12.*1 to 6"),
        (read_opponent, "1 2 3", "needs a colour"),
        (read_opponent, "Wolves 2 3", "needs a colour.*Did you mean “Wolves: B2 B3”"),
        (read_opponent, "Dire wolves - 2 and 3.", "Did you mean “Dire wolves: B2 B3”"),
        (read_opponent, "Wolves: r2, 3", "Did you mean “Wolves: R2 B3”"),
        (read_opponent, "Wolves 2 9", "needs a colour. Write R or B before each"),
        (read_opponent, "Wolves 2B", "“2B” is not a target"),
        (read_opponent, "Wolves", "No targets found in “Wolves”"),
        (read_ammo, ".45 3", "Did you mean “.45 x3”"),
        (read_ammo, "3 shells", "Did you mean “shells x3”"),
        (read_opponent, "Gang 1 B2", "“1” is unclear"),
        (read_opponent, "1 2 gang B2", "“2” is unclear|“1” is unclear"),
        (read_opponent, "3R B1", "“3R” is unclear"),
        (read_opponent, "4x R4", "“4x” is unclear"),
        (read_opponent, "Gang-B1 B2", "“Gang-B1” is unclear"),
        (read_opponent, "B1-3 R3", "“B1-3” is unclear"),
        (read_opponent, "B1 G2", "“G2” is not a target"),
        (read_opponent, "Gang:", "No targets"),
        (read_opponent, "B1" * 11, "at most ten"),
        (read_ammo, "shotgun shells", "one word"),
    ],
)
def test_bad_notation_names_the_cause(read, text, why):
    with pytest.raises(Unreadable, match=why):
        read(text)


def test_notation_is_said_back_in_plain_words():
    assert read_weapon("Flamer: RBB A fuel").in_words == (
        "Flamer: 1 red die and 2 black dice; each die strikes every target it can; "
        "uses one fuel ammo."
    )
    assert read_opponent("B1 R3").in_words == "Opponent: black 1 and red 3; up to 4 damage."


@pytest.mark.parametrize("word", ["d8", "armour", "single-use", "aoe"])
def test_a_word_that_looks_like_a_rule_is_said_to_be_ammo(word):
    said = read_weapon(f"Sword: RB {word}").in_words
    assert said.endswith(f"“{word}” is taken as the name of its ammo, and adds no other rule.")


def test_the_catalogues_are_in_canonical_notation():
    assert tuple(str(read_weapon(text)) for text in ARMOURY) == ARMOURY
    assert tuple(str(read_opponent(text)) for text in BESTIARY) == BESTIARY


_pieces = st.sampled_from([*"Rb3 :,.-A", "1x", "ammo", " R3 ", " RR "])


@pytest.mark.parametrize("read", [read_weapon, read_opponent])
@given(text=st.lists(_pieces | st.text(max_size=3), max_size=8).map("".join))
def test_any_text_is_refused_or_reads_back_the_same(read, text):
    try:
        thing = read(text)
    except Unreadable:
        return
    assert read(str(thing)) == thing
