"""Whatever is done, in whatever order, each sheet is the sum of its entries."""

import json
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from tests.groups.party import Party
from webgame.groups import challenges, free_roller, links, sheets
from webgame.groups.characters import READY_MADE
from webgame.groups.model import Cause, Challenge, LogLine, Member
from webgame.rules.errors import InputError

STEPS = 400
GIFTS = [
    "Grenade",
    "Pistol, .45 x2",
    "Medkit: +4 hp",
    "-Sword",
    "mutation 3",
    "-2 max hp",
    "Rope x5",
    "30 gold",
    "-7 gold",
]
LOSSES = {"drop_weapon": "weapon", "drop_ammo": "ammo", "drop_items": "items", "cure": "mutations"}


def as_counts(stored):
    """A stored sheet or change as signed counts, worked out apart from the product's code."""
    counts = Counter()
    for name, value in json.loads(stored).items():
        if isinstance(value, int):
            counts[name] += value
        else:
            for thing in value.split(",") if isinstance(value, str) else value:
                counts[LOSSES.get(name, name), thing] += -1 if name in LOSSES else thing != "none"
    return counts


class RandomGroup:
    """A group in which people act at random."""

    def __init__(self, groups, random):
        self.party, self.random = Party(groups, plays=True), random
        self.gwen = self.party.gwen
        self.people = [self.gwen, self.party.ann, self.party.bob]
        self.forms = []

    def read(self, query):
        return self.gwen.reads(lambda tx: query(tx.store, tx.group.id))

    def pick(self, things):
        if not things:
            raise InputError("There is none.")
        return self.random.choice(things)

    def open_attempts(self):
        return sorted(self.read(lambda store, id: store.open_attempts(id)), key=lambda a: a.id)

    def challenge(self):
        return self.pick(self.read(lambda store, id: store.numbered(Challenge, id)))

    def open_a_form(self, person):
        self.forms.append((person.member, links.new_ticket()))

    def save_a_form(self, person):
        shown, ticket = self.pick(self.forms)
        ready = self.pick(READY_MADE).options.plain
        typed = {**shown.sheet.plain, **dict(self.random.sample(sorted(ready.items()), 4))}
        person.does(sheets.edit, shown.id, shown.sheet_json, typed, ticket)

    def deal(self, person):
        choices = [(f"-{self.random.randint(1, 6)} hp", Cause.DAMAGE), ("+9 hp", Cause.HEALING)]
        what = self.pick([*choices, (self.pick(GIFTS), Cause.GIFT)])
        self.party.deal(self.pick([person, None]), *what)

    def use_an_item(self, person):
        person.does(sheets.use_item, self.pick(person.sheet.items))

    def undo(self, person):
        entry = self.pick(person.entries[-4:])
        self.gwen.does(self.pick([sheets.undo_line, sheets.undo_entry]), entry.id)

    def send(self, person):
        outcomes = {key: ("", self.pick(GIFTS)) for key in ("win", "lose", "clean")}
        if len(self.open_attempts()) < 4:
            fight = {"opponent": "B1 B2 R3 R1", "turns": self.pick(["", "order", "ready"])}
            game = self.pick([fight, fight, {"game_id": "mutantor", "rolls": 2, "target": 9}])
            self.party.send(**{"game_id": "combat", **game}, outcomes=outcomes)

    def retry(self, person):
        self.gwen.does(challenges.grant_retry, self.challenge().id, person.id)

    def call_off(self, person):
        if self.random.random() < 0.6:
            self.gwen.does(challenges.call_off_attempt, self.pick(self.open_attempts()).id)
        else:
            self.gwen.does(self.pick([challenges.withdraw, challenges.delete]), self.challenge().id)

    def roll_freely(self, person):
        person.move(free_roller.blank(person.member).id)

    def play(self, person):
        own = [attempt for attempt in self.open_attempts() if attempt.member_id == person.id]
        attempt = self.pick([attempt for attempt in own if attempt.record] or own)
        for _ in range(3):
            before = person.sheet
            record = person.move(attempt.id).progress.record
            if record.game.uses_hit_points:
                assert before.hp == record.options.hp, "The sheet changed during a fight."
                if record.result:
                    entered = [
                        e.applied.hp
                        for e in person.entries
                        if e.source_id == attempt.id and e.cause == "game"
                    ]
                    assert before.hp + sum(entered) == record.result.detail["hp"]
            if record.result:
                return

    def step(self):
        acts = [self.open_a_form, self.save_a_form, self.use_an_item, self.retry, self.call_off]
        acts += [self.roll_freely, *[self.deal, self.undo, self.send] * 2, *[self.play] * 7]
        with suppress(InputError):
            self.pick(acts)(self.pick(self.people))

    def check(self):
        with self.party.groups.reading(self.gwen.credentials) as tx:
            for person in self.people:
                total, entries = Counter(), tx.store.entries_of(person.id, None)
                for entry in entries:
                    total.update(as_counts(entry.applied_json))
                assert total == as_counts(tx.find(Member, person.id).sheet_json)
            fighting = {
                a.member_id for a in tx.store.under_way(tx.group.id) if a.game_id == "combat"
            }
            assert {entry.member_id for entry in tx.store.held_entries(tx.group.id)} <= fighting


@pytest.mark.parametrize("seed", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_every_sheet_is_always_the_sum_of_its_entries(groups, seed, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr(links.secrets, "token_bytes", random.randbytes)
    group = RandomGroup(groups, random)
    for _ in range(STEPS):
        group.step()
        group.check()

    entries = [entry for person in group.people for entry in person.entries]
    assert {entry.cause for entry in entries} == set(Cause)
    assert {"applied", "undone"} <= {entry.state for entry in entries}
    assert any(entry.waited for entry in entries)
    assert any(
        " another " in line.text for line in group.read(lambda s, id: s.numbered(LogLine, id))
    )
