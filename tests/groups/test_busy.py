"""Groups while others hold the database's connections or its locks."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from threading import Event, Timer

import pytest
from sqlalchemy import event

from tests.groups.party import KEY, Party
from tests.server import ROOT
from webgame.groups import membership, reviews
from webgame.groups.dashboard import read_dashboard
from webgame.groups.transactions import Groups
from webgame.storage import engines
from webgame.storage.errors import Overloaded
from webgame.web.middleware.errors import DATABASE_BUSY


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(engines, "TIMEOUT", 0.2)


def hold_every_connection(groups):
    held = ExitStack()
    for _ in range(engines.CONNECTIONS):
        held.enter_context(groups.store("read"))
    return held


def test_a_request_waits_for_a_connection(party, groups):
    Timer(0.1, hold_every_connection(groups).close).start()
    assert party.ann.member.nickname == "Ann"


def test_a_full_pool_is_called_busy_and_serves_again_at_once(impatient, app, evening, monkeypatch):
    with hold_every_connection(app.extensions["groups"]):
        refused = evening.ann.open()
        monkeypatch.setattr(engines, "TIMEOUT", 3600)  # The next does not wait: solo play needs it.
        assert evening.bob.open().status == 503
    assert (refused.status, DATABASE_BUSY in refused.text) == (503, True)
    assert refused.soup.select_one("main .primary")["href"] == evening.ann.table
    assert evening.ann.open().status == 200


def test_readers_go_on_while_another_process_writes_and_writers_wait(groups, location, monkeypatch):
    monkeypatch.setattr(engines, "TIMEOUT", 60)
    with closing(Groups(location, KEY, groups.clock)) as ours, ThreadPoolExecutor(9) as pool:
        party, waiting = Party(ours), Event()
        with groups.writing(party.gwen.credentials):
            event.listen(ours.database.engine, "checkout", lambda *_: waiting.set())
            renames = [pool.submit(party.ann.does, membership.rename, f"A{n}") for n in range(8)]
            assert waiting.wait(30)
            for _ in range(20):
                assert pool.submit(party.bob.reads, read_dashboard).result(30).members
            with closing(Groups(location, KEY)) as just_started:
                pool.submit(just_started.check).result(30)
            assert not any(rename.done() for rename in renames)
        assert [rename.exception() for rename in renames] == [None] * 8


def test_a_lock_that_is_held_too_long_is_called_busy_and_fails_no_page(
    impatient, party, groups, location, solvers
):
    record = party.ann.finish(party.ann.round("lockpick")).progress.record
    solvers.solver(record.game, record.options)
    with closing(Groups(location, KEY)) as other, other.writing(party.gwen.credentials):
        with pytest.raises(Overloaded):
            party.ann.does(membership.rename, "Annika")
        reviews.review_ended(groups, party.ann.credentials, solvers)
    assert party.ann.reads(lambda tx: tx.store.unreviewed(tx.group.id))
    reviews.review_ended(groups, party.ann.credentials, solvers)
    assert not party.ann.reads(lambda tx: tx.store.unreviewed(tx.group.id))


def test_the_first_migration_imports_no_alembic_while_it_holds_the_lock(tmp_path):
    script = """
import pathlib, sys
from sqlalchemy import event
from webgame.storage.database import Database
database, loaded = Database(pathlib.Path(sys.argv[1])), set()

@event.listens_for(database.engine, "before_cursor_execute")
def at_the_lock(connection, cursor, statement, *_):
    if statement == "BEGIN IMMEDIATE":
        loaded.update(sys.modules)

database.migrate()
print("alembic" in loaded, [name for name in set(sys.modules) - loaded if "alembic" in name])
"""
    command = [sys.executable, "-c", script, tmp_path / "groups.sqlite3"]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "True []\n"
