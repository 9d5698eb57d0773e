from datetime import UTC, datetime, timedelta

import pytest

from tests.daily.playing import PINNED
from tests.site import make_app
from webgame.daily import dates


class Clock:
    now = datetime(2026, 3, 2, 12, tzinfo=UTC)

    def advance(self, **time):
        self.now += timedelta(**time)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(dates, "now", lambda: clock.now)
    return clock


@pytest.fixture
def app(tmp_path, solvers):
    return make_app(tmp_path, solvers, PUBLIC_URL="https://example.org", **PINNED["keys"])
