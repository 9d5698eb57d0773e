"""The TV: who may open and change it, what it follows, and what it never shows."""

import re
from urllib.parse import urlsplit

import pytest

from tests.groups.browsing import Device
from tests.groups.party import Party
from tests.site import View
from webgame.groups import challenges, drafts, free_roller, links, tv
from webgame.groups.errors import Forbidden
from webgame.rules.games import GAMES

OUTCOMES = {"win": ("Gold glitters.", "+2 hp"), "lose": ("An alarm rings.", "-3 hp")}
TOUGH = "Ogre: B1 B1 B1 B2 B2 B2 B3 B3"


class Tv:
    """A screen that has the TV's link open, and polls as tv.js does."""

    def __init__(self, app, party):
        group = party.gwen.reads(lambda tx: tx.group)
        self.secret = links.tv_link(party.groups.key, group)
        self.client, self.url = app.test_client(), f"/groups/{group.id}/tv/{self.secret}"
        self.view = View.visit(self.client, self.url)

    def poll(self):
        reply = self.client.get(self.view.soup.main["data-poll"])
        if reply.status_code == 200:
            self.view = View(self.client, reply)
        return reply.status_code

    def now(self):
        assert self.poll() in (200, 204)
        return self.view

    @property
    def rolling(self):
        return self.now().words(".tv-game > header h2")


@pytest.fixture
def table(app):
    return Party(app.extensions["groups"])


@pytest.fixture
def screen(app, table):
    return Tv(app, table)


def device_of(app, party, person):
    return Device(app.test_client()).enter(party.private_link(person))


def test_the_screen_needs_no_joining_and_sets_no_cookie(screen):
    assert screen.view.words(".tv-idle h2") == "Thursday night"
    assert "Set-Cookie" not in screen.view.response.headers
    assert screen.client.post(screen.url).status_code == 405


def test_a_wrong_secret_looks_like_no_group(app, table, screen):
    other = Tv(app, Party(table.groups))
    invitation = links.invitation(table.groups.key, table.group)
    nowhere = screen.client.get(f"/groups/nosuchgroup2/tv/{screen.secret}")
    assert nowhere.status_code == 404
    for secret in ("wrong", "é", other.secret, invitation):
        reply = screen.client.get(f"/groups/{table.group.id}/tv/{secret}")
        assert (reply.status_code, reply.text) == (404, nowhere.text)


def test_the_secret_opens_nothing_else(table, screen):
    for path in ("join/{}", f"key/{table.gwen.id}/{{}}", "tv?secret={}"):
        url = f"/groups/{table.group.id}/{path.format(screen.secret)}"
        assert screen.client.get(url).status_code == 404
        assert screen.client.post(url, data={"nickname": "Eve", "do": "show"}).status_code == 404


@pytest.mark.parametrize("action", ["replace", "show", "hide"])
def test_only_the_groups_master_has_its_settings(app, table, screen, action):
    url, before = f"/groups/{table.group.id}/tv", table.gwen.reads(lambda tx: tx.group)
    for client, status in (
        (app.test_client(), 404),
        (device_of(app, table, table.ann).client, 403),
        (Device(app.test_client()).found("Another").client, 404),
    ):
        for reply in (client.get(url), client.post(url, data={"do": action})):
            assert reply.status_code == status
            assert screen.secret not in reply.text
    assert table.gwen.reads(lambda tx: tx.group) == before


def test_the_changes_themselves_need_the_master(party):
    with pytest.raises(Forbidden):
        party.ann.does(tv.replace_link)
    with pytest.raises(Forbidden):
        party.ann.does(tv.show_invitation, True)


def test_replacing_the_link_ends_the_old_one(app, table, screen):
    gwen = device_of(app, table, table.gwen)
    assert urlsplit(gwen.open("/tv").words("#tv-link")).path == screen.url
    assert gwen.post("/tv", do="other").status == 409
    assert screen.poll() == 204
    page = gwen.open("/tv").press("Replace it")
    assert "replaced" in page.words(".confirmed")
    assert screen.poll() == screen.client.get(screen.url).status_code == 404
    assert screen.client.get(page.soup.select_one("#open-tv")["href"]).status_code == 200


