"""The data for a group's dashboard. No query here grows with the group's age."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from webgame.groups import standings
from webgame.groups.model import Attempt, Challenge, LogLine, Member
from webgame.groups.spoilers import AttemptRow, SpoilerCheck, hide_spoilers
from webgame.groups.standings import DailySummary
from webgame.groups.transactions import MemberTransaction

RECENT_CHALLENGES = 3
RECENT_LINES = 12


class PendingChallenge(NamedTuple):
    """A challenge that the viewer has still to finish."""

    challenge: Challenge
    attempt: Attempt


@dataclass(frozen=True)
class ChallengeResults:
    challenge: Challenge
    entries: list[AttemptRow]
    """The attempts, by member and then by try."""

    @property
    def open(self) -> bool:
        return not all(entry.attempt.over for entry in self.entries)

    def is_last_try(self, entry: AttemptRow) -> bool:
        return entry == [e for e in self.entries if e.member == entry.member][-1]


@dataclass(frozen=True)
class Dashboard:
    """All that a group's main page shows to one member."""

    members: list[Member]
    daily: DailySummary
    challenge_results: list[ChallengeResults]
    log: list[tuple[LogLine, Member]]


def read_dashboard(tx: MemberTransaction) -> Dashboard:
    store, group_id = tx.store, tx.group.id
    members, hides = store.members(group_id), hide_spoilers(tx)
    shown = {c.id: c for c in store.latest(Challenge, group_id, RECENT_CHALLENGES)}
    if older := {a.challenge_id or "" for a in store.open_attempts(group_id)} - shown.keys():
        shown |= {challenge.id: challenge for challenge in store.challenges(older)}
    latest = challenge_results(tx, members, hides, list(shown.values()))
    return Dashboard(
        members,
        standings.summary(tx, members, hides),
        sorted(latest, key=lambda results: not results.open),
        log(members, store.latest(LogLine, group_id, RECENT_LINES)),
    )


def pending_challenges(tx: MemberTransaction) -> list[PendingChallenge]:
    """The member's unfinished challenges: the one under way, and then the oldest first."""
    mine = [a for a in tx.store.open_attempts(tx.group.id) if a.member_id == tx.me.id]
    found = [
        PendingChallenge(tx.find(Challenge, attempt.challenge_id or ""), attempt)
        for attempt in mine
    ]
    return sorted(found, key=lambda pending: (not pending.attempt.record, pending.challenge.number))


def newest_first(calls: list[PendingChallenge]) -> list[PendingChallenge]:
    """Sorts by arrival, so that a retry is new however old its challenge. One begun comes last."""
    return sorted(
        calls,
        key=lambda pending: (
            not pending.attempt.record,
            pending.attempt.changed,
            pending.challenge.number,
        ),
        reverse=True,
    )


def challenge_results(
    tx: MemberTransaction, members: list[Member], hides: SpoilerCheck, challenges: list[Challenge]
) -> list[ChallengeResults]:
    """The results of these challenges, the newest first."""
    if not challenges:
        return []
    tries = defaultdict(list)
    for attempt in sorted(tx.store.attempts_at(c.id for c in challenges), key=_try_number):
        tries[attempt.challenge_id, attempt.member_id].append(attempt)
    return [
        ChallengeResults(
            c, [AttemptRow(a, m, hides(a)) for m in members for a in tries.get((c.id, m.id), ())]
        )
        for c in sorted(challenges, key=lambda challenge: -challenge.number)
    ]


def rivals(tx: MemberTransaction, attempt: Attempt) -> list[AttemptRow]:
    """Everyone's attempts at the same round or challenge, to compare."""
    members, hides = tx.store.members(tx.group.id), hide_spoilers(tx)
    if attempt.challenge_id:
        challenge = tx.find(Challenge, attempt.challenge_id)
        return challenge_results(tx, members, hides, [challenge])[0].entries
    return standings.rivals(tx, members, hides, attempt)


def log(members: list[Member], lines: list[LogLine]) -> list[tuple[LogLine, Member]]:
    by_id = {member.id: member for member in members}
    return [(line, by_id[line.member_id]) for line in lines]


def _try_number(attempt: Attempt) -> int:
    return attempt.number
