"""A real `webgame serve` on a free loopback port."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]


class Server(NamedTuple):
    url: str
    """Without a closing slash."""
    process: subprocess.Popen

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])


@contextmanager
def serving(data_dir, port=0, program=("webgame", "serve"), cwd=ROOT, **settings):
    """`settings` are environment variables without their prefix, such as PUBLIC_URL."""
    environ = {name: value for name, value in os.environ.items() if not name.startswith("WEBGAME_")}
    environ |= {
        f"WEBGAME_{name}": value for name, value in {"RATE_LIMIT": "off", **settings}.items()
    }
    command = [
        sys.executable,
        "-m",
        *program,
        "--port",
        str(port),
        "--data-dir",
        data_dir,
    ]
    with subprocess.Popen(
        command, cwd=cwd, env=environ, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(
                filter(None, (re.search(r"http://[\d.]+:\d+", line) for line in process.stdout)),
                None,
            )
            assert address, "The server ended without printing its address."
            yield Server(address[0], process)
        finally:
            process.terminate()


def eventually(check):
    """The first true result of `check`, which is tried for half a minute."""
    deadline = time.monotonic() + 30
    while not (found := check()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def process_stat(pid):
    """The fields of Linux's /proc/PID/stat that follow the process's name."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def _status(pid):
    """A process's state and its parent's id, on Linux. One that has gone counts as a zombie."""
    with suppress(FileNotFoundError, ProcessLookupError):
        state, parent, *_ = process_stat(pid)
        return state, int(parent)
    return "Z", 0


def running(pid):
    return _status(pid)[0] != "Z"


def children(pid):
    everyone = (int(name) for name in os.listdir("/proc") if name.isdigit())
    return [other for other in everyone if _status(other)[1] == pid]


def descendants(pid):
    return [found for child in children(pid) for found in (child, *descendants(child))]
