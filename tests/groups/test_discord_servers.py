"""Real servers that post to a stand-in for Discord."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.groups.discord_stand_in import ADDRESS, HANG, StandIn
from tests.hosting.manual import environment, free_port
from tests.hosting.test_other_servers import listening
from tests.server import ROOT, eventually, serving
from tests.wire import Wire

PROGRAM = ("tests.groups.discord_stand_in", "serve", "--workers", "3")


@pytest.fixture
def discord():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def settings(discord):
    return {"DISCORD": "on", "STAND_IN": str(discord.server_port)}


def connected(wire):
    gwen = wire.device().found()
    ann = wire.device().join(gwen.invitation, "Ann")
    assert gwen.post("/discord", address=ADDRESS).status == 303
    return gwen, ann


def send_challenges(gwen, discord):
    """Sends some, waits until the last is posted, and gives the lines that they make."""
    expected = [f"Gwen sent “Door {number}” to everyone." for number in range(15)]
    for number in range(15):
        gwen.send(title=f"Door {number}")
    eventually(lambda: expected[-1] in discord.lines)
    return expected


def test_three_workers_post_each_line_once_and_in_order(tmp_path, location, discord, settings):
    url = location if isinstance(location, str) else ""
    with serving(tmp_path, program=PROGRAM, DATABASE_URL=url, **settings) as server:
        gwen, _ = connected(Wire(server))
        expected = send_challenges(gwen, discord)
    assert discord.lines[1:] == expected


def test_a_game_is_played_and_the_server_stops_while_discord_hangs(tmp_path, discord, settings):
    discord.replies.append(HANG)
    with serving(tmp_path, program=PROGRAM[:2], **settings) as server:
        gwen, ann = connected(Wire(server))
        assert discord.hanging.wait(60)
        gwen.send()
        assert ann.follow(".called a").play_out().outcome in ("won", "lost")
    assert (server.process.returncode, len(discord.requests), discord.posts) == (0, 1, [])


@pytest.mark.skipif("sys.platform == 'win32'")
def test_a_wsgi_server_that_forks_after_loading_the_app_posts_once(tmp_path, discord, settings):
    port = free_port()
    command = [Path(sys.executable).with_name("gunicorn"), "--preload", "--workers", "2"]
    command += ["--bind", f"127.0.0.1:{port}", f"{PROGRAM[0]}:create_redirected()"]
    environ = environment(DATA_DIR=str(tmp_path / "data"), **settings) | {"HOME": str(tmp_path)}
    with listening(command, port, tmp_path / "log", cwd=ROOT, env=environ) as server:
        gwen, _ = connected(Wire(server))
        expected = send_challenges(gwen, discord)
    assert discord.lines[1:] == expected


def test_with_no_groups_posting_loads_no_database_code(tmp_path):
    script = f"""
import sys
from tests.site import make_app
assert not make_app({str(tmp_path)!r}, DISCORD="on").extensions["discord"].post_next()
assert not {{"sqlalchemy", "alembic", "psycopg"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
    assert not list(tmp_path.glob("*.sqlite3"))
