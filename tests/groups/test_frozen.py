"""A group as each release stored it. These files never change: later releases must open them."""

import json
import shutil
from contextlib import closing

import pytest

from tests.groups.browsing import Device
from tests.groups.frozen import FACTS, FROZEN, put_first_database
from tests.site import View, make_app
from webgame.storage import snapshot
from webgame.storage.database import Database
from webgame.storage.location import DATABASE_FILE

FORMS = ["0001 in sqlite", "0001 in postgresql", "0002 in sqlite"]
FORMS += ["a snapshot in sqlite", "a snapshot in postgresql"]


@pytest.fixture(params=FORMS)
def app(request, tmp_path, solvers, clock):
    url = request.getfixturevalue("postgres_url") if "postgresql" in request.param else ""
    if "0001" in request.param:
        put_first_database(tmp_path, url)
    elif "0002" in request.param:
        shutil.copy(FROZEN.with_name("database-0002.sqlite3"), tmp_path / DATABASE_FILE)
    else:
        database = Database(url or tmp_path / DATABASE_FILE)
        with closing(database), FROZEN.with_name("database-0001.jsonl").open("rb") as source:
            snapshot.load(database, source)
    app = make_app(tmp_path, solvers, DATABASE_URL=url, **FACTS["keys"])
    with closing(app.extensions["groups"]) as groups:
        groups.clock = clock
        yield app


def test_old_links_cookies_and_games_in_progress_go_on_with_the_same_dice(app):
    gwen = Device(app.test_client()).enter(FACTS["private_link"])
    assert gwen.invitation == FACTS["invitation"]
    export = json.loads(gwen.open("/export.json").response.text)
    assert export["group"] == FACTS["export"]["group"]
    for part in ("members", "challenges", "results", "log"):
        for row, old in zip(export[part], FACTS["export"][part], strict=True):
            assert row.items() >= old.items()

    ann = Device(app.test_client())
    ann.table = FACTS["table"]
    for name, value in FACTS["cookies"].items():
        ann.client.set_cookie(name, value, path="/groups")
    assert View.visit(ann.client, "/groups").words(".presets") == "Thursday night"
    for url, verdict in FACTS["verdicts"].items():
        assert View.visit(ann.client, url).play_out().words(".verdict") == verdict
    roller = ann.follow("#roller")
    for _ in range(6):
        roller = roller.press(roller.soup.select_one("button[name=move][data-focus]")["value"])
    assert ann.open().words(".log p") == FACTS["last_free_roll"]


def test_an_old_group_starts_locked_with_opening_entries_and_its_master_playing(app):
    gwen = Device(app.test_client()).enter(FACTS["private_link"])
    export = json.loads(gwen.open("/export.json").response.text)
    assert [member["player"] for member in export["members"]] == [True] * 3
    assert [entry["cause"] for entry in export["entries"]] == ["opening"] * 3
    for member, entry in zip(export["members"], export["entries"], strict=True):
        held = {k: v for k, v in member["sheet"].items() if v not in (0, "none", ["none"])}
        assert entry["change"] == held
    assert "The sheets are locked" in gwen.open("/members").text
    assert gwen.round("23").outcome == "playing"


def test_a_fight_of_the_first_release_with_an_edit_during_it_ends_as_it_would_have(
    tmp_path, solvers, clock
):
    facts = json.loads(FROZEN.with_name("database-0001-fight.json").read_bytes())
    shutil.copy(FROZEN.with_name("database-0001-fight.sqlite3"), tmp_path / DATABASE_FILE)
    app = make_app(tmp_path, solvers, **facts["keys"])
    with closing(app.extensions["groups"]) as groups:
        groups.clock = clock
        ann = Device(app.test_client()).enter(facts["private_link"])
        assert ann.follow(".called a").play_out().words(".verdict") == facts["verdict"]
        assert ann.open().words(".sheet") == facts["sheet_after"]


def test_drafts_a_party_fight_and_a_held_entry_go_on_as_they_were_stored(tmp_path, solvers, clock):
    facts = json.loads(FROZEN.with_name("database-0003.json").read_bytes())
    shutil.copy(FROZEN.with_name("database-0003.sqlite3"), tmp_path / DATABASE_FILE)
    app = make_app(tmp_path, solvers, **facts["keys"])
    with closing(app.extensions["groups"]) as groups:
        groups.clock = clock
        gwen, bob = (Device(app.test_client()).enter(facts[name]) for name in ("gwen", "bob"))
        assert json.loads(gwen.open("/export.json").response.text) == facts["export"]
        assert "The ogre" in View.visit(app.test_client(), facts["tv"]).text
        bob.follow(".called a").play_out()
        assert bob.open().words(".sheet") == facts["bobs_sheet_after"]
        gwen.open().press("Send")
        assert "Rust holds it shut." in bob.open().words(".called")
