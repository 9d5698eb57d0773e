"""Exports that take many parts: in the app, and from a real server to readers that stall or go."""

import csv
import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection, IncompleteRead

import pytest

from tests.groups.browsing import Device
from tests.groups.party import KEY, Party
from tests.server import eventually, serving
from tests.wire import Wire
from webgame.groups import export, limits, membership
from webgame.groups.errors import Outsider
from webgame.groups.transactions import Groups


def parts_of(party, name=None):
    def read():
        return party.groups.reading(party.gwen.credentials)

    return export.as_csv(name, read) if name else export.as_json(read)


def test_no_connection_is_held_between_parts_and_every_result_comes_once_in_order(party, clock):
    party.add_past_rounds(days=30)
    begun = party.ann.round("lockpick")
    party.ann.move(begun)
    parts, moves = [], 0
    for part in parts_of(party):
        assert party.groups.database.engine.pool.checkedout() == 0
        assert part.count("\n") <= export.ROWS_PER_PART
        parts.append(part)
        if not party.ann.look(begun).attempt.over:  # Play goes on meanwhile.
            clock.now, moves = clock.now + 1, moves + bool(party.ann.move(begun))
    results = json.loads("".join(parts))["results"]
    assert moves > 3
    assert len({(r["nickname"], r["day"], r["game"]) for r in results}) == len(results) == 361
    assert [r["time"] for r in results] == sorted(r["time"] for r in results)
    assert len(list(csv.reader("".join(parts_of(party, "results")).splitlines()))) == 362


def test_an_old_game_that_moves_and_a_new_member_leave_an_export_whole(party, clock):
    old = party.bob.round("lockpick")
    party.bob.move(old)
    clock.now += 60
    party.add_past_rounds(days=30, changed=clock.now)
    parts = parts_of(party, "results")
    begun = [next(parts), next(parts)]
    assert '"playing"' in begun[1]

    clock.now += 60
    party.bob.finish(old)
    late = party.join("Late")
    late.finish(late.round("combat"))
    party.send("combat")
    assert len(list(csv.reader("".join([*begun, *parts]).splitlines()))) == 1 + 361


def test_an_export_ends_with_the_game_masters_link_and_a_csv_says_so(party):
    party.add_past_rounds(days=30)
    parts = parts_of(party, "results")
    next(parts)
    party.gwen.does(membership.renew_link, party.gwen.id)
    assert export.CUT_SHORT in next(parts)
    with pytest.raises(Outsider):
        next(parts)


def test_only_a_few_exports_are_under_way_at_once(app):
    def begin(device):
        return stack.enter_context(device.client.get(f"{device.table}/export.json"))

    first, *others, last = (Device(app.test_client()).found() for _ in range(limits.ALL_EXPORTS))
    with ExitStack() as stack:
        clicks = [begin(first) for _ in range(4)]
        assert [click.status_code for click in clicks] == [200, 200, 429, 429]
        assert "look in your downloads" in clicks[-1].text
        assert f'href="{first.table}">Back to the group' in clicks[-1].text
        assert {begin(device).status_code for device in others} == {200}
        assert "other groups" in begin(last).text
        clicks[0].close()
        assert begin(last).status_code == 200
        assert clicks[1].json["version"] == 2
        assert begin(first).status_code == 200
    for _ in range(2 * limits.ALL_EXPORTS):
        assert first.open("/export/nothing.csv").status == 404


@pytest.fixture
def large(tmp_path):
    """The private link of a game master whose export is more than a socket's buffers hold."""
    with closing(Groups(tmp_path / "groups.sqlite3", KEY)) as groups:
        party = Party(groups)
        party.add_past_rounds(days=100, headline="x" * 20_000)
        return party.private_link(party.gwen)


def begin_download(server, device):
    """A reply of which only the headers have been read."""
    cookies = device.open().response.request.headers["Cookie"]
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.connect()
    connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
    headers = {"Cookie": cookies, "Connection": "close"}
    connection.request("GET", f"{device.table}/export.json", headers=headers)
    return connection.getresponse()


def test_four_clicks_on_export_hold_up_nobody(tmp_path, large):
    with serving(tmp_path, DICE_KEY=KEY.decode()) as server, ExitStack() as stack:
        gwen = Wire(server).device().enter(large)
        clicks = [stack.enter_context(begin_download(server, gwen)) for _ in range(4)]
        assert [click.status for click in clicks] == [200, 200, 429, 429]
        assert (
            Wire(server).device().found(plays="on").round("lockpick").play_out().outcome
            != "playing"
        )
        clicks[0].close()
        eventually(lambda: stack.enter_context(begin_download(server, gwen)).status == 200)
        assert len(json.load(clicks[1])["results"]) == 1200


def test_a_download_that_stalls_is_broken_off_and_makes_room(tmp_path, large):
    settings = {"DICE_KEY": KEY.decode(), "TIMEOUT": "1"}
    program = "tests.hosting.echo_server", "serve"
    with serving(tmp_path, program=program, **settings) as server, ExitStack() as stack:
        gwen = Wire(server).device().enter(large)
        stalled = [stack.enter_context(begin_download(server, gwen)) for _ in range(2)]
        for _ in stalled:
            eventually(lambda: stack.enter_context(begin_download(server, gwen)).status == 200)
        with pytest.raises(IncompleteRead):
            stalled[0].read()
