"""The lab's paste boxes, which read more than its links do."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.site import View

HTMX = {"HX-Request": "true"}
TABLE = "Armoury\t\t\r\nName\tDice\tAoE\tNotes\r\nPlan B\tRR\tyes\tA classic\r\nAxe\tRB d8\tno\t"


def typed(client, text, headers=None, **more):
    """The reply to the lab's form, with this text in the box of weapons."""
    form = View.visit(client, "/odds/combat").soup.select("#matchups [name=weapons]")
    query = {"weapons": [text, form[-1]["value"]], "opponents": "B1", **more}
    return client.get("/odds/combat", query_string=query, headers=headers)


def listed_in(url):
    return parse_qs(urlsplit(url).query).get("weapons")


def read_on(page):
    return [entry.text for entry in page.soup.select("#matchups-weapons-reading [data-entry]")]


def test_a_box_writes_plain_notation_and_shows_what_it_left_out(client):
    reply = typed(client, TABLE, HTMX)
    page = View(client, reply)
    assert listed_in(reply.headers["HX-Replace-Url"]) == ["Plan B: RR A", "Axe: RB d8"]
    assert read_on(page) == ["Plan B: RR A", "Axe: RB d8"]
    reading = page.words("#matchups-weapons-reading")
    assert all(words in reading for words in ("Notes", "Armoury", "name of its ammo"))


def test_without_scripts_a_form_leads_to_its_short_address_unless_text_was_left_out(client):
    assert listed_in(typed(client, "Bomb\tRR\tAoE", apply="").location) == ["Bomb: RR A"]
    page = View(client, typed(client, TABLE, apply=""))
    assert (page.status, page.soup.select_one("#matchups-weapons").text) == (200, TABLE)
    assert listed_in(page.soup.select_one("#link").text) == ["Plan B: RR A", "Axe: RB d8"]


def test_an_empty_box_means_the_usual_list(client):
    assert listed_in(typed(client, " ", apply="").location) is None


@pytest.mark.parametrize("name", ['"Lucky" pistol', 'The "Boss"', "Plan B", "Sword, long"])
def test_a_name_survives_the_address(client, name):
    page = View.visit(client, typed(client, f"{name}\tRR", apply="").location)
    assert read_on(page) == [f"{name}: RR"]


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("Grenade\tRRR\tarea\tsingle-use", "Grenade: RRR A single-use"),
        ("- Plan B\tRR", "Plan: RRB"),
        ("Sword: RB (a classic)", "Sword: RB A classic"),
        ("Sword: RB, Axe: RBB", "Sword: RB, Axe: RBB"),
    ],
)
def test_an_older_link_keeps_its_meaning_even_when_its_form_is_sent_again(client, text, means):
    page = View.visit(client, "/odds/combat", query_string={"weapons": text, "opponents": "B1"})
    assert read_on(page) == [means]
    again = typed(client, page.soup.select_one("#matchups-weapons").text, HTMX)
    assert listed_in(again.headers["HX-Replace-Url"]) == [means]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Axe: RB\nClub: RX", "Line 2, “Club: RX”: No dice found"),
        ("Just a title", "No dice found in “Just a title”"),
        ("RB\n" * 20 + "RB", "The limit is 20"),
        ("R" * 2001, "the limit is 2000"),
    ],
)
def test_a_refused_box_says_why_and_keeps_its_text(client, text, why):
    page = View(client, typed(client, text))
    assert (page.status, page.soup.select_one("#matchups-weapons").text) == (400, text)
    assert why in page.words("#matchups .error")
