"""The daily's results as the table, the standings and a round's page show them."""

import json

import pytest
from flask import render_template_string

from tests.groups.browsing import Device
from tests.groups.party import Party
from tests.site import View
from webgame.groups import limits, playing, standings
from webgame.groups.dashboard import pending_challenges, read_dashboard


@pytest.fixture
def crowd(app):
    """A full group, and the member who comes last by name."""
    party = Party(app.extensions["groups"])
    party.gwen.does(playing.start)
    return party, [party.join(f"Player {n:02}") for n in range(limits.MEMBERS - 3)][-1]


def names(board):
    return [cell.get_text() for cell in board.select("tbody th")]


def test_the_table_shows_the_leaders_and_the_viewer_and_leads_to_the_rest(app, crowd):
    party, last = crowd
    party.add_past_rounds(7, newest=0)
    device = Device(app.test_client()).enter(party.private_link(last))
    table = device.open()
    boards = table.soup.select(".board")
    assert [names(board)[standings.LEADERS :] for board in boards] == [["Player 46"]] * 3
    daily = table.soup.select_one("section:has(#daily)"), table.soup.select_one(".spans")
    assert sum(len(part.encode()) for part in daily) < 12_500

    assert table.words("#others-today") == "46 more in Standings"
    everyone = device.follow("#others-today").soup.select(".board")
    assert [len(names(board)) for board in everyone] == [limits.MEMBERS] * 3


def test_the_table_shows_a_round_under_way_before_those_who_have_not_begun(app, crowd):
    party, last = crowd
    last.move(last.round("lockpick"))
    table = Device(app.test_client()).enter(party.private_link(party.ann)).open()
    assert names(table.soup.select_one(".by-game"))[0] == "Player 46"


def test_the_table_does_no_more_work_in_an_old_group(app):
    def steps_of_sqlite(tx):
        steps, sqlite = [], tx.store.connection.connection.driver_connection
        sqlite.set_progress_handler(lambda: steps.append(1), 1)
        read_dashboard(tx), pending_challenges(tx)
        sqlite.set_progress_handler(None, 1)
        return len(steps)

    young, old = (Party(app.extensions["groups"]) for _ in range(2))
    young.add_past_rounds(8, newest=0)
    old.add_past_rounds(200, newest=0)
    for party, past in ((young, 5), (old, 40)):
        for _ in range(past):
            party.ann.finish(party.ann.attempt_at(party.send("23", party.ann)))
        party.send()
    assert old.ann.reads(steps_of_sqlite) < 1.2 * young.ann.reads(steps_of_sqlite)


def test_gold_takes_a_win(evening, app):
    evening.ann.round("23").play_out()
    board = evening.ann.open("/standings")
    assert (board.words(".own .place"), board.soup.select(".gold")) == ("1", [])
    with app.extensions["groups"].store("write") as store:
        store.add_to_totals(evening.ann.id, wins=1, played=1)
    assert len(evening.ann.open("/standings").soup.select(".gold")) == 1


@pytest.mark.parametrize(
    ("cost", "words"),
    [
        (0, "nothing"),
        (4_000, "&lt;1% of a win"),
        (453_000, "45% of a win"),
        (996_000, "1 win"),
        (1_260_000, "1.3 wins"),
        (1_234_500_000, "1,234.5 wins"),
    ],
)
def test_mistakes_are_counted_in_wins(app, cost, words):
    with app.test_request_context():
        assert render_template_string("{{ in_wins(cost) }}", cost=cost) == words


def test_a_round_that_has_closed_is_shown_as_unfinished_everywhere(evening, clock):
    url = evening.ann.round("lockpick").press("roll").soup.form["action"]

    def shown():
        board = evening.bob.open("/standings?day=2026-03-04").soup.select_one(".round a")
        own, watched = (View.visit(device.client, url) for device in (evening.ann, evening.bob))
        (result,) = json.loads(evening.gwen.open("/export.json").response.text)["results"]
        return (
            board["aria-label"].split()[-1],
            own.words(".how").lower(),
            watched.words(".how").lower(),
            result["result"],
            watched.words("[data-game] footer p"),
        )

    clock.set("2026-03-05T19:00Z")
    assert shown() == (*["playing"] * 4, "Watching Ann")
    clock.set("2026-03-06T00:00Z")
    assert shown() == (*["unfinished"] * 4, "Left unfinished by Ann")
