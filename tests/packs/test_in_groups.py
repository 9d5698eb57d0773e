"""A pack's characters, weapons and items in a group, whose members need not have the pack."""

import json
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.adventures.stories import edited
from tests.groups.browsing import Evening
from tests.packs.publishing import REEF, Published, of_size
from tests.site import View
from webgame.groups.effect_notation import (
    KnownGear,
    effects_of_using,
    item_text,
    read_effects,
    write_effects,
)
from webgame.packs import recent
from webgame.play.effects import SheetEffects
from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError
from webgame.rules.gear.notation import read_weapon

HARPOON = "Harpoon: RRB bolts"
KNOWN = KnownGear(
    [
        *map(read_weapon, [HARPOON, "Knife: RB", "Knife: RRR", "Axe, rusty: BB", "RRRR"]),
        *("Rum: +3 hp", "Gold", "Shells"),
    ]
)


@pytest.fixture
def evening(app, monkeypatch):
    monkeypatch.setattr(recent, "WAIT", 30)
    return Evening(app)


@pytest.fixture
def reef(app, evening):
    return Published(app).use(evening.gwen.client)


def sheet_of(device):
    return [chip.text for chip in device.open("/members").soup.select(f"#member-{device.id} .chip")]


def save(view):
    """Saves a sheet's form as it stands."""
    form = view.soup.select_one("#sheet")
    data = {}
    for field in form.select("input:not([type=checkbox]), [checked], textarea"):
        data.setdefault(field["name"], []).append(field.get("value", field.text))
    return View(view.client, view.client.post(form["action"], data=data, follow_redirects=True))


def test_a_game_masters_link_gives_a_player_the_packs_characters(evening, reef):
    ann = evening.ann
    assert "Mara" not in ann.open(f"/members/{ann.id}").text
    link = urlsplit(evening.gwen.open("/members").words(f"#pack-{reef.id}"))
    choosing = View.visit(ann.client, f"{link.path}?{link.query}")
    mara = choosing.soup.select_one("details[open] .pack-characters a")
    assert mara.text == "Mara Holds her breath."
    assert save(View.visit(ann.client, mara["href"])).status == 200

    reef.delete()
    assert sheet_of(ann) == ["Locks 2", HARPOON, "bolts", "Rum: +3 hp", "Sea chart"]
    evening.gwen.post("/deal", damage=ann.id, amount="5")
    ann.post("/use", item="Rum: +3 hp")
    assert "11 / 13" in ann.open("/members").words(f"#member-{ann.id}")
    assert "not published" in View.visit(evening.bob.client, f"{link.path}?{link.query}").text


def test_a_sheet_that_is_saved_untouched_stays_as_it_was(evening, reef):
    ann, gwen = evening.ann, evening.gwen
    gwen.post("/deal", gift=ann.id, things="Rope, Rum x2, Harpoon, sea chart")
    before = sheet_of(ann)
    form = gwen.open(f"/members/{ann.id}")
    assert len(form.soup.select(".pack-picks [name=items][checked]")) == 2
    assert (save(form).status, sheet_of(ann)) == (200, before)


def test_a_gift_by_name_is_stored_as_notation(evening, reef):
    gwen, ann = evening.gwen, evening.ann
    offered = [option["value"] for option in gwen.open("/members").soup.select("#gifts option")]
    assert offered[:6] == ["Harpoon", "Knife", "Sword", "Rum", "Sea chart", "Knife (BB)"]
    assert "Harpoon (RRB bolts)" in gwen.open("/reading?things=harpoon").text
    gwen.post("/deal", gift=ann.id, things="harpoon, bolts x2, rum")
    assert sheet_of(ann) == ["Sword: RB", HARPOON, "bolts ×2", "Rum: +3 hp"]


