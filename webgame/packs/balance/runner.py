"""Starts, watches and stops balance reports. The database says which one may run."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from threading import Event, Thread

from webgame.adventures.balance import RUNS
from webgame.odds.pool import ANYONE, Asker
from webgame.packs import links
from webgame.packs.balance.child import BalanceProcess
from webgame.packs.balance.model import BalanceJob, JobStatus, KeptReport
from webgame.packs.errors import EditConflict, EditRefused, NoSuchPack
from webgame.packs.model import Pack, checked
from webgame.packs.packs import Packs
from webgame.storage.errors import Unavailable

TIME_LIMIT = 120
"""The most seconds that a report may take."""
TICK = 0.5
"""Seconds between a worker's notes of progress, at which it also learns of a Stop."""
LEASE = 10
"""Seconds after its last note at which a worker counts as dead."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BalanceState:
    """How things stand for one pack."""

    status: JobStatus | None
    """That of its last job, if it has had one."""
    runs_done: int
    report: KeptReport | None
    seconds_left: int
    """The longest that the running job may still take, whoever's it is, or 0 if none runs."""


class BalanceRunner:
    """One process's part in running the server's reports: a thread that watches a child."""

    def __init__(self, packs: Packs, runs: int = RUNS, seconds: int = TIME_LIMIT) -> None:
        self.packs, self.runs, self.seconds = packs, runs, seconds
        self._closing = Event()
        self._watcher: Thread | None = None

    def state(self, pack_id: str) -> BalanceState:
        now = _now()
        with self.packs.store("read") as store:
            own, running = store.balance_job(pack_id), store.running_balance_job(now)
        left = max(running.deadline - now, 1) if running else 0
        if not own:
            return BalanceState(None, 0, None, left)
        return BalanceState(own.status_at(now), own.runs_done, own.report, left)

    def is_complete(self, report: KeptReport | None, source: str) -> bool:
        """Whether a report has all the runs of this draft. The same dice would only repeat it."""
        return bool(report and report.is_about(source) and report.figures.runs >= self.runs)

    def start(self, pack: Pack, asker: Asker = ANYONE) -> None:
        """Starts on a draft's report, unless it is under way or complete."""
        file = checked(pack.draft)
        if file.problems or not (file.adventure and file.adventure.has_story):
            raise EditRefused("A report needs a story with no problems.")
        with self.packs.store("exclusive") as store:
            now = _now()
            if store.version(pack.id) is None:
                raise NoSuchPack("This pack has just been deleted.")
            last, running = store.balance_job(pack.id), store.running_balance_job(now)
            if running and running.pack_id != pack.id:
                raise EditConflict("Another pack’s report began first, so yours was not started.")
            if running or (last and self.is_complete(last.report, pack.draft)):
                return
            asker.admit()
            kept = last.report_json if last else ""
            job = BalanceJob(
                pack.id, links.new_secret(), now + self.seconds, now + LEASE, report_json=kept
            )
            store.put_balance_job(job)
        self._watcher = Thread(target=self._run, args=(job, pack.draft, asker), daemon=True)
        self._watcher.start()

    def stop(self, pack_id: str) -> None:
        """Stops a pack's report, in whichever worker it runs. Its figures so far are kept."""
        with self.packs.store("write") as store:
            if job := store.balance_job(pack_id):
                store.update_balance_job(job, _now(), status="stopped", running_until=0)

    def close(self) -> None:
        """Ends this process's report, so that the next server need not wait for its lease."""
        self._closing.set()
        if self._watcher:
            self._watcher.join(2)

    def _run(self, job: BalanceJob, source: str, asker: Asker) -> None:
        began = time.monotonic()
        status: JobStatus = "interrupted"
        latest = ""
        try:
            # A report that was just stopped or deleted takes up to a tick to end.
            if not self._closing.wait(TICK) and self._note(job, "running", latest):
                child = BalanceProcess(source, self.runs, self.seconds + 1)
                try:
                    status = self._watch(job, child, began + self.seconds)
                finally:
                    child.kill()
                    latest = child.latest
        except (OSError, Unavailable) as error:
            _log.warning("A balance report was cut short. %s", error)
        asker.charge(time.monotonic() - began)
        with suppress(Unavailable):
            self._note(job, "finished" if _runs_in(latest) == self.runs else status, latest)

    def _watch(self, job: BalanceJob, child: BalanceProcess, deadline: float) -> JobStatus:
        """Notes the child's progress for as long as it may and does run."""
        noted = time.monotonic()
        while (left := deadline - time.monotonic()) > 0:
            if self._closing.wait(min(TICK, left)) or child.has_ended:
                return "interrupted"
            try:
                if not self._note(job, "running", child.latest):
                    return "stopped"
                noted = time.monotonic()
            except Unavailable:
                if time.monotonic() - noted > LEASE / 2:
                    raise
        return "out_of_time"

    def _note(self, job: BalanceJob, status: JobStatus, latest: str) -> bool:
        """Saves how the job stands. False if it was stopped, lapsed, or its pack is gone."""
        changes: dict[str, str | int] = {"status": status}
        if latest:
            changes |= {"report_json": latest, "runs_done": _runs_in(latest)}
        with self.packs.store("write") as store:
            now = _now()
            until = now + LEASE if status == "running" else 0
            return store.update_balance_job(job, now, running_until=until, **changes)


def _runs_in(report_json: str) -> int:
    return KeptReport.load(report_json).figures.runs if report_json else 0


def _now() -> int:
    return int(time.time())
