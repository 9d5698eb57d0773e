"""The links and the cookie of version 1 mean what they meant, whatever the model now says."""

import json
from hashlib import sha256

import pytest

from tests.formats import FIXTURES
from tests.site import View, make_app
from tests.sprint.playing import puzzle, score, seconds_left, solve, start, stop
from webgame.sprint.course import levels

FROZEN = json.loads((FIXTURES / "sprint-1.json").read_bytes())


def written(dice, target):
    return f"{''.join(map(str, dice))}={target}"


def test_the_levels_are_as_they_were():
    table = "\n".join(" ".join(written(*deal) for deal in level) for level in levels())
    assert sha256(table.encode()).hexdigest() == FROZEN["levels_sha256"]


@pytest.mark.parametrize("link", FROZEN["links"])
def test_an_old_link_gives_the_same_puzzles_under_any_keys(client, link):
    view = start(client, url=link)
    for expected in FROZEN["links"][link].split():
        assert written(*puzzle(view)) == expected
        view = solve(view)
    assert score(view) == 30


def test_an_old_cookie_goes_on_from_the_middle_of_a_sum(tmp_path, clock):
    client, clock.now = make_app(tmp_path, **FROZEN["keys"]).test_client(), FROZEN["now"]
    client.set_cookie("webgame.sprint", FROZEN["cookie"], path="/sprint")
    view = View.visit(client, "/sprint")
    assert (score(view), seconds_left(view), len(puzzle(view)[0])) == (2, 140, 3)
    assert view.words(".signs [aria-pressed=true]") == "×"
    assert "14 to beat" in view.words(".scoreline")
    puzzles = FROZEN["links"]["/sprint/1-t14-9f3ac210"].split()
    view = view.press("undo")
    assert [written(*puzzle(view)), written(*puzzle(solve(view)))] == puzzles[3:5]
    assert stop(client).words(".standing") == "Your friend's 14 stands. That equals your best."
    played = View.visit(client, FROZEN["played"])
    assert played.soup.select("[data-practice]")
    assert played.words(".terms").endswith("Your best is 4.")