def test_a_saved_challenge_means_the_same_once_its_pack_is_gone(evening, reef):
    gwen = evening.gwen
    assert "Giant crab" in gwen.open("/send/combat").words("optgroup")
    gwen.send(**{"send.do": "save", "send.effects.win": "Harpoon, bolts x2, Rum, Sea chart"})
    reef.delete()
    typed = gwen.follow("[href*='draft=']", "/drafts").soup.select_one("#effects-win")["value"]
    assert read_effects(typed) == SheetEffects(
        weapon=(read_weapon(HARPOON),), ammo=("bolts",) * 2, items=("Rum: +3 hp", "Sea chart")
    )


def test_an_authors_text_stays_text_in_a_group(app, evening):
    markup, gwen = json.dumps('"><x-in x-in=1>')[1:-1], evening.gwen
    swaps = [(word, markup) for word in ("The Reef", "Mara", "Holds", "Rum", "Harpoon", "Eels")]
    pack = Published(app, edited(REEF, *swaps)).use(gwen.client)
    sheet = f"/members/{evening.ann.id}?pack={pack.id}&from=diver"
    for view in map(gwen.open, ["/members", "/send/combat", sheet]):
        assert "x-in" in view.response.text
        assert not view.soup.select("x-in, [x-in]")


def test_every_thing_of_the_largest_packs_is_suggested(app, evening):
    for title in "ABCDE":
        Published(app, of_size(title, 100)).use(evening.gwen.client)
    assert len(evening.gwen.open("/members").soup.select("#gifts option")) > 1000


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a HARPOON", HARPOON),
        ("2 harpoons", f"{HARPOON}, {HARPOON}"),
        ("knife, Pistol", "Knife: RB, Pistol: RR .45"),
        ("3 bolts", "bolts ammo x3"),
        ("2 rum, -Rum", "Rum: +3 hp x2, -Rum: +3 hp"),
        ("5 gold", "5 gold"),
        ("shells x2", "shells ammo x2"),
        ("axe rusty", "Axe rusty: BB"),
    ],
)
def test_a_name_means_the_first_thing_that_has_it(typed, meant):
    assert read_effects(typed, KNOWN) == read_effects(meant)


def test_two_counts_of_one_thing_are_refused():
    with pytest.raises(InputError, match="unclear"):
        read_effects("2 harpoons x3", KNOWN)


def test_a_thing_whose_name_is_taken_is_suggested_in_full():
    assert KNOWN.suggestions()[:5] == ["Harpoon", "Knife", "Knife (RRR)", "Axe rusty", "RRRR"]


@pytest.mark.parametrize(
    ("name", "use", "text"),
    [
        ("Rum", SheetEffects(hp=3), "Rum: +3 hp"),
        ("Manual", SheetEffects(skill=1), "Manual: +1 lock skill"),
        ("Stim", SheetEffects(hp=2, science=1), "Stim"),
        ("Crate", SheetEffects(items=("rum",)), "Crate"),
        ("HP potion", SheetEffects(hp=3), "HP potion (item): +3 hp"),
        ("Knife", None, "Knife (item)"),
        ("Note: +9 hp, signed", None, "Note +9 hp signed (item)"),
        ("木" * 20, SheetEffects(hp=3), "木" * 12 + "…"),
    ],
)
def test_an_item_on_a_sheet_does_all_that_it_should_or_nothing(name, use, text):
    assert item_text(name, use) == text
    done = effects_of_using(text).plain
    assert done == {**(use.plain if ":" in text else {}), "drop_items": [text]}


@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=80)
    | st.sampled_from(["none", ",", "-Rope", "RR", "2 hp", "x3", "Shells", "Rope x2", "mutation 3"])
)
def test_any_item_fits_a_sheet_and_a_gift_of_it_is_never_misread(name):
    text = item_text(name, None)
    assert Sheet.read({"items": text}).items == (text,)
    for suggested in KnownGear([text]).suggestions():
        gift = read_effects(suggested, KnownGear([text]))
        assert read_effects(write_effects(gift)) == gift
