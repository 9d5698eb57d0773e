import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import pytest

from tests.groups.browsing import Device, Evening
from tests.hosting.manual import block, environment
from tests.hosting.sites import STORY, export, move_to
from tests.server import ROOT
from tests.site import View
from webgame.storage import archive, file_names
from webgame.storage.private_files import DRAFT_PREFIX

RELEASED = ROOT / "tests/fixtures/backup-1.zip"
RELEASED_LINK = (ROOT / "tests/fixtures/backup-1-link.txt").read_text().strip()


def repacked(file, method=zipfile.ZIP_DEFLATED, folder="", **changes):
    with zipfile.ZipFile(RELEASED) as released:
        parts = {name: released.read(name) for name in released.namelist()} | changes
    with zipfile.ZipFile(file, "w", method) as packed:
        for name, content in parts.items():
            if content is not None:
                packed.writestr(folder + name, content)
    return file


def test_a_restore_brings_back_groups_keys_and_adventures_whole(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old, new = site("old"), site("new")
    old.add_adventure()
    evening = Evening(old.start())
    evening.gwen.send()
    evening.ann.round("lockpick").play_out()
    halfway = evening.bob.round("lockpick").press("roll")
    solo = View.visit(evening.bob.client, "/play/23").press("roll")
    link, before = evening.ann.private_link, export(evening.gwen)

    saved = old.run(*block("webgame backup backup.zip").split()[1:])
    assert "Saved the keys, 1 group with 3 members, 0 packs, and 1 adventure" in saved
    new.run(*block("webgame restore backup.zip").split()[1:])

    app = new.start()
    assert new.files() == old.files()
    assert export(move_to(evening.gwen, app)) == before
    assert move_to(evening.bob, app).round("lockpick").stamp == halfway.stamp
    assert View.visit(evening.bob.client, "/play/23").stamp == solo.stamp
    assert Device(app.test_client()).enter(link).private_link == link
    if os.name == "posix":
        private = [tmp_path / "backup.zip", new.folder / "keys.json"]
        assert [path.stat().st_mode & 0o777 for path in private] == [0o600] * 2


def test_a_site_moves_from_sqlite_to_postgresql_and_back(site, file, postgres_url):
    sites = [site("first"), site("second", DATABASE_URL=postgres_url), site("third")]
    evening = Evening(sites[0].start())
    for old, new, game in zip(sites, sites[1:], ("lockpick", "combat"), strict=False):
        evening.ann.round(game).play_out()
        before = export(evening.gwen)
        old.run("backup", file, "--replace")
        new.run("restore", file)
        app = new.start()
        move_to(evening.ann, app)
        assert export(move_to(evening.gwen, app)) == before
    assert not (sites[1].folder / "groups.sqlite3").exists()


def test_a_backup_under_play_holds_every_move_made_before_it(site, file):
    old, new = site("old"), site("new")
    evening, stop = Evening(old.start()), Event()
    evening.ann.round("lockpick").play_out()

    def keep_playing():
        view, moves = evening.bob.round("23").press("roll"), 0
        while not stop.is_set():
            view, moves = view.post(move="~" + "ab"[moves % 2]), moves + 1
            assert view.status == 200
        return moves

    with ThreadPoolExecutor() as pool:
        playing = pool.submit(keep_playing)
        try:
            for _ in range(5):
                old.run("backup", file, "--replace")
                new.run("restore", file, "--replace")
        finally:
            stop.set()
    assert playing.result() > 0
    assert move_to(evening.ann, new.start()).round("lockpick").outcome != "playing"


def test_keys_from_the_environment_travel_too_old_ones_included(site, file):
    gwen = Device(site("old", SECRET_KEY="first", DICE_KEY="dice").start().test_client()).found()
    link = gwen.private_link
    site("old", SECRET_KEY="second", OLD_SECRET_KEYS="first", DICE_KEY="dice").run("backup", file)
    site("new").run("restore", file)
    assert move_to(gwen, site("new").start()).private_link == link


def test_keys_in_the_environment_that_would_outrank_the_backups_are_noticed(site):
    assert "WEBGAME_DICE_KEY" in site("a", DICE_KEY="x").refuses("restore", RELEASED, "--replace")
    assert "Warning: WEBGAME_SECRET_KEY" in site("b", SECRET_KEY="x").run("restore", RELEASED)
    keys = json.loads(site("b").files()["keys.json"])
    rotated = site("c", SECRET_KEY="x", OLD_SECRET_KEYS=keys["secret_key"])
    assert "Warning" not in rotated.run("restore", RELEASED)


@pytest.mark.parametrize("folder", ["", "backup/"], ids=["as made", "unpacked and zipped again"])
def test_a_released_backup_still_restores(site, file, folder):
    strays = {"adventures/.DS_Store": b"", "adventures/": b""}
    new = site("new")
    new.run("restore", repacked(file, folder=folder, **strays) if folder else RELEASED)
    assert new.files()["adventures/Écluse.toml"] == STORY
    everything = export(Device(new.start().test_client()).enter(RELEASED_LINK))
    played = {member["nickname"]: member["played"] for member in everything["members"]}
    assert played == {"Gwen": 0, "Ann": 1, "Bob": 0}
    assert [challenge["title"] for challenge in everything["challenges"]] == ["The vault"]


def test_nothing_is_overwritten_unasked(site):
    there = site("there")
    there.add_adventure(content=b"edited")
    there.add_adventure("other.toml")
    gwen = Device(there.start().test_client()).found("Ours")
    message = there.refuses("restore", RELEASED)
    assert "adventures/Écluse.toml, keys.json and the groups in the database" in message
    assert "Ours" in gwen.open().text

    there.run("restore", RELEASED, "--replace")
    assert there.files()["adventures/Écluse.toml"] == there.files()["adventures/other.toml"]
    assert move_to(gwen, there.start()).open().status == 404
    assert "overwrite the groups in the database (" in there.refuses("restore", RELEASED)


def test_a_backup_with_no_groups_makes_no_database_and_restores_as_none(site, file):
    empty, there = site("empty"), site("there")
    empty.start()
    assert "0 groups" in empty.run("backup", file)
    assert [path.name for path in empty.folder.iterdir()] == ["keys.json"]
    there.run("restore", RELEASED)
    there.run("restore", file, "--replace")
    assert "0 groups" in there.run("backup", file, "--replace")


def test_a_backup_refuses_a_wrong_folder_and_keeps_an_existing_file(site, file):
    here = site("here")
    assert "No server has kept its keys" in here.refuses("backup", file)
    assert not here.folder.exists()
    here.start()
    file.write_text("precious")
    assert "add --replace" in here.refuses("backup", file)
    assert "a folder that exists" in here.refuses("backup", file.parent)
    assert "a folder that exists" in here.refuses("backup", file.parent / "none" / "backup.zip")
    (here.folder / "groups.sqlite3").write_bytes(b"rubbish" * 999)
    assert "No backup was written" in here.refuses("backup", file, "--replace")
    assert file.read_text() == "precious"
    assert sorted(path.name for path in file.parent.iterdir()) == ["backup.zip", "here"]


def test_keys_in_the_environment_do_not_hide_a_wrong_folder_or_database(site, file, tmp_path):
    typo = site("typo", SECRET_KEY="secret", DICE_KEY="dice")
    assert f"{typo.folder} does not exist" in typo.refuses("backup", file)
    typo.folder.touch()
    assert "is not a folder" in typo.refuses("backup", file)
    typo.folder.unlink()
    typo.folder.mkdir()
    lost = site("typo", **typo.settings, DATABASE_URL=f"sqlite:///{tmp_path}/lost.db")
    assert "lost.db does not exist" in lost.refuses("backup", file)
    assert list(tmp_path.iterdir()) == [typo.folder]
    assert "holds no groups, packs or adventures" in typo.run("backup", file)


def test_a_host_on_postgresql_needs_no_folder_unless_it_names_one(
    site,
    file,
    monkeypatch,
    postgres_url,
):
    host = site("default", SECRET_KEY="secret", DICE_KEY="dice", DATABASE_URL=postgres_url)
    monkeypatch.setattr("webgame.storage.location.user_data_path", lambda *_: host.folder)
    Evening(host.start())
    assert "typo does not exist" in site("typo", **host.settings).refuses("backup", file)
    said = host.run("backup", file)
    assert all(text in said for text in ("no adventures were saved", "1 group with 3 members"))
    host.folder.mkdir()
    assert "Warning" not in host.run("backup", file, "--replace")


def test_a_damaged_database_can_be_restored_as_the_message_says(site):
    here = site("here")
    here.run("restore", RELEASED)
    (here.folder / "groups.sqlite3").write_bytes(b"rubbish" * 999)
    assert "Move groups.sqlite3* out" in here.refuses("restore", RELEASED, "--replace")
    (here.folder / "groups.sqlite3").unlink()
    assert "1 group" in here.run("restore", RELEASED)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse some of these names.")
def test_every_file_that_the_server_plays_comes_back_under_its_name(site, file):
    old, new = site("old"), site("new")
    shipped = old.playable()
    odd = ["Chapter 1: The Cellar", "a\u00a0b", "a\\..\\b", "C:x", "50%", "%41", "A", "a", "a\tb"]
    odd += ["👩\u200d🚀", "x" * 250, os.fsdecode(b"caf\xe9"), "CON"]
    for name in odd:
        old.add_adventure(f"{name}.toml", STORY + f"# {name!a}".encode())
    old.start()
    assert len(old.playable() - shipped) == len(odd)
    assert "Warning" not in old.run("backup", file) + new.run("restore", file)
    assert (new.files(), new.playable()) == (old.files(), old.playable())

    new.add_adventure(os.fsdecode(b"caf\xe9.toml"), b"edited")
    assert "would overwrite adventures/caf" in new.refuses("restore", file)


@pytest.mark.skipif(os.name != "posix", reason="It needs a name that Windows refuses.")
def test_a_name_that_this_system_refuses_is_changed_and_reported(site, file, monkeypatch):
    monkeypatch.setattr(file_names, "_SYSTEM", "win32")
    odd = ["One: A.toml", "Two: B.toml", "Two_ B.toml", "CON.toml", "a\\..\\..\\b.toml", "C:x.toml"]
    odd += ["木" * 200 + ".toml", "\ud800.toml"]
    stories = {name: STORY + f"# {name!a}".encode() for name in odd}
    parts = {f"adventures/{file_names.escape(name)}": story for name, story in stories.items()}
    new = site("new")
    shipped = new.playable()
    said = new.run("restore", repacked(file, **parts))
    assert "“One: A.toml” cannot exist on this system, so that adventure is now “One_ A" in said
    assert said.count("cannot exist") == len(odd) - 1
    files = new.files()
    assert files["adventures/Two_ B.toml"] == stories["Two_ B.toml"]
    assert set(stories.values()) < set(files.values())
    assert not [name for name in files if set(name) & set(":\\")]
    assert "one-a" in new.playable()
    assert len(new.playable() - shipped) == len(odd) + 1

    new.run("restore", file, "--replace")
    assert new.files() == files


@pytest.mark.parametrize("system", ["darwin", "win32"])
def test_names_that_differ_only_in_case_or_accent_encoding_are_kept_apart(system, monkeypatch):
    monkeypatch.setattr(file_names, "_SYSTEM", system)
    names = ["A.toml", "a.toml", "2-A.toml", "\u00e9.toml", "e\u0301.toml"]
    renamed = {old: new for old, new in file_names.local(names).items() if old != new}
    assert renamed == {"a.toml": "3-a.toml", "e\u0301.toml": "e.toml"}


def test_linux_changes_only_the_names_that_it_cannot_hold(monkeypatch):
    monkeypatch.setattr(file_names, "_SYSTEM", "linux")
    names = ["A", "a", "C:x", "x" * 255, "木" * 90 + ".toml"]
    assert list(file_names.local(names).values()) == [*names[:-1], "adventure.toml"]


def test_a_disk_that_takes_two_names_for_one_is_reported(site, file, monkeypatch):
    monkeypatch.setattr(file_names, "local", lambda names: {name: name.lower() for name in names})
    repacked(file, **{"adventures/A.toml": b"one", "adventures/a.toml": b"two"})
    assert "takes “A.toml” for another" in site("new").run("restore", file)


def test_other_files_cannot_crowd_an_adventure_out(site, file, monkeypatch):
    monkeypatch.setattr(archive, "MAX_ADVENTURES", 1)
    here = site("here")
    here.start()
    here.add_adventure("a.png")
    here.add_adventure("z.toml")
    assert "a.png was left out" in here.run("backup", file)


def test_files_that_cannot_be_saved_are_named_and_stop_nothing(site, file):
    here = site("here")
    here.start()
    here.add_adventure()
    here.add_adventure("map.png", bytes(archive.MAX_PART_BYTES + 1))
    (here.folder / "adventures/drafts").mkdir()
    said = here.run("backup", file)
    assert all(text in said for text in ("map.png was left", "drafts was left", "1 adventure "))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"webgame-backup.json": '{"version": 2}'}, "later release"),
        ({"webgame-backup.json": "[]"}, "damaged"),
        ({"webgame-backup.json": "[" * 99_999}, "damaged"),
        ({"webgame-backup.json": None}, "not made by"),
        ({"adventures/Écluse.toml": None}, "damaged"),
        ({"keys.json": None}, "damaged"),
        ({"keys.json": "{}"}, "damaged"),
        ({"groups.jsonl": None}, "damaged"),
        ({"groups.jsonl": '{"snapshot": 1, "revision": "0001"}\n'}, "part of it is missing"),
        ({"groups.jsonl": '{"snapshot": 1, "revision": "9999"}\n'}, "newer release"),
        ({"adventures/../keys.json": ""}, "unsafe name"),
        ({"adventures//rooted.toml": ""}, "unsafe name"),
        ({"adventures/C:x.toml": ""}, "unsafe name"),
        ({"adventures/..\\x.toml": ""}, "unsafe name"),
        *(
            ({f"adventures/{name}": ""}, "unsafe name")
            for name in ("%2E%2E", "%2E%2E%2Fkeys.json", "%2Frooted.toml", "a%2Fb", "a%00.toml")
        ),
        ({"adventures/%FF.toml": ""}, "damaged"),
        ({"method": zipfile.ZIP_BZIP2}, "other than Deflate"),
    ],
)
def test_a_bad_backup_changes_nothing_even_with_replace(site, file, changes, cause):
    there = site("there")
    gwen = Device(there.start().test_client()).found("Ours")
    assert cause in there.refuses("restore", repacked(file, **changes), "--replace")
    assert "Ours" in gwen.open().text


