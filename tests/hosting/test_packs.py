"""`webgame packs`, and packs in backups."""

import re
import tracemalloc
from zipfile import ZipFile

import pytest

from tests.adventures.stories import CELLAR
from tests.groups.browsing import Evening
from tests.packs.publishing import REEF, Published
from webgame.adventures.format.source import MAX_BYTES
from webgame.packs.model import Pack
from webgame.packs.packs import MAX_PACKS
from webgame.storage import archive, snapshot


@pytest.fixture
def here(site, database_url):
    return site("here", DATABASE_URL=database_url)


@pytest.fixture
def app(here):
    """The server, which runs throughout."""
    return here.start()


def largest_pack(app):
    """The key of a pack whose every part is at its limit, in characters that escape the worst."""
    pack = Published(app, (CELLAR + "#").ljust(MAX_BYTES, "\\"))
    for control in "\1\2\3":
        pack.packs.change(pack.key, lambda old, c=control: old.edited(c * MAX_BYTES, "Edit"))
    pack.packs.change(pack.key, Pack.undone)
    return pack.key


def test_the_list_shows_each_pack_and_no_way_to_edit_it(here, app):
    reef, cellar = Published(app), Published(app, CELLAR)
    cellar.unpublish()
    cellar.edit(("The Cellar", r"Red\u001b[31m 🎲"))
    size = len(cellar.packs.open(cellar.key).draft)
    here.settings["WORKSHOP"] = "off"
    heading, *lines = re.sub(r"\d{4}-\d\d-\d\d", "2026-01-01", here.run("packs", "list")).split(
        "\n"
    )
    assert heading == "id            last edited  published     size  title"
    assert set(lines) == {
        f"{reef.id}  2026-01-01   yes        {len(REEF):7}  The Reef",
        f"{cellar.id}  2026-01-01   no         {size:7}  Red[31m 🎲",
        "",
    }


def test_a_pack_is_deleted_only_when_the_host_is_sure_and_others_stay(here, app):
    gone, stays, client = Published(app), Published(app), app.test_client()
    gone.use(client)
    assert "There is no pack “The Reef”" in here.run("packs", "delete", "The Reef", status=2)
    assert "several" in here.run("packs", "delete", f"{gone.id} {stays.id}", status=2)
    assert f"The Reef ({gone.id})?" in here.run("packs", "delete", gone.id, typed="\n", status=1)
    assert client.get(gone.url).status_code == 200
    assert "Deleted The Reef" in here.run("packs", "delete", gone.id, typed="y")
    assert [client.get(pack.url).status_code for pack in (gone, stays)] == [404, 200]


def test_any_address_names_a_pack(here, app):
    for address in [
        " https://example.org/dice/packs/{0.id}?stopped=yes ",
        "https://example.org/embed/adventures/{0.slug}#top",
        "/adventures/{0.draft_slug}",
        "/workshop/{0.key}/scenes",
    ]:
        pack = Published(app)
        assert pack.id in here.run("packs", "delete", address.format(pack), "--yes")


@pytest.mark.parametrize("command", [["list"], ["delete", "x"]])
def test_a_wrong_folder_or_database_is_named_and_left_alone(site, database_url, command):
    typo = site("typo", DATABASE_URL=database_url)
    where = "the database" if database_url else typo.folder
    assert f"There are no packs in {where}" in typo.refuses("packs", *command)


def test_a_database_that_is_down_is_named(site, tmp_path):
    here = site("here", DATABASE_URL=f"postgresql://webgame:hunter2@/x?host={tmp_path}")
    message = here.refuses("packs", "list")
    assert ("cannot be reached" in message, "hunter2" in message) == (True, False)


def test_a_backup_carries_packs_with_their_links_and_history(here, app, site, file):
    reef = Published(app)
    reef.edit(("Eels", "Morays"))
    assert "0 groups with 0 members, 1 pack, and" in here.run("backup", file)
    assert "1 pack" in (new := site("new")).run("restore", file)
    assert new.start().extensions["packs"].open(reef.key) == reef.packs.open(reef.key)
    assert "Eels" in new.start().test_client().get(reef.url).text


def test_a_restore_names_what_it_would_overwrite(here, app, file):
    Published(app)
    here.run("backup", file)
    assert "overwrite the packs in the database" in here.refuses("restore", file)
    Evening(app)
    assert "overwrite the groups and packs in the database" in here.refuses("restore", file)


def test_the_largest_and_most_repetitive_pack_is_restored(here, app, file):
    key = largest_pack(app)
    before = app.extensions["packs"].open(key)
    here.run("backup", file)
    with ZipFile(file) as backup:
        longest = max(map(len, backup.read("groups.jsonl").split(b"\n")))
    assert 3_500_000 < longest < min(snapshot.MAX_LINE, archive.MAX_BYTES / MAX_PACKS)
    app.extensions["packs"].delete(before.id)
    here.run("restore", file)
    assert here.start().extensions["packs"].open(key) == before


def test_a_row_that_could_not_be_restored_is_not_saved(site, file, monkeypatch):
    Published((here := site("here")).start())
    monkeypatch.setattr(snapshot, "MAX_LINE", 500)
    assert "a row is over 500 bytes" in here.run("backup", file, status=2)
    assert not file.exists()


@pytest.mark.slow
def test_large_packs_are_never_all_in_memory(here, app, file):
    packs, count, size = app.extensions["packs"], 80, 3 * MAX_BYTES
    text = "#" * MAX_BYTES
    with packs.store("write") as store:
        for number in map(str, range(count)):
            store.add(Pack(number, number, text, 0, 0, history_json=text, published=text))
    for command in (["backup", file], ["restore", file, "--replace"], ["packs", "list"]):
        tracemalloc.start()
        try:
            here.run(*command)
            assert tracemalloc.get_traced_memory()[1] < count * size / 3
        finally:
            tracemalloc.stop()
