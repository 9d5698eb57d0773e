"""Playing the daily through its pages."""

import json
from datetime import date

from tests.server import ROOT
from tests.site import View
from webgame.web.urls import record_from

TODAY = date(2026, 3, 2)
PINNED = json.loads((ROOT / "tests/fixtures/daily-1.json").read_text("utf-8"))


def open_round(client, game="23", day=TODAY, htmx=True):
    return View.visit(client, f"/daily/{day}/{game}", htmx)


def finish(client, game="23", day=TODAY):
    return open_round(client, game, day).play_out()


def record_of(view):
    return record_from(view.soup.select_one("a[href*='/replay/']")["href"].rpartition("/")[2])


def streak(client):
    return int(View.visit(client, "/daily").words(".streak b"))


def shared(client, url="/daily"):
    return View.visit(client, url).soup.select_one("textarea[readonly]").text


def cookie(client):
    return client.get_cookie("webgame.daily", path="/daily")


def live_in(client, zone):
    """Does what the daily's script does."""
    client.set_cookie("webgame.zone", zone, path="/daily")


def today(client):
    return date.fromisoformat(View.visit(client, "/daily").soup.time["datetime"])


def finish_today(client, game="23"):
    return finish(client, game, today(client))