@pytest.mark.parametrize(
    "changes",
    [
        {"groups.jsonl": b"\n" * 20_000_000},
        {"adventures/big.toml": bytes(1_000_001)},
        {f"adventures/{number}.toml": b"" for number in range(1000)},
    ],
    ids=["snapshot", "adventure", "adventures"],
)
def test_sizes_are_checked_before_anything_is_unpacked(site, file, monkeypatch, changes):
    repacked(file, **changes)
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("It was unpacked."))
    assert "the limit is" in site("new").refuses("restore", file)


def test_a_file_past_the_limit_is_neither_read_nor_written(site, file, monkeypatch):
    here = site("here")
    here.run("restore", RELEASED)
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    assert "The backup is too large" in site("new").refuses("restore", RELEASED)
    assert "too large" in here.refuses("backup", file)
    assert not file.exists()


def test_a_missing_file_or_a_folder_is_named(site, file):
    assert "No such file" in site("new").refuses("restore", file)
    assert "is not a file" in site("new").refuses("restore", file.parent)


def test_a_backup_with_any_byte_changed_or_cut_short_is_refused_or_whole(site, file):
    whole, random = site("whole"), Random(1)
    whole.run("restore", RELEASED)
    data, refused = RELEASED.read_bytes(), 0
    for _ in range(150):
        at, new = random.randrange(len(data)), site("new")
        tail = data[at + 1 :] if random.random() < 0.9 else b""
        file.write_bytes(data[:at] + bytes([data[at] ^ 1 << random.randrange(8)]) + tail)
        try:
            with archive.reading(file):
                pass
        except archive.BadBackup:
            refused += 1
            continue
        assert "1 group with 3 members" in new.run("restore", file)
        assert new.files() == whole.files()
        shutil.rmtree(new.folder)
    assert refused > 100


