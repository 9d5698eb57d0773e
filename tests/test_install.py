"""The project as someone else gets it: built into a wheel, and run from another folder."""

import re
import subprocess
import sys
import zipfile
from urllib.request import urlopen

from hatchling.builders.wheel import WheelBuilder

from tests.server import ROOT, serving


def test_the_wheel_serves_every_page_from_any_folder(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "installed"
    zipfile.ZipFile(wheel).extractall(installed)
    (entry_points,) = installed.glob("*.dist-info/entry_points.txt")
    assert "webgame = webgame.cli:main" in entry_points.read_text()
    where = [sys.executable, "-c", "import webgame; print(webgame.__file__)"]
    assert subprocess.check_output(where, cwd=installed, text=True).startswith(str(installed))

    with serving(tmp_path / "data", cwd=installed) as server:
        seen, waiting = set(), {"/", "/embed.js", "/healthz", "/embed/23"}
        while waiting:
            seen.add(path := waiting.pop())
            with urlopen(server.url + path) as reply:
                page = reply.read().decode(errors="replace")
            links = set(re.findall(r'(?:href|src)="(/[^"?#]*)', page))
            waiting |= {
                link
                for link in links - seen
                if not re.search(r"\d{4}-\d\d", link) or len(seen) < 60
            }
    assert {"/adventures", "/daily", "/groups", "/odds/combat", "/rules/23", "/embed"} <= seen
    assert any(path.endswith("htmx-2.0.11.min.js") for path in seen)
