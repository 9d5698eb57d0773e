"""The game master's page for Discord: who may use it, what it says, and what it never shows."""

import io
import logging

import pytest

from tests.groups.browsing import Evening
from tests.groups.discord_stand_in import ADDRESS, HANG_UP, ID, TOKEN, Reply, StandIn
from tests.site import make_app
from webgame.groups import export
from webgame.groups.discord.model import WebhookStatus, webhooks_in
from webgame.storage import snapshot
from webgame.storage.schema import webhooks

REQUESTS = [("GET", "/discord"), ("POST", "/discord"), ("POST", "/discord/disconnect")]


@pytest.fixture
def discord():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def app(tmp_path, solvers, clock, discord):
    app = make_app(tmp_path / "data", solvers, DISCORD="on")
    app.extensions["groups"].clock = clock
    app.extensions["discord"].client = discord.client
    yield app
    app.extensions["groups"].close()


def connect(device, address=ADDRESS):
    return device.open("/discord").press("Connect", address=address)


def statuses(device, table, **headers):
    form = {"address": ADDRESS.replace(ID, ID[::-1])}
    return [
        device.client.open(table + path, method=method, data=form, headers=headers).status_code
        for method, path in REQUESTS
    ]


def stored(app):
    snapshot.dump(app.extensions["groups"].database, out := io.BytesIO())
    return out.getvalue().decode()


def test_a_game_master_connects_sees_it_work_and_disconnects(app, evening, discord, clock):
    gwen, poster = evening.gwen, app.extensions["discord"]
    page = connect(gwen, f" <{ADDRESS}> ")
    assert (page.notice, discord.requests) == ("new", [])
    assert gwen.poll(page).status == 204
    poster.post_next()
    update = gwen.poll(page)
    assert (update.notice, update.words("time")) == ("posted", "19:00")
    assert "Gwen connected" in evening.ann.open().words(".log")

    assert gwen.open("/discord").press("Stop posting").notice is None
    assert "Gwen disconnected" in evening.ann.open().words(".log")
    gwen.send()
    clock.now += 60
    assert not poster.post_next()


def test_the_page_says_that_a_webhook_is_gone(app, evening, discord):
    discord.replies.append(Reply(404, {"message": "Unknown Webhook", "code": 10015}))
    connect(evening.gwen)
    app.extensions["discord"].post_next()
    assert "Posting has stopped" in evening.gwen.open("/discord").words("[data-notice=gone]")


def test_every_status_has_its_words(app, evening):
    connect(evening.gwen)
    for status in WebhookStatus:
        with app.extensions["groups"].store("write") as store:
            store.connection.execute(webhooks.update().values(status=status))
        assert "." in evening.gwen.open("/discord").words(f"[data-notice={status}]"), status


def test_a_wrong_address_is_marked_is_not_shown_again_and_changes_nothing(app, evening):
    connect(evening.gwen)
    before = stored(app)
    page = connect(evening.gwen, ADDRESS.replace("discord.com", "discord.invalid"))
    assert (page.status, page.invalid, page.notice) == (400, ["address"], "new")
    assert TOKEN not in page.response.text
    assert stored(app) == before


def test_only_the_game_master_may_use_it(app, evening):
    table = evening.gwen.table
    connect(evening.gwen)
    other_master = evening.device().found("Another group")
    before = stored(app)
    assert statuses(evening.device(), table) == statuses(other_master, table) == [404] * 3
    assert statuses(evening.ann, table) == [403] * 3
    assert statuses(evening.gwen, table, Origin="http://elsewhere.invalid")[1:] == [403] * 2
    assert other_master.open("/discord").notice is None
    other_master.post("/discord/disconnect")
    assert stored(app) == before
    assert statuses(evening.gwen, table) == [200, 303, 303]


def test_it_is_off_unless_the_host_turns_it_on(tmp_path, solvers):
    app = make_app(tmp_path, solvers)
    gwen = Evening(app).gwen
    before = stored(app)
    assert statuses(gwen, gwen.table) == [404] * 3
    assert stored(app) == before
    assert "discord" not in app.extensions
    app.extensions["groups"].close()


def test_the_address_is_in_no_page_export_log_or_file(
    app, evening, discord, clock, caplog, tmp_path
):
    caplog.set_level(logging.DEBUG)
    gwen = evening.gwen
    discord.replies += [Reply(500, ADDRESS), HANG_UP, Reply(404, {"code": ADDRESS})]
    seen = [connect(gwen).response.text]
    for _ in range(3):
        gwen.send()
        clock.now += 60
        assert app.extensions["discord"].post_next()
        seen.append(gwen.open("/discord").response.text)
    paths = ["", "/manage", "/log", "/export.json", *(f"/export/{p}.csv" for p in export.PARTS)]
    replies = [gwen.client.get(gwen.table + path, buffered=True) for path in paths]
    assert {reply.status_code for reply in replies} == {200}
    seen += [reply.text for reply in replies]
    assert caplog.text.count("Discord post of group") == 3
    seen.append(caplog.text)
    with app.extensions["groups"].store("read") as store:
        encrypted = webhooks_in(store).get(gwen.table.split("/")[-1]).encrypted_address
    assert not [text for text in seen if encrypted in text]

    seen += [file.read_text("latin-1") for file in (tmp_path / "data").glob("*.sqlite3*")]
    assert encrypted in "".join(seen)
    assert not [text for text in seen if TOKEN in text or ID in text]
