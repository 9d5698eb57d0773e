"""The web process's door to the solvers, which run in a process of their own."""

import os
import pickle
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from fractions import Fraction
from threading import Lock, Thread
from typing import Any, TypeVar

from webgame.odds.analysis import HitPointCosts
from webgame.odds.cache import Cache
from webgame.odds.errors import Busy
from webgame.odds.games import ANALYSES, analysis_of, has_solver, solver_class, winnable
from webgame.odds.process import Process
from webgame.odds.solver import Solver
from webgame.rules.game import Game
from webgame.rules.options import Options

T = TypeVar("T")

DEADLINE = 20.0
"""Seconds for one job: several times what the heaviest that is admitted needs."""
MAX_WAITING = {"play": 5, "lab": 3}
"""How many callers may wait at once in each lane. Each of them holds a server thread."""
MAX_PREPARED = 4
"""Jobs that nobody waits for, such as a crawler's. With those that wait, they bound the queue."""
SOLVER_BYTES = 32 * 2**20
RESULT_BYTES = 8 * 2**20

_BUSY = "The odds are in demand just now. Try again in a few seconds."


@dataclass
class _Job:
    message: bytes
    lane: str
    keep: Callable[[Hashable, bytes], Any]
    """Caches the pickled result, and gives what the callers get."""
    future: Future[Any] = field(default_factory=Future)


class SolverPool:
    """Players' questions (`solver`, `chance`) go ahead of the lab's (`run`).

    Callers who ask the same thing share one job. Every waiting method may raise `Busy`.
    """

    def __init__(self, deadline: float = DEADLINE) -> None:
        self.deadline = deadline
        self._solvers: Cache[Solver] = Cache(SOLVER_BYTES)
        self._results: Cache[bytes] = Cache(RESULT_BYTES)
        self._reset()

    def _reset(self) -> None:
        self._pid = os.getpid()
        self._lock = Lock()
        self._process: Process | None = None
        self._jobs: dict[Hashable, _Job] = {}
        self._dispatching = False
        self._waiting = dict.fromkeys(MAX_WAITING, 0)

    def warm_solver(self, game: Game, options: Options) -> Solver | None:
        """The solver if it is at hand. Never waits, and starts nothing."""
        analysis = ANALYSES.get(game.id)
        return self._solvers.get((analysis.solver, (options,))) if analysis else None

    def prepare(self, game: Game, options: Options) -> None:
        """Starts on a solver, if there is one and there is room. Never waits."""
        idle = len(self._jobs) < MAX_PREPARED
        if idle and self.warm_solver(game, options) is None and has_solver(game, options):
            self._submit(solver_class(game, options), (options,), "play", self._keep_solver)

    def solver(self, game: Game, options: Options) -> Solver:
        """Raises an `InputError` at once where `has_solver` is false."""
        solver: Solver = self.warm_solver(game, options) or self._wait(
            solver_class(game, options), (options,), "play", self._keep_solver
        )
        return solver

    def chance(self, game: Game, options: Options) -> Fraction | None:
        """As `registry.chance`."""
        if not winnable(game, options):
            return None
        analysis = analysis_of(game)
        analysis.check_size(options)
        return self._result(analysis.chance, (options,), "play")

    def chance_alive(self, game: Game, options: Options, costs: HitPointCosts) -> float | None:
        """None for a game that has nothing to charge for."""
        solve = analysis_of(game).chance_alive
        return self._result(solve, (options, costs), "play") if solve else None

    def run(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """Calls a pure, importable function in the worker, or gives its cached result."""
        return self._result(function, arguments, "lab")

    def close(self) -> None:
        """Ends the worker and fails its jobs. A later question starts another."""
        self._leave_parent()
        with self._lock:
            dropped, self._jobs = self._jobs.values(), {}
            process, self._process = self._process, None
        for job in dropped:
            job.future.set_exception(Busy(_BUSY))
        if process:
            process.close()

    def __del__(self) -> None:
        if self._process and self._pid == os.getpid():
            self._process.close()

    def _result(self, function: Callable[..., T], arguments: tuple[Hashable, ...], lane: str) -> T:
        pickled = self._results.get((function, arguments))
        result: T = pickle.loads(
            pickled or self._wait(function, arguments, lane, self._keep_result)
        )
        return result

    def _keep_solver(self, key: Hashable, pickled: bytes) -> Solver:
        solver: Solver = pickle.loads(pickled)
        self._solvers.put(key, solver, len(pickled))
        return solver

    def _keep_result(self, key: Hashable, pickled: bytes) -> bytes:
        self._results.put(key, pickled, len(pickled))
        return pickled

    def _wait(
        self,
        function: Callable[..., Any],
        arguments: tuple[Hashable, ...],
        lane: str,
        keep: Callable[[Hashable, bytes], Any],
    ) -> Any:
        self._leave_parent()
        with self._lock:
            if self._waiting[lane] >= MAX_WAITING[lane]:
                raise Busy(_BUSY)
            self._waiting[lane] += 1
        try:
            return self._submit(function, arguments, lane, keep).result()
        finally:
            with self._lock:
                self._waiting[lane] -= 1

    def _submit(
        self,
        function: Callable[..., Any],
        arguments: tuple[Hashable, ...],
        lane: str,
        keep: Callable[[Hashable, bytes], Any],
    ) -> Future[Any]:
        self._leave_parent()
        key = function, arguments
        with self._lock:
            if key not in self._jobs:
                self._jobs[key] = _Job(pickle.dumps(key), lane, keep)
            if not self._dispatching:
                Thread(target=self._dispatch, name="odds", daemon=True).start()
                self._dispatching = True
            return self._jobs[key].future

    def _leave_parent(self) -> None:
        """A server that forks must not share one worker's pipes between its processes."""
        if self._pid != os.getpid():
            self._reset()

    def _dispatch(self) -> None:
        """Feeds the worker until the queue is empty."""
        while True:
            with self._lock:
                if not self._jobs:
                    self._dispatching = False
                    return
                key = min(self._jobs, key=lambda key: self._jobs[key].lane != "play")
                job = self._jobs[key]
            result, error = None, None
            try:
                result = job.keep(key, self._live_process(key).ask(job.message, self.deadline))
            except Exception as raised:
                error = raised
            with self._lock:
                if self._jobs.get(key) is not job:
                    continue  # `close` has answered its callers.
                del self._jobs[key]
            if error:
                job.future.set_exception(error)
            else:
                job.future.set_result(result)

    def _live_process(self, key: Hashable) -> Process:
        with self._lock:
            if key not in self._jobs:
                raise Busy(_BUSY)
            if self._process and not self._process.alive:
                self._process.close()
                self._process = None
            self._process = self._process or Process()
            return self._process
