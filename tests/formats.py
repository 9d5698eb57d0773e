"""Where each stored format shows its version.

`VERSIONS` has a function for each defining file. Given the frozen example, it lists the version
that the code writes, and then each that the example holds.
"""

import json
import re
import sqlite3
import tomllib
from contextlib import closing
from zipfile import Path as InZip

from itsdangerous import base64_decode

from tests.games import played
from tests.server import ROOT
from webgame.adventures import saves
from webgame.adventures.format import reader
from webgame.daily.history import DailyHistory
from webgame.daily.transfer import Transfer
from webgame.groups import export
from webgame.packs import history
from webgame.packs.balance import model as balance
from webgame.sprint import course
from webgame.sprint.history import SprintHistory
from webgame.storage import archive, keys, schema
from webgame.web import packs_in_use
from webgame.web.middleware.sessions import signer_for, token_for
from webgame.web.views.groups import bookmarks
from webgame.web.views.workshop import own_packs

FIXTURES = ROOT / "tests/fixtures"


def _json(file):
    return json.loads(file.read_bytes())


def _record(example):
    texts = [played("23").text, *(kept["text"] for kept in _json(example))]
    return [text.split()[0] for text in texts]


def _session(example):
    tokens = [token for name, token in _json(example).items() if name != "keys"]
    return [token[0] for token in (token_for("/play/23", {}), *tokens)]


def _derivation(module, label):
    """Its version is in a label that is hashed. The example holds only what came of that."""

    def versions(example):
        source = (ROOT / "webgame/rules" / module).read_text("utf-8")
        return [re.search(rf'[bf]"{label} (\d+)', source)[1], example.stem.rpartition("-")[2]]

    return versions


def _daily_cookie(example):
    payload = _json(example)["cookie"][2:].partition(".")[0]
    return [DailyHistory().version, json.loads(base64_decode(payload))["version"]]


def _transfer(example):
    kept = _json(example)["link"].rpartition("/")[2]
    return [Transfer().token(signer_for(":transfer"))[0], kept[0]]


def _adventure(example):
    return [reader.VERSION, tomllib.loads(example.read_text("utf-8"))["format"]]


def _save(example):
    return [saves.VERSION, _json(example)["version"]]


def _sprint_link(example):
    return [course.VERSION, *(link.split("/")[2].split("-")[0] for link in _json(example)["links"])]


def _sprint_cookie(example):
    payload = _json(example)["cookie"][2:].partition(".")[0]
    return [SprintHistory().dump()["version"], json.loads(base64_decode(payload))["version"]]


def _database(example):
    with closing(sqlite3.connect(f"{example.as_uri()}?immutable=1", uri=True)) as database:
        (held,) = database.execute(f"SELECT version_num FROM {schema.VERSION_TABLE}").fetchone()
    return [schema.REVISION, held]


def _export(example):
    return [export.VERSION, _json(example)["export"]["version"]]


def _bookmarks(example):
    return [bookmarks.VERSION, _json(example)["cookie"].partition(".")[0]]


def _packs_in_use(example):
    return [packs_in_use.VERSION, _json(example)["cookie"].partition(".")[0]]


def _webhook(example):
    source = (ROOT / "webgame/groups/discord/encryption.py").read_text("utf-8")
    return [*re.findall(r'"webhook (\d+)', source), _json(example)["version"]]


def _balance_report(example):
    return [balance.VERSION, _json(example)["version"]]


def _pack_links(example):
    source = (ROOT / "webgame/packs/links.py").read_text("utf-8")
    return [*re.findall(r'"pack (\d+)', source), _json(example)["links_version"]]


def _undo_steps(example):
    with closing(sqlite3.connect(f"{example.as_uri()}?immutable=1", uri=True)) as database:
        (held,) = database.execute(f"SELECT history_json FROM {schema.packs.name}").fetchone()
    return [history.VERSION, json.loads(held)["version"]]


def _own_packs(example):
    return [own_packs.VERSION, _json(example)["cookie"].partition(".")[0]]


def _backup(example):
    held = [_json(InZip(example, name))["version"] for name in ("webgame-backup.json", "keys.json")]
    return [archive.VERSION, keys._VERSION, *held]


VERSIONS = {
    "webgame/rules/record.py": _record,
    "webgame/web/middleware/sessions.py": _session,
    "webgame/rules/dice.py": _derivation("dice.py", "dice"),
    "webgame/rules/mutantor/trial.py": _derivation("dice.py", "dice"),
    "webgame/rules/schedule.py": _derivation("schedule.py", "schedule"),
    "webgame/daily/history.py": _daily_cookie,
    "webgame/daily/transfer.py": _transfer,
    "webgame/adventures/format/reader.py": _adventure,
    "webgame/adventures/saves.py": _save,
    "webgame/sprint/course.py": _sprint_link,
    "webgame/sprint/history.py": _sprint_cookie,
    "webgame/storage/schema.py": _database,
    "webgame/groups/export.py": _export,
    "webgame/groups/discord/encryption.py": _webhook,
    "webgame/web/views/groups/bookmarks.py": _bookmarks,
    "webgame/web/packs_in_use.py": _packs_in_use,
    "webgame/packs/balance/model.py": _balance_report,
    "webgame/storage/archive.py": _backup,
    "webgame/packs/links.py": _pack_links,
    "webgame/packs/history.py": _undo_steps,
    "webgame/web/views/workshop/own_packs.py": _own_packs,
}
