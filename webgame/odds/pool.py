"""The web process's solvers, which run in a process of their own so that no move waits."""

import faulthandler
import multiprocessing
import os
import signal
import sys
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Lock, Thread
from typing import Any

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


class SolverPool(SolverCache):
    """Solvers that work in one child process, on players' questions before the lab's (`run`).

    Callers who ask the same thing share one job. Every waiting method may raise `Busy`.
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
            self._queue: dict[Job, tuple[Lane, Future[Any]]] = {}
            self._waiting = dict.fromkeys(MAX_WAITING, 0)
            self._dispatcher = ThreadPoolExecutor(1, "odds")
            self._executor: Any = None
            self._pipe: Connection | None = None
            """A pipe that carries nothing: each end is readable once the other's process ends."""
            self._pid = os.getpid()

    def prepare(self, game: Game, options: Options) -> None:
        self._reset_if_forked()
        idle = len(self._queue) < MAX_PREPARED
        if idle and self.warm_solver(game, options) is None and has_solver(game, options):
            self._submit(Job(solver_class(game, options), (options,), is_solver=True), "play")

    def close(self) -> None:
        """Ends the child process and fails its jobs. A later question starts another."""
        self._reset_if_forked()
        with self._lock:
            dropped, self._queue = self._queue, {}
            executor, self._executor = self._executor, None
        for _, future in dropped.values():
            future.set_exception(Busy(_BUSY))
        if executor:
            executor.shutdown(kill_workers=bool(dropped))

    def _compute(self, job: Job, lane: Lane) -> Any:
        self._reset_if_forked()
        with self._lock:
            if self._waiting[lane] >= MAX_WAITING[lane]:
                raise Busy(_BUSY)
            self._waiting[lane] += 1
        try:
            return self._submit(job, lane).result()
        except BrokenExecutor:
            raise Busy("The odds could not be worked out in time. Try again shortly.") from None
        finally:
            with self._lock:
                self._waiting[lane] -= 1

    def _submit(self, job: Job, lane: Lane) -> Future[Any]:
        with self._lock:
            if job not in self._queue:
                self._dispatcher.submit(self._run_next)
                self._queue[job] = lane, Future()
            return self._queue[job][1]

    def _run_next(self) -> None:
        """Runs the most urgent job. loky gets one at a time, as its own queue has no priorities."""
        try:
            with self._lock:
                if not self._queue:
                    return
                job = min(self._queue, key=lambda job: self._queue[job][0] != "play")
                _, future = entry = self._queue[job]
                running = self._send(job)
            answer = partial(future.set_result, self._keep(job, running.result()))
        except Exception as error:
            answer = partial(future.set_exception, error)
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


def _new_executor(parent: Connection) -> Any:
    """A loky executor of one process. Unlike the standard one, it needs no `__main__` guard."""
    if not Path(sys.executable or "").name.lower().startswith(("python", "pypy")):
        # Under uWSGI or mod_wsgi it is the server. loky reads it on import, and has no setting.
        places = ("bin/python3", "Scripts/python.exe", "python.exe")
        found = (path for place in places if (path := Path(sys.exec_prefix, place)).exists())
        sys.executable = str(next(found, sys.executable))
        multiprocessing.set_executable(sys.executable)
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
