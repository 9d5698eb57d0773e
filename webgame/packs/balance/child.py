"""The child process that plays a draft, and its parent's handle on it.

It reads its task as a line of JSON, and writes a report as a line each time that every character
has had one more run with each bot. So whenever it is killed, its last line is a whole report.
"""

import faulthandler
import json
import os
import subprocess
import sys
from contextlib import suppress
from threading import Thread

from webgame.adventures.balance import PLAYERS, SEED, play_runs
from webgame.adventures.balance_report import BalanceReport
from webgame.adventures.format.reader import read_adventure
from webgame.odds.pool import python_program
from webgame.packs.balance.model import KeptReport


class BalanceProcess:
    """A child at work. It ends by itself after `seconds`, or as soon as this process does."""

    def __init__(self, source: str, runs: int, seconds: float) -> None:
        self.latest = ""
        """Its last report, as `KeptReport` dumps it."""
        self._process = subprocess.Popen(
            [python_program(), "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            process_group=0,  # Ctrl-C is for the server, which then ends it.
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
        task = json.dumps([source, runs, seconds]).encode() + b"\n"
        self._reader = Thread(target=self._read, args=(task,), daemon=True)
        self._reader.start()

    @property
    def has_ended(self) -> bool:
        return not self._reader.is_alive()

    def kill(self) -> None:
        """Ends it, and waits until all that it wrote has been read."""
        self._process.kill()
        self._reader.join()

    def _read(self, task: bytes) -> None:
        with suppress(OSError), self._process as process:
            assert process.stdin
            assert process.stdout
            process.stdin.write(task)
            process.stdin.flush()
            for line in process.stdout:
                if line.endswith(b"\n"):
                    self.latest = line.decode().rstrip()


def _play() -> None:
    if not (task := sys.stdin.buffer.readline()).endswith(b"\n"):
        return  # The parent has died already.
    source, runs, seconds = json.loads(task)
    faulthandler.dump_traceback_later(seconds, exit=True)
    if sys.platform != "win32":
        os.nice(10)  # Players' moves come first.
    Thread(target=_exit_when_input_closes, daemon=True).start()
    adventure = read_adventure(source.encode())
    played = []
    for run in play_runs(adventure, runs, SEED):
        played.append(run)
        if len(played) % (len(adventure.characters) * len(PLAYERS)) == 0:
            report = KeptReport.about(source, BalanceReport.of(adventure, played))
            sys.stdout.buffer.write(report.dump().encode() + b"\n")
            sys.stdout.buffer.flush()


def _exit_when_input_closes() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    with suppress(BrokenPipeError):
        _play()
    os._exit(0)
