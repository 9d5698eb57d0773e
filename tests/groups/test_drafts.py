"""Challenges that are prepared ahead, and the form that writes them."""

import json

import pytest
from werkzeug.datastructures import MultiDict

from tests.site import View
from webgame.groups import challenges, drafts, limits, membership
from webgame.groups.dashboard import pending_challenges
from webgame.groups.errors import Missing, Refused
from webgame.rules.games import GAMES

WRITTEN = {
    "title": "The toll",
    "send.story": "A troll.\r\n\r\nIt wants <b>gold</b>.",
    "send.same": "on",
    "send.secret": "on",
    "send.text.win": "It steps aside.",
    "send.effects.win": "+ Knife (BB), + Rope ×2",
    "send.effects.lose": "−2 hit points",
}


def filled_in(view):
    """What a browser would send of the form for a challenge, as the page has it."""
    data = MultiDict()
    for field in view.soup.select(".compose :is(input, textarea, select)"):
        if field.name == "select":
            data.add(field["name"], (field.select_one("[selected]") or field.option)["value"])
        elif field.name == "textarea":
            data.add(field["name"], "\r\n".join(field.get_text().splitlines()))
        elif field.get("type") != "checkbox" or field.has_attr("checked"):
            data.add(field["name"], field.get("value", "on"))
    return data.to_dict(flat=False)


def press(view, button, **fields):
    return view.press(button, **filled_in(view) | fields)


def titles(party):
    return [draft.plan.title for draft in party.gwen.reads(drafts.listed)]


def test_drafts_are_ordered_edited_copied_and_sent_once(party):
    one, two, three = (party.gwen.does(drafts.save, party.plan(title=title)) for title in "123")
    party.gwen.does(drafts.move, three.id, -1)
    party.gwen.does(drafts.move, one.id, -1)
    copy = party.gwen.does(drafts.copy, one.id)
    party.gwen.does(drafts.save, party.plan(title="1b", to=party.bob), copy.id)
    party.gwen.does(drafts.delete, two.id)
    assert (titles(party), party.bob.reads(pending_challenges)) == (["1", "1b", "3"], [])

    for _ in range(2):
        party.gwen.does(drafts.send, copy.id)
    sent = [len(person.reads(pending_challenges)) for person in (party.ann, party.bob)]
    assert (titles(party), sent) == (["1", "3"], [0, 1])


def test_a_draft_for_everyone_reaches_those_who_joined_since(party):
    draft = party.gwen.does(drafts.save, party.plan())
    cy = party.join("Cy")
    party.gwen.does(drafts.send, draft.id)
    assert cy.reads(pending_challenges)


def test_a_draft_that_cannot_be_sent_or_kept_is_not_lost(party, monkeypatch):
    draft = party.gwen.does(drafts.save, party.plan(to=party.ann))
    party.gwen.does(membership.remove, party.ann.id)
    with pytest.raises(Refused, match="have left"):
        party.gwen.does(drafts.send, draft.id)
    monkeypatch.setattr(limits, "DRAFTS", 1)
    with pytest.raises(Refused, match="at most 1 drafts"):
        party.gwen.does(drafts.copy, draft.id)
    assert titles(party) == ["The vault door"]


def test_one_members_attempt_or_retry_is_called_off_alone(party):
    challenge = party.send()
    first = party.ann.finish(party.ann.attempt_at(challenge)).attempt
    party.gwen.does(challenges.grant_retry, challenge.id, party.ann.id)
    party.gwen.does(challenges.call_off_attempt, party.ann.attempt_at(challenge, 2))
    assert party.log()[-1] == "Gwen called off Ann’s try at “The vault door”."
    assert party.ann.look(first.id).attempt == first
    assert party.bob.look(party.bob.attempt_at(challenge)).open
    with pytest.raises(Missing, match="called it off") as gone:
        party.ann.look(party.ann.attempt_at(challenge, 2))
    assert "midnight" not in str(gone.value)
    with pytest.raises(Refused, match="unfinished"):
        party.gwen.does(challenges.call_off_attempt, first.id)


