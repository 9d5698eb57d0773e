"""The web process's solvers, which run in a process of their own so that no move waits."""

import faulthandler
import multiprocessing
import os
import signal
import sys
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from math import ceil
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Lock, Thread
from time import monotonic
from typing import Any, NamedTuple

from webgame.odds.cache import Job, Lane, SolverCache
from webgame.odds.errors import Busy
from webgame.odds.games import has_solver, solver_class
from webgame.rules.errors import InputError
from webgame.rules.game import Game
from webgame.rules.options import Options

DEADLINE = 20.0
"""Seconds for one job: several times what the heaviest that is allowed needs."""
MAX_WAITING: dict[Lane, int] = {"play": 5, "lab": 3}
"""How many callers may wait at once in each lane. Each of them holds a server thread."""
MAX_PREPARED = 4
"""How many jobs may be queued that nobody waits for, such as a crawler's."""

_BUSY = "The odds are in demand just now. Try again in a few seconds."
_NO_LEAK_WARNING = "ignore:resource_tracker"


class Asker:
    """Whoever asks the pool, and their limits. This one has none."""

    address = ""
    share = 1.0
    """The part of each kind of place in the queue that their address may hold, rounded up."""

    def admit(self) -> None:
        """Counts a new job, or raises to refuse it."""

    def charge(self, seconds: float) -> None:
        """Counts the time that a job took."""

    def has_room(self, holders: list[str], places: int) -> bool:
        """Whether they may take one of some places, given the address that holds each."""
        return len(holders) < places and holders.count(self.address) < ceil(places * self.share)


ANYONE = Asker()
current_asker = ContextVar("current_asker", default=ANYONE)


class _Entry(NamedTuple):
    """A job's place in the queue."""

    lane: Lane
    asker: Asker
    prepared: bool
    future: Future[Any]


class SolverPool(SolverCache):
    """Solvers that work in one child process, on players' questions before the lab's (`run`).

    Callers who ask the same thing share one job, which is charged to the `current_asker` of the
    first. Every waiting method may raise `Busy`.
    """

    def __init__(self, deadline: float = DEADLINE) -> None:
        super().__init__()
        self.deadline = deadline
        self._pid = 0
        self._reset_if_forked()

    def _reset_if_forked(self) -> None:
        """Gives each process of a server that forks its own queue and child."""
        if self._pid != os.getpid():
            self._lock = Lock()
            self._queue: dict[Job, _Entry] = {}
            self._waiting: dict[Lane, list[str]] = {lane: [] for lane in MAX_WAITING}
            """The address of each caller who waits."""
            self._last_served = ""
            self._dispatcher = ThreadPoolExecutor(1, "odds")
            self._executor: Any = None
            self._pipe: Connection | None = None
            """A pipe that carries nothing: each end is readable once the other's process ends."""
            self._pid = os.getpid()

    def prepare(self, game: Game, options: Options) -> None:
        self._reset_if_forked()
        if self.warm_solver(game, options) or not has_solver(game, options):
            return
        job = Job(solver_class(game, options), (options,), is_solver=True)
        asker = current_asker.get()
        with self._lock, suppress(Busy):
            holders = [entry.asker.address for entry in self._queue.values() if entry.prepared]
            if asker.has_room(holders, MAX_PREPARED):
                self._submit(job, "play", asker, prepared=True)

    def close(self) -> None:
        """Ends the child process and fails its jobs. A later question starts another."""
        self._reset_if_forked()
        with self._lock:
            dropped, self._queue = self._queue, {}
            executor, self._executor = self._executor, None
        for entry in dropped.values():
            entry.future.set_exception(Busy(_BUSY))
        if executor:
            executor.shutdown(kill_workers=bool(dropped))

    def _compute(self, job: Job, lane: Lane) -> Any:
        self._reset_if_forked()
        asker = current_asker.get()
        with self._lock:
            if not asker.has_room(self._waiting[lane], MAX_WAITING[lane]):
                raise Busy(_BUSY)
            future = self._submit(job, lane, asker)
            self._waiting[lane].append(asker.address)
        try:
            return future.result()
        except BrokenExecutor:
            raise Busy("The odds could not be worked out in time. Try again shortly.") from None
        finally:
            with self._lock:
                self._waiting[lane].remove(asker.address)

    def _submit(self, job: Job, lane: Lane, asker: Asker, prepared: bool = False) -> Future[Any]:
        """Queues a job, unless it is there already. The caller holds the lock."""
        if job not in self._queue:
            asker.admit()
            self._dispatcher.submit(self._run_next)
            self._queue[job] = _Entry(lane, asker, prepared, Future())
        return self._queue[job].future

    def _rank(self, job: Job) -> tuple[bool, bool]:
        """Sorts the queue: no address goes twice running while another waits; then players."""
        entry = self._queue[job]
        return entry.asker.address == self._last_served, entry.lane != "play"

    def _run_next(self) -> None:
        """Runs the most urgent job. loky gets one at a time, as its own queue has no priorities."""
        start = monotonic()
        try:
            with self._lock:
                if not self._queue:
                    return
                job = min(self._queue, key=self._rank)
                entry = self._queue[job]
                self._last_served = entry.asker.address
                running = self._send(job)
            answer = partial(entry.future.set_result, self._keep(job, running.result()))
        except Exception as error:
            answer = partial(entry.future.set_exception, error)
        entry.asker.charge(monotonic() - start)
        with self._lock:
            if self._queue.get(job) is entry:  # Otherwise `close` has answered its callers.
                del self._queue[job]
                answer()

    def _send(self, job: Job) -> Any:
        """Gives a job to the child process, which is started if there is none alive."""
        with suppress(BrokenExecutor, BrokenPipeError):
            if self._executor and self._pipe and not self._pipe.poll():
                return self._executor.submit(_run, job, self.deadline)
        self._pipe, childs_end = multiprocessing.Pipe()
        with childs_end:
            self._executor = _new_executor(childs_end)
            return self._executor.submit(_run, job, self.deadline)


