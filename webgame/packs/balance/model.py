"""A pack's balance report as the database holds it. This is version 1 of a stored format."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Literal

import msgspec

from webgame.adventures.balance_report import BalanceReport

VERSION = 1

JobStatus = Literal["running", "finished", "stopped", "out_of_time", "interrupted"]


class KeptReport(msgspec.Struct, frozen=True):
    """A report, and which draft it is about."""

    version: int
    draft_hash: str
    figures: BalanceReport

    @staticmethod
    def about(source: str, figures: BalanceReport) -> "KeptReport":
        return KeptReport(VERSION, _hashed(source), figures)

    @staticmethod
    def load(text: str) -> "KeptReport":
        return msgspec.json.decode(text, type=KeptReport)

    def dump(self) -> str:
        return msgspec.json.encode(self).decode()

    def is_about(self, source: str) -> bool:
        return self.draft_hash == _hashed(source)


@dataclass(frozen=True)
class BalanceJob:
    """The last time that a pack's report was asked for, and what has come of it."""

    pack_id: str
    job_id: str
    deadline: int
    running_until: int
    """Until when no other job may start. Its worker keeps moving this on, so it soon passes if
    the worker dies."""
    status: JobStatus = "running"
    runs_done: int = 0
    report_json: str = ""
    """The pack's latest figures, or "". They are an earlier job's while `runs_done` is 0."""

    @cached_property
    def report(self) -> KeptReport | None:
        return KeptReport.load(self.report_json) if self.report_json else None

    def status_at(self, now: int) -> JobStatus:
        has_lapsed = self.status == "running" and self.running_until <= now
        return "interrupted" if has_lapsed else self.status


def _hashed(source: str) -> str:
    return sha256(source.encode()).hexdigest()
