"""Real servers, over HTTP: killed under play, and taking turns on one PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from threading import Semaphore

from tests.server import serving
from tests.site import View
from tests.wire import Wire
from webgame.play.actions import STALE


def position(view):
    """The revision, and the dice on the table."""
    dice = [die["d"] for die in view.soup.select("[data-game] .die path")]
    return int(view.stamp.rpartition(".")[2]), dice


def next_move(view):
    return view.soup.select_one("button[name=move][data-focus]")["value"]


def test_a_server_killed_under_play_loses_no_acknowledged_move(tmp_path, location):
    url = location if isinstance(location, str) else ""
    moves, players, acknowledged = Semaphore(0), [], []

    def play_until_cut_off(device):
        """The free roller never ends, and each move of it writes the attempt, sheet and log."""
        view = device.follow("#roller")
        with suppress(OSError, HTTPException):
            for _ in range(2000):
                view = view.press(next_move(view))
                assert view.status == 200
                moves.release()
        return view

    wire = Wire()
    for life in range(3):
        with serving(tmp_path, DATABASE_URL=url) as server:
            wire.use(server)
            if not players:
                invitation = wire.device().found().invitation
                players = [wire.device().join(invitation, name) for name in ("Ann", "Bob", "Cy")]

            for device, last in zip(players, acknowledged, strict=False):
                # The move in flight at the kill may have been kept. Sent again, it counts once.
                kept = device.follow("#roller")
                assert position(kept) == position(last) or position(kept)[0] > position(last)[0]
                again = last.press(next_move(last))
                assert (STALE.text in again.text) == (kept.stamp != last.stamp)
                assert position(again)[0] - position(last)[0] in (1, 2)

            if life < 2:
                moves = Semaphore(0)
                with ThreadPoolExecutor(len(players)) as pool:
                    playing = pool.map(play_until_cut_off, players)
                    busy = all(moves.acquire(timeout=60) for _ in range(30))
                    server.process.kill()
                    acknowledged = list(playing)
                assert busy
                assert sum(position(view)[0] for view in acknowledged) >= 30


def test_two_processes_on_one_postgresql_serve_one_game_alternately(tmp_path, postgres_url):
    shared = {"DATABASE_URL": postgres_url, "SECRET_KEY": "s" * 40, "DICE_KEY": "d" * 40}
    with serving(tmp_path / "a", **shared) as one, serving(tmp_path / "b", **shared) as other:
        gwen = Wire(one).device().found()
        ann = Wire(one, other).device().join(gwen.invitation, "Ann")
        bob = Wire(other).device().join(gwen.invitation, "Bob")
        table = bob.open()
        gwen.send(**{"send.same": "on", "columns": "4"})
        assert "The vault" in bob.poll(table).words(".called")

        anns, bobs = (device.follow(".called a").play_out() for device in (ann, bob))
        assert position(anns) == position(bobs)
        assert position(anns)[0] >= 8
        log = View.visit(gwen.client, gwen.table).words(".log")
        assert f"Ann {anns.outcome} “The vault”" in log
    assert not list(tmp_path.rglob("*.sqlite3"))