@pytest.mark.parametrize(
    "database", ["", "sqlite:///{}/else/where.db", "postgresql://x@/x?host={}"]
)
def test_a_refused_restore_leaves_no_folder_or_database(site, file, tmp_path, database):
    new = site("some/new/folder", DATABASE_URL=database.format(tmp_path))
    cut_short = repacked(file, **{"groups.jsonl": '{"snapshot": 1, "revision": "0001"}\n'})
    new.refuses("restore", cut_short)
    assert list(tmp_path.iterdir()) == [file]


KILLED_AT = """
import os, signal, sys
from webgame.cli import main
from webgame.storage import snapshot
def killed(*_, **__):
    os.kill(os.getpid(), signal.SIGKILL)
snapshot.dump = snapshot.load = killed
main()
"""


@pytest.mark.skipif(os.name != "posix", reason="It needs SIGKILL.")
@pytest.mark.parametrize("command", ["backup", "restore"])
def test_a_killed_backup_or_restore_leaves_no_draft(site, file, tmp_path, command):
    here = site("here")
    here.start()
    file.write_bytes(RELEASED.read_bytes())
    before = here.files()
    arguments = command, file, "--replace", "--data-dir", here.folder
    killed = subprocess.run([sys.executable, "-c", KILLED_AT, *arguments], env=environment())
    assert killed.returncode == -signal.SIGKILL
    assert (here.files(), file.read_bytes()) == (before, RELEASED.read_bytes())
    assert not list(tmp_path.rglob(".*"))


def test_where_a_draft_must_be_copied_it_is_private_and_abandoned_ones_go(site, file, monkeypatch):
    monkeypatch.setattr(os, "O_TMPFILE", 0, raising=False)  # As on a disk that has none.
    names = f"{DRAFT_PREFIX}abandoned", f"{DRAFT_PREFIX}in-use", ".draft-chapter1"
    abandoned, in_use, not_ours = drafts = [file.with_name(name) for name in names]
    for draft in drafts:
        draft.touch()
    for old in (abandoned, not_ours):
        os.utime(old, (0, 0))
    site("old").run("restore", RELEASED)
    site("old").run("backup", file)
    assert set(file.parent.rglob(".*")) == {in_use, not_ours}
    assert os.name != "posix" or file.stat().st_mode & 0o777 == 0o600
    assert "1 group" in site("new").run("restore", file)
