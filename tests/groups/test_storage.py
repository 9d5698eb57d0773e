import io
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, inspect, text

from tests.groups.party import KEY, Party
from webgame.groups import membership
from webgame.groups.errors import Outsider, Unavailable
from webgame.groups.hall import Hall
from webgame.groups.storage import database as database_module
from webgame.groups.storage import migrate, schema, snapshot
from webgame.groups.storage.database import Database
from webgame.groups.table import table
from webgame.rules.errors import Unreadable

NEXT_MIGRATION = """
from alembic import op
from sqlalchemy import Column, Text

revision, down_revision = "next", {current!r}

def upgrade():
    op.add_column("webgame_groups", Column("motto", Text))
    op.execute("UPDATE webgame_groups SET motto = name")
    {then}
"""


@pytest.fixture
def release_next(tmp_path, monkeypatch):
    """Turns this release into a later one, with one more migration."""

    def release(then="pass"):
        folder = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
        script = NEXT_MIGRATION.format(current=schema.REVISION, then=then)
        (folder / "versions" / "next.py").write_text(script)
        monkeypatch.setattr(migrate, "MIGRATIONS", folder)
        monkeypatch.setattr(schema, "REVISION", "next")

    return release


def dumped(database):
    out = io.BytesIO()
    snapshot.dump(database, out)
    return out.getvalue()


def run(database, statement):
    with database.transaction("write") as connection:
        result = connection.execute(text(statement))
        return result.scalars().all() if result.returns_rows else None


def test_the_migrations_build_the_schema_that_the_code_uses(hall):
    assert migrate.known_revisions()[0] == schema.REVISION
    hall.database.migrate()
    with hall.database.transaction("read") as connection:
        context = MigrationContext.configure(
            connection, opts={"version_table": schema.VERSION_TABLE}
        )
        assert compare_metadata(context, schema.metadata) == []


def test_servers_that_start_together_all_find_the_schema_ready(location):
    def start(name):
        with closing(Hall(location, KEY)) as hall:
            return membership.found(hall, "Group", "UTC", name).nickname

    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(start, "ABCDE")) == list("ABCDE")


def test_an_upgrade_keeps_the_data(party, location, release_next):
    release_next()
    with closing(Hall(location, KEY)) as hall:
        hall.check()
        assert run(hall.database, "SELECT motto FROM webgame_groups") == ["Thursday night"]


def test_a_migration_that_fails_changes_nothing(party, hall, location, release_next):
    before = dumped(hall.database)
    release_next(then="op.execute('SELECT * FROM nowhere')")
    with closing(Hall(location, KEY)) as upgraded, pytest.raises(Unavailable, match="nowhere"):
        upgraded.check()
    assert dumped(hall.database) == before


def test_a_database_from_a_newer_release_is_left_alone(party, hall, location):
    run(hall.database, "UPDATE webgame_schema SET version_num = '9999'")
    with closing(Hall(location, KEY)) as older, pytest.raises(Unavailable, match="newer release"):
        older.check()


def test_a_snapshot_moves_between_engines_unchanged(party, hall, tmp_path, postgres):
    party.join("Zoë 🎲 \\ ' \"")
    party.ann.finish(party.ann.attempt_at(party.send()))
    party.bob.move(party.bob.round("combat"))
    saved, view = dumped(hall.database), party.bob.reads(table)
    for target in (tmp_path / "copy.sqlite3", postgres.new_database()):
        with closing(Hall(target, KEY, hall.clock)) as copy:
            assert snapshot.load(copy.database, io.BytesIO(saved))["members"] == 4
            assert sorted(dumped(copy.database).splitlines()) == sorted(saved.splitlines())
            with copy.reading(party.bob.badge) as visit:
                assert table(visit) == view


def test_a_snapshot_shows_one_moment_while_play_goes_on(party, hall):
    before = dumped(hall.database)

    class Interrupted(io.BytesIO):
        def write(self, line):
            if b'"webgame_members"' in line:
                cy = party.join("Cy")
                cy.finish(cy.round("23"))
            return super().write(line)

    snapshot.dump(hall.database, out := Interrupted())
    assert out.getvalue() == before != dumped(hall.database)


