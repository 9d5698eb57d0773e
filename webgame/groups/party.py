"""Party fights: members take turns against one opponent, and each faces what the last one left.

A turn is an ordinary attempt. This module says whose turn it is, and when the fight is over.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from webgame.groups import entries, outcomes
from webgame.groups.errors import Refused
from webgame.groups.model import (
    PARTY_LOST,
    PARTY_WON,
    Attempt,
    AttemptStage,
    Challenge,
    Member,
    TurnOrder,
)
from webgame.groups.transactions import MemberTransaction
from webgame.rules.game import Degree, PartyRules, State
from webgame.rules.options import Plain


@dataclass(frozen=True)
class PartyFight:
    """A party fight as it stands."""

    challenge: Challenge
    turns: list[Attempt]
    """Its attempts, or at least those that tell who is up, in their order."""
    members: Mapping[str, Member]

    @staticmethod
    def of(
        challenge: Challenge, attempts: Iterable[Attempt], members: Iterable[Member]
    ) -> "PartyFight":
        turns = sorted(
            (attempt for attempt in attempts if attempt.challenge_id == challenge.id),
            key=lambda attempt: (not attempt.over, not attempt.record, attempt.turn),
        )
        return PartyFight(challenge, turns, {member.id: member for member in members})

    @cached_property
    def under_way(self) -> Attempt | None:
        return next((turn for turn in self.turns if turn.stage == AttemptStage.PLAYING), None)

    @cached_property
    def up(self) -> list[Attempt]:
        """The turns that may be played now. Those who are down are passed by until healed."""
        if self.under_way:
            return [self.under_way]
        game = self.challenge.game
        ready = [
            turn
            for turn in self.turns
            if not turn.over and not self.members[turn.member_id].sheet.is_down_for(game)
        ]
        return ready[:1] if self.challenge.turns == TurnOrder.IN_ORDER else ready

    @property
    def latest(self) -> Attempt | None:
        """The turn to watch: the one under way, or else the last that was finished."""
        finished = [turn for turn in self.turns if turn.over and not turn.passed_over]
        return self.under_way or (finished[-1] if finished else None)

    @property
    def overview(self) -> State:
        """The opponent, with all that has been struck so far."""
        if self.under_way:
            left = rules_of(self.challenge).left(self.under_way.progress.record.state)
            return overview_of(self.challenge, left)
        return overview_of(
            self.challenge, None if self.challenge.won else self.challenge.terms_left
        )

    @property
    def news(self) -> str:
        """How it stands, in a sentence."""
        if self.challenge.degree:
            return "The party has won." if self.challenge.won else "The party has lost."
        if not self.up:
            waiting = any(not turn.over for turn in self.turns)
            return "Everyone still to fight is down." if waiting else "It was called off."
        nickname = self.members[self.up[0].member_id].nickname
        if self.under_way:
            return f"{nickname} is fighting."
        return "Whoever is ready steps up." if self.up[1:] else f"It is {nickname}’s turn."


def rules_of(challenge: Challenge) -> PartyRules:
    assert challenge.game.party
    return challenge.game.party


def overview_of(challenge: Challenge, left: Mapping[str, Plain] | None) -> State:
    """A fight's whole opponent, when so much of it is left."""
    read = challenge.game.options.read
    return rules_of(challenge).overview(read(challenge.terms), read(left) if left else None)


def read_fight(tx: MemberTransaction, challenge: Challenge) -> PartyFight:
    return PartyFight.of(
        challenge, tx.store.attempts_at([challenge.id]), tx.store.members(tx.group.id)
    )


def next_turn(attempts: Iterable[Attempt]) -> int:
    """A place in the order after all of these."""
    return max(attempt.turn or 0 for attempt in attempts) + 1


