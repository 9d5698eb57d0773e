"""How the site parses a folder of adventures. Parses are counted and held back, never timed."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from io import BytesIO
from itertools import islice
from threading import Event

import pytest

from tests.adventures.stories import CELLAR, FIXTURES, MILL
from tests.adventures.test_pages import begun, choose, scene
from tests.server import eventually
from tests.site import View
from webgame.adventures import library
from webgame.adventures.format.reader import open_adventure

PATIENCE = 30
"""Seconds after which a test that hangs fails."""
VISITORS = 20


class Parser:
    """Counts the parses of each file, and holds those of `slow.toml` until `finish` is set."""

    def __init__(self):
        self.names, self.started, self.finish = [], Event(), Event()

    def __call__(self, path):
        self.names.append(path.name)
        if path.name == "slow.toml":
            self.started.set()
            self.finish.wait(2 * PATIENCE)
        return open_adventure(path)


@pytest.fixture
def folder(app):
    folder = app.extensions["settings"].data_dir / "adventures"
    folder.mkdir(parents=True)
    app.test_client().get("/adventures/final-notice")
    app.test_client().get("/adventures/long-road")
    return folder


@pytest.fixture
def visitors():
    with ThreadPoolExecutor(VISITORS) as threads:
        yield threads


@pytest.fixture
def parser(folder, visitors, monkeypatch):
    parser = Parser()
    monkeypatch.setattr(library, "open_adventure", parser)
    yield parser
    parser.finish.set()


def add(folder, *names, text=CELLAR):
    for name in names:
        (folder / f"{name}.toml").write_text(text, encoding="utf-8")


def visit(app, url="/adventures"):
    return View.visit(app.test_client(), url)


def whole_list(app):
    eventually(lambda: not visit(app).soup.select("[data-notice=loading]"))
    return visit(app)


def links(view):
    return [link["href"].removeprefix("/adventures/") for link in view.soup.select(".cover a")]


def test_visitors_who_ask_at_once_share_one_parse_of_each_file(app, folder, parser, visitors):
    add(folder, "a", "slow", "z")
    urls = ["/adventures/slow", "/embed/adventures/slow", "/adventures", "/adventures/z"] * 5
    visits = [visitors.submit(visit, app, url) for url in urls]
    assert parser.started.wait(PATIENCE)
    assert visits[-1].result(PATIENCE).status == 200
    parser.finish.set()
    assert {done.result(PATIENCE).status for done in visits} == {200}
    assert links(whole_list(app)) == ["final-notice", "long-road", "a", "slow", "z"]
    assert Counter(parser.names) == {"a.toml": 1, "slow.toml": 1, "z.toml": 1}


def test_one_visitor_at_most_waits_for_a_cold_list(app, folder, parser, visitors, monkeypatch):
    monkeypatch.setattr(library, "LIST_WAIT", 2 * PATIENCE)
    add(folder, "slow")
    visits = [visitors.submit(visit, app) for _ in range(VISITORS)]
    early = [done.result() for done in islice(as_completed(visits, PATIENCE), VISITORS - 1)]
    assert {(view.notice, *links(view)) for view in early} == {
        ("loading", "final-notice", "long-road")
    }


def test_a_list_that_is_slow_to_parse_comes_in_two_parts(app, client, folder, parser, monkeypatch):
    monkeypatch.setattr(library, "LIST_WAIT", 0)
    add(folder, "slow")
    url = visit(app).soup.select_one("#list")["hx-get"]
    assert client.get(url, headers={"HX-Request": "true"}).status_code == 204
    parser.finish.set()
    eventually(lambda: client.get(url, headers={"HX-Request": "true"}).status_code == 200)
    assert links(visit(app)) == ["final-notice", "long-road", "slow"]
    assert not visit(app).soup.select("#list[hx-get]")


def test_a_player_waits_for_no_other_file(app, client, folder, parser, visitors):
    add(folder, "slow", "unread")
    add(folder, "the-mill", text=MILL)
    visitors.submit(visit, app)
    assert parser.started.wait(PATIENCE)
    assert scene(choose(begun(client, "/adventures/the-mill"), "Shoot")) == "loft"
    assert parser.names == ["slow.toml", "the-mill.toml"]


def test_a_save_is_not_turned_away_as_unknown_by_a_cold_list(
    app, client, folder, parser, monkeypatch
):
    def load():
        save = BytesIO((FIXTURES / "save-v1.json").read_bytes())
        return client.post("/adventures", data={"save": (save, "save.json")})

    monkeypatch.setattr(library, "LIST_WAIT", 0)
    add(folder, "slow", text=MILL)
    assert "Load your save again in a few seconds" in load().text
    add(folder, "mill", text=MILL)
    assert load().location == "/adventures/mill"
    add(folder, "mill", text="oops")
    parser.finish.set()
    whole_list(app)
    assert load().location == "/adventures/slow"
    (folder / "slow.toml").unlink()
    assert "which cannot be played just now" in load().text


def test_edits_to_one_file_never_have_another_parsed_again(folder, parser):
    add(folder, "kept")
    found = library.Library(folder)
    found.find("kept")
    for edit in range(300):
        add(folder, "edited", text="#" * edit)
        found.find("edited")
    found.find("kept")
    assert Counter(parser.names) == {"kept.toml": 1, "edited.toml": 300}


def test_a_bug_in_parsing_one_file_keeps_no_other_off_the_list(app, folder, monkeypatch, caplog):
    add(folder, "a", "b")
    monkeypatch.setattr(
        library, "open_adventure", lambda path: 1 / 0 if path.stem == "a" else open_adventure(path)
    )
    assert links(whole_list(app)) == ["final-notice", "long-road", "b"]
    assert caplog.text.count("ZeroDivisionError") == 1


def test_files_past_the_limit_are_reported_once_and_their_runs_go_on(app, client, folder, caplog):
    add(folder, *(f"b{number}" for number in range(199)))
    add(folder, "mill", text=MILL)
    view = begun(client)
    assert not caplog.text

    add(folder, "a", "z")
    assert scene(choose(view, "Shoot")) == "loft"
    shown = whole_list(app)
    assert len(links(shown)) == 2 + 200
    report = "leaves out 2 files: mill.toml and z.toml"
    assert report in shown.words("[data-notice=folder]")
    assert caplog.text.count(report) == 1


def test_a_file_that_takes_anothers_address_is_reported_once(app, folder, caplog):
    add(folder, "old-mill", "old mill")
    report = "old mill.toml has the address that old-mill.toml would have"
    assert report in whole_list(app).words("[data-notice=folder]")
    assert caplog.text.count(report) == 1


def test_a_folder_that_cannot_be_read_is_reported_once(app, folder, caplog):
    folder.rmdir()
    folder.touch()
    assert links(whole_list(app)) == ["final-notice", "long-road"]
    assert caplog.text.count("The folder cannot be read") == 1
