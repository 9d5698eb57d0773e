"""A group's table at the caps: `python -m bench.table`.

The group is full, and has played every daily round of the week. As many challenges are open as
may be, each with the longest story, and every member is on their last try at each. The log shows
a change to every sheet on each of its lines. It exits 1 if a target is missed.
"""

import statistics
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bench.board import SUNDAY, milliseconds
from bench.report import line
from tests.groups.browsing import Device
from tests.groups.party import Clock, Party
from tests.site import make_app
from webgame.groups import drafts, limits
from webgame.groups.log import RECENT_LINES
from webgame.groups.model import AttemptStage, Cause

RUNS = 100
KILOBYTES, MILLISECONDS = 60, 25
HTMX = {"HX-Request": "true"}


def full_group(groups, turns=""):
    """A party at the caps, whose challenges are party fights if `turns` says so."""
    party = Party(groups, plays=True)
    for number in range(limits.MEMBERS - 3):
        party.join(f"Player {number}")
    party.add_past_rounds(7, newest=0)
    story, outcomes = "Word " * (limits.STORY_CHARACTERS // 5), {"win": ("Well done.", "Knife")}
    for number in range(limits.DRAFTS):
        party.gwen.does(drafts.save, party.plan(title=f"Draft {number}", story=story))
    for number in range(limits.OPEN_CHALLENGES):
        party.send("combat", title=f"Ambush {number}", story=story, outcomes=outcomes, turns=turns)
    with groups.writing(party.gwen.credentials) as tx:
        for last in tx.store.open_attempts(party.group.id):
            tx.store.change(last, number=limits.TRIES)
            lost = replace(last, stage=AttemptStage.DONE, outcome="lost", headline="Slain")
            tx.store.add(
                *(replace(lost, id=f"{last.id}-{n}", number=n) for n in range(1, limits.TRIES))
            )
    for _ in range(RECENT_LINES // 2):
        party.deal(None, "-3 hp", Cause.DAMAGE)
        party.deal(None, "+3 hp", Cause.HEALING)
    return party


def main():
    print(f"A poll with news on a group's table, at the caps (medians of {RUNS})")
    met = True
    for kind, turns in (("challenges", ""), ("party fights", "order")):
        with tempfile.TemporaryDirectory() as folder:
            app = make_app(Path(folder))
            with closing(app.extensions["groups"]) as groups:
                groups.clock = Clock(SUNDAY)
                party = full_group(groups, turns)
                for role, person in (("a member", party.bob), ("the game master", party.gwen)):
                    device = Device(app.test_client()).enter(party.private_link(person))
                    size = len(device.open().response.data) / 1000
                    poll = f"{device.table}?news=old"
                    runs = [milliseconds(device, poll, HTMX, 200) for _ in range(RUNS)]
                    time = statistics.median(runs)
                    met &= line(
                        f"{role}, with {kind}",
                        f"{size:.0f} KB, {time:.1f} ms",
                        f"under {KILOBYTES} KB and {MILLISECONDS} ms",
                        size < KILOBYTES and time < MILLISECONDS,
                    )
    return met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