def test_a_draft_comes_back_as_it_was_written_and_nobody_else_sees_it(evening):
    gwen, ann = evening.gwen, evening.ann
    written = WRITTEN | {"send.to": [ann.id, evening.bob.id], "tolerance": "77"}
    form = gwen.open("/send/lockpick")
    for _ in range(2):
        listed = press(form, "Save as a draft", **written)
    (edit,) = listed.soup.select("[id^=edit-]")
    again = filled_in(View.visit(gwen.client, edit["href"]))
    assert {name: again[name] for name in written} == MultiDict(written).to_dict(flat=False)

    for path in ("", "/log", "/challenges", "/members", "/drafts"):
        assert "toll" not in ann.open(path).response.text
    (exported,) = json.loads(gwen.open("/export.json").response.text)["drafts"]
    assert (exported["to"], exported["outcomes"]["lose"]["effects"]) == (["Ann", "Bob"], {"hp": -2})

    gwen.open().press("Send")
    assert "It wants <b>gold</b>." in ann.open().words(".called")
    assert not gwen.open("/drafts").soup.select("[id^=draft-]")


@pytest.mark.parametrize("secret", [False, True])
def test_players_see_the_stakes_unless_secret_and_the_text_only_afterwards(evening, secret):
    written = {name: text for name, text in WRITTEN.items() if secret or name != "send.secret"}
    evening.gwen.send(**written, tolerance="2000")
    game = evening.ann.follow(".called a")
    for page in (evening.ann.open(), evening.ann.follow("[id^=more-]")):
        assert ("Knife" in page.text, "steps aside" in page.text) == (not secret, False)
    url = game.play_out().soup.form["action"]
    assert "It steps aside." in View.visit(evening.ann.client, url).words("#aftermath")
    assert "+ Knife (BB)" in evening.bob.open().words(".log")


@pytest.mark.parametrize("game_id", GAMES)
def test_a_preset_changes_only_the_games_options(evening, game_id):
    written = WRITTEN | {"send.to": evening.ann.id}
    form = evening.gwen.open(f"/send/{game_id}")
    for preset in GAMES[game_id].presets:
        shown = press(form, preset.name, **written)
        assert {name: filled_in(shown)[name][0] for name in written} == written
        assert shown.soup.select(".prospects")
        form = press(form, preset.name)
        assert filled_in(form)["title"] == [preset.name]
    assert not evening.ann.open().soup.select(".called")

    press(form, "Send the challenge")
    options = json.loads(evening.gwen.open("/export.json").response.text)["challenges"][0][
        "options"
    ]
    assert options.items() <= preset.options.plain.items()


def test_one_like_it_is_for_the_same_members_with_the_same_story(evening):
    cy = evening.device().join(evening.gwen.invitation, "Cy")
    written = WRITTEN | {"send.to": [evening.bob.id, cy.id]}
    evening.gwen.send(**written)
    like = evening.gwen.follow("[id^=more-]").soup.select_one("#like-it")["href"]
    again = filled_in(View.visit(evening.gwen.client, like))
    assert {name: again[name] for name in written} == MultiDict(written).to_dict(flat=False)


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("send.effects.near", "-2"),
        ("send.story", "x" * 1001),
        ("send.text.win", "a\0"),
        ("send.to", []),
    ],
)
def test_a_refused_field_is_marked_and_all_that_was_typed_is_kept(evening, name, typed):
    refused = press(
        evening.gwen.open("/send/lockpick"), "Save as a draft", **WRITTEN | {name: typed}
    )
    assert refused.invalid == [name]
    assert filled_in(refused)["send.effects.win"] == [WRITTEN["send.effects.win"]]
    assert all(fold.has_attr("open") for fold in refused.soup.select("details:has([aria-invalid])"))


def test_a_free_roll_sent_as_a_challenge_ends_with_a_way_back(evening, dice):
    assert evening.gwen.send("mutantor", mode="free", **WRITTEN).invalid == ["send.effects.win"]
    evening.gwen.send("mutantor", mode="free")
    rolled = evening.ann.follow(".called a").press("roll")
    for view in (rolled, View.visit(evening.ann.client, rolled.soup.form["action"])):
        assert "again" not in view.words("[data-game]").lower()
        assert view.words("[data-game] a.primary") == "Back to the table"


def test_a_draft_that_was_sent_from_another_tab_is_not_sent_again(evening):
    evening.gwen.send(**{"send.do": "save"})
    form = evening.gwen.follow("[id^=edit-]", "/drafts", htmx=False)
    evening.gwen.open().press("Send")
    refused = press(form, "Send the challenge", title="Changed")
    assert ("sent already" in refused.text, filled_in(refused)["title"]) == (True, ["Changed"])
    assert len(evening.ann.open().soup.select(".called")) == 1
