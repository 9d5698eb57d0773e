"""Small adventures for tests, and ways to drive a run."""

import re
from dataclasses import replace
from pathlib import Path

from webgame.adventures.engine import Engine
from webgame.adventures.format.reader import open_adventure, read_adventure
from webgame.adventures.library import SHIPPED

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
MANUAL = (ROOT / "docs" / "adventures.md").read_text(encoding="utf-8")
CELLAR = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
MILL = (FIXTURES / "adventure-v1.toml").read_text(encoding="utf-8")
FAIR = (FIXTURES / "adventure-v2.toml").read_text(encoding="utf-8")
FINAL_NOTICE = open_adventure(SHIPPED / "final-notice.toml")


def edited(text, *swaps):
    for old, new in swaps:
        assert old in text
        text = text.replace(old, new)
    return text


def narrator_of(text, *swaps):
    return Engine(read_adventure(edited(text, *swaps).encode()), b"key")


def choose(engine, run, words):
    (key,) = [o.choice.key for o in engine.offers(run) if words in o.choice.text]
    return engine.choose(run, key)


def played(run, *steps):
    """Plays the challenge in hand with scripted dice."""
    record = run.progress.record
    for step in steps:
        record = record.enter_roll(tuple(map(int, step))) if step.isdigit() else record.move(step)
    return replace(run, progress=replace(run.progress, record=record))