def test_the_invitation_shows_only_while_it_is_turned_on(app, table, screen):
    gwen = device_of(app, table, table.gwen)
    assert not screen.now().soup.select(".qr")
    assert "now shows" in gwen.open("/tv").press("Show").words(".confirmed")
    code = screen.now().soup.select_one(".qr svg")
    assert code == gwen.open("/manage").soup.select_one(".qr svg")
    table.send()
    assert screen.now().soup.select_one("aside .qr svg") == code
    assert "no longer" in gwen.open("/tv").press("Hide").words(".confirmed")
    assert not screen.now().soup.select(".qr")


def test_a_poll_is_empty_until_a_move_or_a_wound(table, screen):
    attempt = table.ann.attempt_at(table.send())
    table.ann.move(attempt)
    assert [screen.poll(), screen.poll()] == [200, 204]
    table.ann.move(attempt)
    assert [screen.poll(), screen.poll()] == [200, 204]
    table.set_sheet(table.bob, hp=3)
    assert screen.now().words(f"#tv-{table.bob.id} b") == "3/10"


def test_only_players_are_listed(screen):
    assert [name.text for name in screen.view.soup.select("#tv-party bdi")] == ["Ann", "Bob"]


@pytest.mark.parametrize("game_id", GAMES)
def test_no_game_has_a_control_or_speaks_to_the_viewer(table, screen, game_id):
    attempt, over = table.ann.attempt_at(table.send(game_id)), False
    while not over:
        over = table.ann.move(attempt).attempt.over
        assert screen.rolling == "Ann"
        assert screen.view.soup.select(f"[inert] [data-game='{game_id}']")
        assert not screen.view.soup.select("a, button:enabled, input:not([type=hidden])")
        assert not re.search(r"\b(you|your|tap)\b", screen.view.text, re.IGNORECASE)


def test_it_stays_with_one_player_while_they_keep_moving(table, screen, clock):
    challenge = table.send()
    ann, bob = (person.attempt_at(challenge) for person in (table.ann, table.bob))
    assert screen.now().words(".tv-challenge h2") == "The vault door"
    for _ in range(3):
        table.ann.move(ann)
        assert screen.rolling == "Ann"
        clock.now += 4
        table.bob.move(bob)
        assert screen.rolling == "Ann"
        clock.now += 4
    clock.now += tv.HOLD - 8
    assert screen.rolling == "Bob"
    table.ann.move(ann)
    clock.now += tv.HOLD - 1  # Bob's last move is older than the hold, but he has just come on.
    assert screen.rolling == "Bob"
    clock.now += 1
    assert screen.rolling == "Ann"


def test_a_result_stays_up_and_then_the_table_is_idle(table, screen, clock):
    table.ann.finish(table.ann.attempt_at(table.send(to=table.ann)))
    clock.now += tv.RESULT - 1
    assert screen.now().words(".verdict")
    clock.now += tv.HOLD
    assert screen.now().soup.select(".tv-idle")
    assert re.match("Ann (won|lost) “The vault door”", screen.view.words("#tv-results"))


def test_an_abandoned_game_gives_way_to_its_challenge_and_then_to_nothing(table, screen, clock):
    table.ann.move(table.ann.attempt_at(table.send()))
    clock.now += tv.ABANDONED - 1
    assert screen.rolling == "Ann"
    clock.now += 1
    assert screen.now().words(".tv-news") == "Ann is playing."
    clock.now += tv.FORGOTTEN
    assert screen.now().soup.select(".tv-idle")


def test_a_game_that_is_called_off_leaves_at_once(table, screen):
    challenge = table.send()
    table.ann.move(table.ann.attempt_at(challenge))
    assert screen.rolling == "Ann"
    table.gwen.does(challenges.withdraw, challenge.id)
    assert screen.now().soup.select(".tv-idle")


def test_a_free_roll_is_shown(table, screen):
    table.bob.move(free_roller.blank(table.bob.member).id, "roll")
    assert screen.rolling == "Bob"
    assert screen.view.words("#tv-results").startswith("Bob rolled")


