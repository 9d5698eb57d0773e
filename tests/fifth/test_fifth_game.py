"""Follows docs/adding-a-game.md, and checks that nothing else has to change."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.fifth.rules import GAME
from tests.fifth.solver import StickSolver
from tests.server import ROOT
from tests.site import View
from webgame import odds
from webgame.cli import main
from webgame.odds.games import ANALYSES, register
from webgame.rules.games import GAMES


@pytest.fixture(autouse=True)
def _registered(app):
    app.jinja_loader.searchpath.append(str(Path(__file__).with_name("templates")))
    register(GAME, StickSolver)
    yield
    del GAMES[GAME.id], ANALYSES[GAME.id]


@pytest.mark.parametrize("url", ["/play/stick", "/embed/stick?need=3"])
@pytest.mark.parametrize("htmx", [True, False])
def test_it_plays(client, url, htmx):
    assert View.visit(client, url, htmx).play_out().words(".verdict").startswith("Stuck on")


def test_it_is_in_the_daily(client):
    link = View.visit(client, "/daily").soup.select_one("a[href$='/stick']")
    assert View.visit(client, link["href"]).play_out().words(".verdict").startswith("Stuck on")


def test_it_has_a_coach_and_a_review(client):
    rolled = View.visit(client, "/play/stick?roller=own").press("roll", typed="2")
    assert rolled.press("advise").words(".prompt") == "Best: twist. Chance to win: 33%."
    review = View.visit(client, rolled.press("stick").soup.find("a", string="Review")["href"])
    assert "the choice was to stick. Better, by 33.3 points, was to twist." in review.text


def test_it_has_odds(client):
    assert odds.figures("stick") == {"success": Fraction(5, 9)}
    assert client.get("/api/odds/stick?need=6").json["figures"]["success"]["exact"] == "11/36"
    printed = CliRunner().invoke(main, ["odds", "stick", "--need", "4", "--json"]).stdout
    assert json.loads(printed)["figures"]["success"]["exact"] == "3/4"


@pytest.mark.parametrize("url", ["/", "/rules/stick", "/embed?game=stick", "/odds/stick"])
def test_it_has_its_pages(client, url):
    view = View.visit(client, url)
    assert (view.status, "Stick or twist" in view.text) == (200, True)


def test_no_code_outside_a_games_own_files_compares_its_id():
    ids = "23|lockpick|combat|mutantor"
    branch = re.compile(rf"""(==|!=| in) *[(\[]?["']({ids})["']|["']({ids})["'] *(==|!=)""")
    files = [*(ROOT / "webgame").rglob("*.py"), *(ROOT / "templates").rglob("*.html")]
    assert len(files) > 100
    assert [path.name for path in files if branch.search(path.read_text("utf-8"))] == []