def python_program() -> str:
    """The Python for a child process. Under uWSGI or mod_wsgi, `sys.executable` is the server."""
    if Path(sys.executable or "").name.lower().startswith(("python", "pypy")):
        return sys.executable
    places = ("bin/python3", "Scripts/python.exe", "python.exe")
    found = (path for place in places if (path := Path(sys.exec_prefix, place)).exists())
    return str(next(found, sys.executable))


def _new_executor(parent: Connection) -> Any:
    """A loky executor of one process. Unlike the standard one, it needs no `__main__` guard."""
    if (python := python_program()) != sys.executable:
        sys.executable = python  # loky reads it on import, and has no setting.
        multiprocessing.set_executable(python)
    from loky import ProcessPoolExecutor

    if _NO_LEAK_WARNING not in sys.warnoptions:  # Its tracker need not report tidying after a kill.
        sys.warnoptions.append(_NO_LEAK_WARNING)
    if sys.platform != "win32":
        # The child inherits this thread's mask, so Ctrl-C cannot reach it even while it starts.
        resource_tracker.ensure_running()  # First, because it clears the mask.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    one_core = {"OPENBLAS_NUM_THREADS": "1"}
    return ProcessPoolExecutor(1, initializer=_set_up_child, initargs=(parent,), env=one_core)


def _set_up_child(parent: Connection) -> None:
    def exit_with_parent() -> None:
        with suppress(OSError):
            parent.poll(None)
        os._exit(0)

    Thread(target=exit_with_parent, daemon=True).start()
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.nice(10)  # Players' moves come first.


def _run(job: Job, deadline: float) -> bytes:
    """Runs a job in the child process, which exits if the job passes its deadline."""
    faulthandler.dump_traceback_later(deadline, exit=True)
    try:
        return job.pickled_result()
    except InputError:
        raise
    except Exception as error:
        raise RuntimeError(f"The solver failed: {error!r}") from error
    finally:
        faulthandler.cancel_dump_traceback_later()