def test_a_snapshot_replaces_data_only_when_asked(party, hall):
    run(hall.database, "CREATE TABLE someone_elses (id INTEGER)")
    saved = dumped(hall.database)
    cy = party.join("Cy")
    with pytest.raises(snapshot.NotEmpty):
        snapshot.load(hall.database, io.BytesIO(saved))
    assert cy.member.nickname == "Cy"

    snapshot.load(hall.database, io.BytesIO(saved), replace=True)
    with pytest.raises(Outsider):
        cy.reads(table)
    assert party.ann.member.nickname == "Ann"
    assert inspect(hall.database.engine).has_table("someone_elses")


def test_an_older_snapshot_is_migrated_as_it_loads(party, hall, release_next):
    saved = dumped(hall.database)
    release_next()
    snapshot.load(hall.database, io.BytesIO(saved), replace=True)
    assert run(hall.database, "SELECT motto FROM webgame_groups") == ["Thursday night"]


def test_a_damaged_snapshot_changes_nothing(party, hall):
    saved = dumped(hall.database)
    rows = saved.splitlines(keepends=True)
    party.join("Cy")
    before = dumped(hall.database)
    for damaged, message in [
        (b"", "not a snapshot"),
        (b"\x89PNG\r\n", "line 1"),
        (b"[" * 200_000, "line 1"),
        (saved.replace(b'"snapshot":1', b'"snapshot":2'), "newer release"),
        (saved.replace(f'"{schema.REVISION}"'.encode(), b'"9999"'), "newer release"),
        (b"".join(rows[:-1]), "missing"),
        (b"".join(rows[:-2] + rows[-1:]), "missing"),
        (b"".join(rows[:2] + rows[3:]), "does not fit"),
        (b"".join(rows[:3] + rows[2:]), "does not fit"),
        (saved.replace(b"false", b'"no"'), "does not fit"),
        (saved.replace(b'"Ann"', b"null"), "does not fit"),
        (saved.replace(b'"Ann"', b'"\\ud800"'), "does not fit"),
        (saved.replace(b",0,0,0]", b",0,0,1" + b"0" * 30 + b"]"), "does not fit"),
        (saved.replace(b"webgame_lines", b"pg_authid"), "not one of ours"),
    ]:
        with pytest.raises(Unreadable, match=message):
            snapshot.load(hall.database, io.BytesIO(damaged), replace=True)
        assert dumped(hall.database) == before


def test_sqlite_is_private_and_writes_ahead(tmp_path):
    path = tmp_path / "new folder" / "100% ours?.sqlite3"
    with closing(Database(path)) as database:
        assert run(database, "PRAGMA journal_mode") == ["wal"]
    assert os.name != "posix" or path.stat().st_mode & 0o777 == 0o600


def test_a_full_database_refuses_the_move_and_loses_nothing(tmp_path):
    with closing(Hall(tmp_path / "groups.sqlite3", KEY)) as hall:
        party, limit = Party(hall), [1]

        @event.listens_for(hall.database.engine, "checkout")
        def fill_the_disk(connection, *_):
            connection.execute(f"PRAGMA max_page_count = {limit[0]}")

        joined = []
        with pytest.raises(Unavailable, match="full"):
            joined.extend(party.join(f"Member {number}") for number in range(40))
        assert len(party.ann.reads(table).members) == 3 + len(joined)
        limit[0] = 10**6
        assert party.join("Late").member.nickname == "Late"


def test_groups_come_back_by_themselves_with_postgresql(postgres, postgres_url, monkeypatch):
    monkeypatch.setattr(database_module, "PAUSE", 0.3)
    with closing(Hall(postgres_url, KEY)) as hall:
        ann, tries = Party(hall).ann, []
        event.listen(hall.database.engine, "do_connect", lambda *_: tries.append(1))
        postgres.stop()
        try:
            for _ in range(20):
                with pytest.raises(Unavailable, match="cannot be reached"):
                    ann.reads(table)
        finally:
            postgres.start()
        assert len(tries) < 20
        time.sleep(0.3)
        assert ann.member.nickname == "Ann"


@pytest.mark.parametrize("url", ["mysql://u:hunter2@/db", "hunter2", "sqlite://", "x://a:b:c/"])
def test_a_wrong_url_is_explained_without_repeating_it(url):
    with pytest.raises(Unavailable, match="must look like") as raised:
        Database(url)
    assert "hunter2" not in str(raised.value)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    path = tmp_path / "groups.sqlite3"
    path.write_text("Dear diary, " * 100)
    with closing(Hall(path, KEY)) as hall, pytest.raises(Unavailable, match="not a database"):
        hall.check()
    assert path.read_text() == "Dear diary, " * 100
