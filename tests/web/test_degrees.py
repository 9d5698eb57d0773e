"""Where a player reads a result's degree."""

import pytest

from tests.site import View
from webgame.rules.games import GAMES


@pytest.mark.parametrize("area", ["play", "daily/2024-02-29"])
@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_finished_panel_names_a_degree_of_its_outcome(client, game, area):
    start = View.visit(client, f"/{area}/{game.id}")
    assert not start.words(".degree")
    ended = start.play_out()
    won = {words.name: degree.won for degree, words in game.degrees.items()}
    assert won[ended.words(".degree")] == (ended.outcome == "won")


def test_a_replay_explains_the_degree_and_the_grade(client):
    rolled = View.visit(client, "/play/23?roller=own").press("roll", typed="3641")
    ended = rolled.press("hint").press("=", typed="3*6+4+1")
    assert ended.words(".degree") == "With help"
    assert "medium: about 10 seconds" in ended.words(".prompt")
    replay = View.visit(client, ended.soup.select_one(".review-link")["href"])
    assert replay.words("#degree") == "With help: solved with one hint or more."
    assert "about 10 seconds" in replay.words(".review")


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_rules_page_gives_each_degree_as_our_ruling(client, game):
    page = View.visit(client, f"/rules/{game.id}")
    assert "our ruling" in page.words("#degrees + p")
    listed = page.words("#degrees ~ ul").lower()
    for words in game.degrees.values():
        assert words.name.lower() in listed
        assert words.meaning.lower() in listed
