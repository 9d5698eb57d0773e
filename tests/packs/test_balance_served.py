"""Balance reports under `webgame serve`."""

import signal
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.packs.reporting import report_processes
from tests.packs.stories import story
from tests.server import ROOT, eventually, running, serving
from webgame.packs.starters import starters

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It finds processes in /proc.")

WORKERS = "webgame", "serve", "--workers", "2"


def balance_path(app, source):
    return f"/workshop/{app.extensions['packs'].create(source)}/balance"


def fetch(url, data=None):
    try:
        with urlopen(url, data) as reply:
            return reply.status, reply.read().decode()
    except HTTPError as refusal:
        with refusal:
            return refusal.code, ""


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_one_of_many_starts_and_it_ends_with_the_server(app, client, tmp_path, how):
    paths = [balance_path(app, starters()["long-road"]) for _ in range(6)]
    with serving(tmp_path / "data", program=WORKERS) as server, ThreadPoolExecutor(6) as threads:
        codes = list(threads.map(lambda path: fetch(server.url + path, b"do=start")[0], paths))
        assert sorted(codes) == [200] + [409] * 5
        (child,) = eventually(lambda: report_processes(server.process.pid))
        server.process.send_signal(how)
        server.process.wait()
        eventually(lambda: not running(child))

    def is_over():
        return 'data-notice="interrupted"' in client.get(paths[codes.index(200)]).text

    assert is_over() if how == signal.SIGTERM else eventually(is_over)


def test_it_runs_from_the_wheel(app, tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "installed")
    path = balance_path(app, story({"door": "home"}))
    with serving(tmp_path / "data", cwd=tmp_path / "installed") as server:
        fetch(server.url + path, b"do=start")
        eventually(lambda: 'data-status="finished"' in fetch(server.url + path)[1])