def test_between_turns_it_says_who_is_next(table, screen, clock):
    fight = table.send("combat", turns="order", order=[table.bob.id], opponent=TOUGH)
    assert screen.now().words(".tv-news") == "It is Bob’s turn."
    assert [name.text for name in screen.view.soup.select(".tv-tries bdi")] == ["Bob", "Ann"]
    table.set_sheet(table.bob, weapon=["Twig: B 1x"])
    table.bob.move(table.bob.attempt_at(fight))
    assert screen.rolling == "Bob"
    table.gwen.does(challenges.call_off_attempt, table.bob.attempt_at(fight))
    assert screen.now().words(".tv-news") == "It is Ann’s turn."
    assert "Ogre" in screen.view.words(".party-foe")
    table.ann.finish(table.ann.attempt_at(fight))
    assert screen.rolling == "Ann"
    clock.now += tv.HOLD
    assert screen.now().words(".tv-news") in ("The party has won.", "The party has lost.")


def test_it_never_shows_a_draft(table, screen):
    draft = table.gwen.does(drafts.save, table.plan(title="The dragon", story="It wakes."))
    assert not re.search("dragon|wakes", screen.now().response.text)
    table.gwen.does(drafts.send, draft.id)
    assert re.search("dragon.*wakes", screen.now().text)


@pytest.mark.parametrize("game_id", GAMES)
def test_it_never_shows_the_daily(table, screen, game_id):
    before, attempt = screen.view.soup.main.decode_contents(), table.ann.round(game_id)
    for play in (table.ann.move, table.ann.finish):
        play(attempt)
        asked = View.visit(screen.client, f"{screen.url}?following={attempt}&since={2**40}")
        assert screen.now().soup.main.decode_contents() == before
        assert asked.soup.main.decode_contents() == before


@pytest.mark.parametrize("game_id", GAMES)
def test_it_never_shows_dice_that_someone_has_still_to_play(table, screen, game_id):
    challenge = table.send(game_id, same_dice=True)
    ann, bob = (person.attempt_at(challenge) for person in (table.ann, table.bob))
    table.ann.move(ann)
    assert screen.now().words(".tv-news").startswith("Ann is playing.")
    table.bob.move(bob)
    assert screen.now().words(".tv-news").startswith("2 are playing.")
    headline = table.ann.finish(ann).attempt.headline
    asked = View.visit(screen.client, f"{screen.url}?following={ann}&since={2**40}")
    for view in (screen.now(), asked):
        assert view.words(".tv-game > header h2") != "Ann"
        assert headline not in view.text
    table.bob.move(bob)
    assert screen.rolling == "Bob"  # Nobody else has them to play now.


def test_a_finished_game_is_hidden_from_one_who_has_not_begun(table, screen):
    ann = table.ann.attempt_at(table.send(same_dice=True))
    headline = table.ann.finish(ann).attempt.headline
    assert not screen.now().soup.select(".panel")
    assert headline not in screen.view.text


@pytest.mark.parametrize("secret", [False, True])
def test_an_outcome_shows_only_when_reached_by_the_last_player_and_not_secret(
    table, screen, clock, secret
):
    def told():
        return [key for key, (text, _) in OUTCOMES.items() if text in screen.now().response.text]

    challenge = table.send(outcomes=OUTCOMES, secret=secret)
    assert told() == []
    table.ann.finish(table.ann.attempt_at(challenge))
    assert told() == []
    clock.now += tv.HOLD
    won = table.bob.finish(table.bob.attempt_at(challenge)).attempt.outcome == "won"
    assert told() == ([] if secret else ["win" if won else "lose"])


def test_its_queries_run_on_every_database(party):
    party.ann.finish(party.ann.round("lockpick"))
    attempt = party.bob.finish(party.bob.attempt_at(party.send())).attempt
    secret = links.tv_link(party.groups.key, party.group)
    with tv.watching(party.groups, party.group.id, secret) as tx:
        shown = tx.screen(tv.TvFocus())
    assert shown.game == attempt
    assert [line.attempt_id for line in shown.results] == [attempt.id]
