"""A pack that revision 0004 of the database stored opens whole, whatever the server's keys."""

import json
import shutil
from contextlib import closing

from tests.formats import FIXTURES
from tests.packs.editing import Tab
from tests.site import make_app
from webgame.storage.location import DATABASE_FILE


def test_its_links_cookie_draft_report_and_undo_steps_all_work(tmp_path, solvers):
    facts = json.loads((FIXTURES / "database-0004.json").read_bytes())
    shutil.copy(FIXTURES / "database-0004.sqlite3", tmp_path / DATABASE_FILE)
    app = make_app(tmp_path, solvers)
    with closing(app.extensions["groups"]):
        client = app.test_client()
        client.set_cookie("webgame.workshop", facts["cookie"], path="/workshop")
        link = Tab.open(client, "/workshop").soup.select_one(".parts a")
        assert (link["href"], link.text) == (facts["private_link"], "The Café Cellar")
        for name in ("draft_link", "public_link"):
            assert "The Café Cellar" in client.get(facts[name]).text

        tab = Tab.open(client, facts["private_link"])
        assert client.get(f"{tab.url}/download").text == facts["draft"]
        assert "Nessa the thief" in tab.at("/balance").words("table")
        tab = tab.click("redo")
        assert tab.at("/endings/bed").value("title") == ["Sleep"]
        tab.click("undo").click("undo")
        assert tab.pack.draft == tab.pack.published == facts["published"]
