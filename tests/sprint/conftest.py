import pytest

from webgame.sprint import clock as server_clock


class Clock:
    now = 1_800_000_000_000

    def advance(self, seconds):
        self.now += round(seconds * 1000)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(server_clock, "now", lambda: clock.now)
    return clock
