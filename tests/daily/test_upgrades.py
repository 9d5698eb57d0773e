"""A round keeps the table that it was played on, however late the host upgrades."""

import json
from datetime import date, datetime
from hashlib import sha256

import pytest

from tests.daily.playing import finish, open_round, record_of, shared
from tests.daily.test_transfer import accept, link_of
from tests.server import ROOT
from tests.site import View
from webgame.rules.games import GAMES
from webgame.rules.schedule import daily_options

BEFORE_PUSHES, WITH_PUSHES = (
    json.loads((ROOT / "tests/fixtures" / name).read_text("utf-8"))
    for name in ("daily-1-late.json", "daily-2.json")
)
GAME = GAMES["mutantor"]
FIRST_DAY = date(2027, 1, 18).toordinal()


@pytest.fixture(params=[BEFORE_PUSHES, WITH_PUSHES], ids=["version 1", "version 2"])
def kept(request, client, clock):
    clock.now = datetime.fromisoformat(request.param["now"])
    client.set_cookie("webgame.daily", request.param["cookie"], path="/daily")
    return request.param


def assert_as_it_was(client, finished):
    assert record_of(open_round(client, GAME.id, finished["date"])).text == finished["record"]
    assert task_shown(client, finished["date"]) == finished["task"]
    assert shared(client) == finished["shared"]


def task_shown(client, day):
    page = open_round(client, GAME.id, day)
    return page.soup.select_one("meta[name=description]")["content"]


def test_a_finished_round_keeps_its_game_its_task_and_its_result(client, kept):
    assert_as_it_was(client, kept["finished"])
    finish(client, "lockpick", "2027-06-07")  # Which writes the cookie anew.
    assert_as_it_was(client, kept["finished"])


def test_a_round_that_was_begun_goes_on_under_the_same_settings(client, kept):
    begun = kept["begun"]
    assert f"{begun['task']} Resume" in View.visit(client, f"/daily/{begun['date']}").text
    assert record_of(finish(client, GAME.id, begun["date"])).text == begun["played out"]
    assert task_shown(client, begun["date"]) == begun["task"]


def test_a_link_to_another_device_carries_the_table(app, client, kept):
    for link in (kept["link"], link_of(client)):
        other = app.test_client()
        accept(other, link)
        assert_as_it_was(other, kept["finished"])


def test_a_round_not_yet_begun_has_the_new_table(client, kept):
    assert "pushes" in task_shown(client, "2027-06-07")
    assert record_of(finish(client, GAME.id, "2027-06-07")).options.pushes > 0


def test_pushes_begin_on_their_day_and_a_year_of_them_is_as_it_was_released():
    assert daily_options(FIRST_DAY - 1, GAME).pushes == 0
    frozen = WITH_PUSHES["schedule"]
    rounds = [
        [daily_options(day, GAME, salt).plain[name] for name in frozen["options"]]
        for salt in ("", "k3v9x2m7qa")
        for day in range(FIRST_DAY, FIRST_DAY + 364)
    ]
    assert sha256(json.dumps(rounds).encode()).hexdigest() == frozen["digest"]