@contextmanager
def ending_fights(tx: MemberTransaction) -> Iterator[None]:
    """For any change that closes or deletes attempts.

    After it, applies the entries that waited for a fight, and ends each party fight that it left
    with nobody to try. A change to a sheet ends none, so that undoing it mends everything.
    """
    before = tx.store.open_counts(tx.group.id)
    yield
    entries.apply_held(tx)
    changed = before.items() - tx.store.open_counts(tx.group.id).items()
    for challenge in tx.store.challenges(challenge_id for challenge_id, _ in changed):
        if challenge.turns and not challenge.degree and not read_fight(tx, challenge).up:
            _end(tx, challenge, Degree.FAR)


def reopen(tx: MemberTransaction, challenge: Challenge) -> None:
    """Takes back a party's defeat, and what it cost. The caller announces it."""
    tx.store.change(challenge, degree=None)
    for entry in tx.store.entries_from(tx.group.id, challenge.id):
        if entry.can_undo:
            entries.undo(tx, entry)


def finish_turn(tx: MemberTransaction, challenge: Challenge, attempt: Attempt) -> None:
    """Logs a turn that has just been played, and hands what is left to the next."""
    state, rules = attempt.progress.record.state, rules_of(challenge)
    tx.announce(f"{rules.describe(state)} in “{challenge.title}”.", "turn", attempt)
    if not _hand_on(tx, challenge, attempt):
        played = [turn for turn in read_fight(tx, challenge).turns if turn.over]
        alone = sum(not turn.passed_over for turn in played) == 1
        _end(tx, challenge, Degree.CLEAN if alone else Degree.COSTLY)


def skip(tx: MemberTransaction, challenge: Challenge, attempt: Attempt) -> None:
    """Passes over a turn. If it was begun, its strikes stand and its gear is spent, at no wound."""
    with ending_fights(tx):
        tx.store.change(
            attempt,
            stage=AttemptStage.SKIPPED,
            turn=next_turn(tx.store.attempts_at([challenge.id])),
            changed=tx.now,
        )
        if attempt.record:
            spent = rules_of(challenge).spent(attempt.progress.record.state)
            outcomes.enter_game(tx, attempt, challenge.title, spent)
            _hand_on(tx, challenge, attempt)
        nickname = tx.find(Member, attempt.member_id).nickname
        tx.announce(f"skipped {nickname} in “{challenge.title}”.")


def put_next(tx: MemberTransaction, attempt_id: str) -> Attempt:
    """Moves a turn to the front of those still to come."""
    tx.require_master()
    attempt = tx.find(Attempt, attempt_id)
    if attempt.turn is None or attempt.stage != AttemptStage.WAITING:
        raise Refused("That turn is not one that is still to come.")
    first = min(turn.turn or 0 for turn in tx.store.attempts_at([attempt.challenge_id or ""]))
    tx.bump_version()
    return tx.store.change(attempt, turn=first - 1)


def _hand_on(tx: MemberTransaction, challenge: Challenge, attempt: Attempt) -> bool:
    """Keeps what a turn left for the next. Tells whether anything is."""
    last = next_turn(tx.store.attempts_at([challenge.id]))
    tx.store.change(attempt, turn=last)  # So that past turns are listed as they happened.
    if left := rules_of(challenge).left(attempt.progress.record.state):
        tx.store.change(challenge, left_json=json.dumps(left, ensure_ascii=False))
        tx.store.outdate_forms("challenge_id", challenge.id)
    return bool(left)


def _end(tx: MemberTransaction, challenge: Challenge, degree: Degree) -> None:
    """Ends a fight. Its outcome goes to all who were in it, but for those who were skipped."""
    turns = read_fight(tx, challenge).turns
    tx.store.change(challenge, degree=degree)
    for place, turn in enumerate((turn for turn in turns if not turn.over), next_turn(turns)):
        tx.store.change(turn, stage=AttemptStage.UNPLAYED, turn=place, changed=tx.now)
    for member_id in {turn.member_id for turn in turns if turn.stage != AttemptStage.SKIPPED}:
        outcomes.enter_outcome(tx, challenge, degree, member_id, challenge.id)
    if degree.won:
        tx.announce_notice(f"The party won “{challenge.title}”.", PARTY_WON)
    else:
        tx.announce_notice(
            f"The party lost “{challenge.title}”: nobody is left to try.", PARTY_LOST
        )
