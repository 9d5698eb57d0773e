"""Follows docs/adding-a-game.md in a copy of the source, and then uses that copy for real."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from werkzeug import Client

from tests.groups.browsing import Device
from tests.server import ROOT, serving
from tests.site import View
from tests.wire import Wire

STORY = """
format = 1
title = "The bet"
start = "table"
[characters.hero]
[scenes.table]
text = "A stranger slides a die across."
[[scenes.table.choices]]
text = "Take the bet"
challenge = { game = "stick", need = 3 }
go = "dawn"
[endings.dawn]
text = "Morning comes."
victory = true
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The source, with the game's four folders and its line in the list."""
    copy = tmp_path_factory.mktemp("source")
    for tree in (ROOT, Path(__file__).parent):
        for folder in ("webgame", "templates", "static"):
            shutil.copytree(tree / folder, copy / folder, dirs_exist_ok=True)
    games = copy / "webgame/rules/games.py"
    games.write_text(games.read_text().replace('"mutantor",\n', '"mutantor",\n    "stick",\n'))
    return copy


@pytest.fixture(scope="module")
def server(source):
    (source / "data/adventures").mkdir(parents=True)
    (source / "data/adventures/bet.toml").write_text(STORY)
    with serving(source / "data", cwd=source) as running:
        yield running


@pytest.fixture
def client(server):
    return Client(Wire(server).forward)


def is_finished(view):
    return bool(view.soup.select("[data-game=stick]:not([data-status=playing])"))


@pytest.mark.parametrize("url", ["/play/stick", "/embed/stick?need=3"])
@pytest.mark.parametrize("htmx", [True, False])
def test_it_plays(client, url, htmx):
    assert is_finished(View.visit(client, url, htmx).play_out())


def test_it_is_in_the_daily(client):
    link = View.visit(client, "/daily").soup.select_one("a[href$='/stick']")
    assert is_finished(View.visit(client, link["href"]).play_out())


def test_it_is_a_challenge_in_an_adventure(client):
    scene = View.visit(client, "/adventures/bet", htmx=False).press("hero")
    challenge = scene.press(scene.soup.select_one("[name=choice]")["value"])
    assert challenge.play_out().press("on").soup.select_one("[data-ending=won]")


def test_it_is_a_round_and_a_challenge_in_a_group(client):
    gwen = Device(client).found(plays="on")
    assert is_finished(gwen.round("stick").play_out())
    gwen.send("stick", **{"send.to": gwen.id})
    assert is_finished(gwen.follow(".called a").play_out())


def test_it_has_a_coach_and_a_review(client):
    rolled = View.visit(client, "/play/stick?roller=own").press("roll", typed="2")
    assert rolled.press("advise").words(".advice b") == "twist"
    review = View.visit(client, rolled.press("stick").soup.select_one(".review-link")["href"])
    assert [cell.text for cell in review.soup.select(".review dd")][1:] == ["−33.3", "0 of 1"]


def test_it_has_odds(client, source):
    figures = json.loads(client.get("/api/odds/stick?need=6").text)["figures"]
    assert figures["success"]["exact"] == "11/36"
    command = [sys.executable, "-m", "webgame", "odds", "stick", "--need", "4", "--json"]
    printed = subprocess.check_output(command, cwd=source)
    assert json.loads(printed)["figures"]["success"]["exact"] == "3/4"


@pytest.mark.parametrize("url", ["/", "/rules/stick", "/embed?game=stick", "/odds/stick"])
def test_it_has_its_pages_in_its_own_style(client, url):
    view = View.visit(client, url)
    assert view.soup.select(".game-stick")
    assert view.soup.select("link[href$='/games/stick/style.css']")


def test_it_prints_with_an_example_and_in_a_gamebook(client):
    handout = View.visit(client, "/print/stick?need=3")
    assert "Need: 3." in handout.words(".paper")
    assert "Stuck on" in handout.words(".example + p")
    assert "Play Stick or twist Need: 3." in View.visit(client, "/print/gamebook/bet").text
