"""Dice that a test chooses."""

import pytest


class LoadedDice:
    """Every die lands on `face`, in every game of the test."""

    face = 6

    def __call__(self, *_):
        return lambda sides: self.face - 1


@pytest.fixture
def dice(monkeypatch):
    monkeypatch.setattr("webgame.rules.record.keyed_source", loaded := LoadedDice())
    return loaded
