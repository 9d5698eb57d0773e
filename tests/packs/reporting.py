"""Finds the processes that work out balance reports, on Linux."""

from contextlib import suppress
from pathlib import Path

from tests.server import descendants
from webgame.packs.balance import child


def report_processes(ancestor):
    found = []
    for pid in descendants(ancestor):
        with suppress(OSError):
            found += [pid] * (child.__name__ in Path(f"/proc/{pid}/cmdline").read_text())
    return found
