"""The list of a device's groups, on `/groups` and on `/daily`."""

import json

import pytest

from tests.formats import FIXTURES
from tests.groups.browsing import Device
from tests.groups.frozen import FACTS
from tests.site import View
from webgame.web.views.groups import bookmarks

FROZEN = json.loads((FIXTURES / "bookmarks-2.json").read_bytes())


def listed(client, url="/groups", selector=".presets a"):
    return {a["href"]: a.get_text() for a in View.visit(client, url).soup.select(selector)}


def in_daily(client):
    return listed(client, "/daily", ".your-groups a")


def test_the_daily_leads_a_member_to_their_group_until_they_sign_out(evening):
    ann = evening.ann
    assert not in_daily(evening.device().client)
    assert in_daily(ann.client) == {f"{ann.table}#daily": "Thursday night"}
    assert ann.open().soup.select("#daily")
    ann.post("/sign-out")
    assert not in_daily(ann.client)


def test_the_daily_offers_the_groups_last_visited_and_leads_to_the_others(app):
    client = app.test_client()
    first, *_ = [Device(client).found(name) for name in "ABCD"]
    first.open()
    assert list(in_daily(client).values()) == ["A", "D", "C", "All your groups"]


@pytest.mark.parametrize(("name", "whole"), [("Thursday night", True), ("🎲" * 117, False)])
def test_fifty_groups_are_listed_from_a_small_cookie(app, name, whole):
    client = app.test_client()
    devices = [Device(client).found(f"{n} {name}") for n in range(bookmarks.MOST + 1)]
    found = listed(client)
    assert list(found) == [device.table for device in devices[:0:-1]]
    assert all(text.endswith(name if whole else "🎲…") for text in found.values())
    for path, most in [("/groups", 2002), ("/daily", 402)]:
        assert len(client.get_cookie(bookmarks.COOKIE, path=path).value) <= most
    assert "Set-Cookie" not in devices[-1].open().response.headers


def test_version_1_is_read_and_its_groups_reach_the_daily_at_the_next_visit(evening):
    client = evening.ann.client
    client.delete_cookie(bookmarks.COOKIE, path="/daily")
    client.set_cookie(bookmarks.COOKIE, FACTS["cookies"][bookmarks.COOKIE], path="/groups")
    assert list(listed(client)) == [FACTS["table"]]
    evening.ann.open()
    assert list(listed(client)) == [evening.ann.table, FACTS["table"]]
    assert len(in_daily(client)) == 2


def test_version_2_is_read(app):
    client = app.test_client()
    client.set_cookie(bookmarks.COOKIE, FROZEN["cookie"], path="/groups")
    assert list(listed(client).items()) == [(f"/groups/{i}", name) for i, name in FROZEN["groups"]]


@pytest.mark.parametrize("junk", ["", "2.", "2.!!!", "2.__8", "2.YWFhYWFhYWFhYWFh", "3.e30", "2.é"])
def test_a_cookie_that_cannot_be_read_lists_nothing(app, junk):
    client = app.test_client()
    client.set_cookie(bookmarks.COOKIE, junk)
    assert (listed(client), in_daily(client)) == ({}, {})
    assert client.get("/daily").status_code == 200
