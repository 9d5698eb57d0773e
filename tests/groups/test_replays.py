"""The replay of a member's game."""

from urllib.parse import urlsplit

import pytest

from tests.site import View


def replay_url(view):
    return view.soup.find("a", string="Replay")["href"]


def test_a_replay_names_its_player_and_leads_back_at_every_step(evening):
    ended = evening.ann.round("lockpick").play_out()
    evening.bob.round("lockpick").play_out()
    replay = View.visit(evening.bob.client, replay_url(ended))
    for page in (replay, View.visit(evening.bob.client, replay.soup.select_one("#first")["href"])):
        assert page.words("h1") == "Ann’s replay Daily Columns, Wednesday 4 March"
        ways_back = [link["href"] for link in page.soup.select(".whose-replay a")]
        assert ways_back == [evening.bob.table, ended.soup.form["action"]]


def test_its_link_to_share_opens_for_anyone_and_tells_nothing_of_the_group(evening):
    url = replay_url(evening.ann.round("lockpick").play_out())
    replay, stranger = View.visit(evening.ann.client, url), evening.device().client
    assert stranger.get(url).status_code == 404
    shared = View.visit(stranger, urlsplit(replay.words("#link")).path)
    assert shared.words("#verdict") == replay.words("#verdict") != ""
    assert not any(word in shared.response.text for word in ("Ann", evening.ann.table))


@pytest.mark.parametrize("what", ["round", "challenge"])
def test_it_is_hidden_from_one_who_has_the_same_dice_to_play(evening, what):
    def play(device):
        return (
            device.round("lockpick") if what == "round" else device.follow(".called a")
        ).play_out()

    evening.gwen.send(**{"send.same": "on"})
    url = replay_url(play(evening.ann))
    assert evening.bob.client.get(url).status_code == 403
    play(evening.bob)
    assert evening.bob.client.get(url).status_code == 200


def test_a_game_that_is_not_over_has_none(evening):
    game = evening.ann.round("lockpick")
    for view in (game, game.press("roll")):
        assert evening.ann.client.get(f"{view.soup.form['action']}/replay").status_code == 409
