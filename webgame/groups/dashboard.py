"""The data for a group's dashboard. No query here grows with the group's age."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from webgame.groups import standings
from webgame.groups.log import LogRow, read_log
from webgame.groups.model import Attempt, AttemptStage, Challenge, Draft, Member
from webgame.groups.party import PartyFight
from webgame.groups.spoilers import AttemptRow, SpoilerCheck, hide_spoilers
from webgame.groups.standings import DailySummary
from webgame.groups.transactions import MemberTransaction

CARDS = 3
"""How many challenges the dashboard shows with their results. Other open ones get a line."""
ROWS_A_CARD = 6


class PendingChallenge(NamedTuple):
    """A challenge that the viewer has still to finish."""

    challenge: Challenge
    attempt: Attempt
    down: bool
    """Whether they need healing before they can begin it."""
    fight: PartyFight | None

    @property
    def playable(self) -> bool:
        return self.attempt in self.fight.up if self.fight else not self.down


@dataclass(frozen=True)
class ChallengeResults:
    challenge: Challenge
    entries: list[AttemptRow]
    """Each member's latest attempt: by nickname, or in a party fight by turn."""
    fight: PartyFight | None

    @property
    def open(self) -> bool:
        return not all(entry.attempt.over for entry in self.entries)

    @property
    def counts(self) -> Counter[str]:
        """How many members' attempts have each status."""
        return Counter(entry.attempt.status for entry in self.entries)

    @property
    def card_rows(self) -> list[AttemptRow]:
        """The rows for a card: of too many, those being played and those that changed last."""
        news = sorted(
            self.entries,
            key=lambda row: (row.attempt.stage != AttemptStage.PLAYING, -row.attempt.changed),
        )
        kept = {row.attempt.id for row in news[:ROWS_A_CARD]}
        return [row for row in self.entries if row.attempt.id in kept]


@dataclass(frozen=True)
class Dashboard:
    """All that a group's main page shows to one member, besides their pending challenges."""

    members: list[Member]
    daily: DailySummary
    challenge_results: list[ChallengeResults]
    """The open challenges, and then the finished ones, the newest first."""
    also_open: list[tuple[Challenge, int]]
    """The open challenges past those, each with how many have still to finish it."""
    next_draft: Draft | None
    """For the game master alone."""
    log: list[LogRow]


def read_dashboard(tx: MemberTransaction) -> Dashboard:
    store, group_id = tx.store, tx.group.id
    members, hides, left = store.members(group_id), hide_spoilers(tx), store.open_counts(group_id)
    found = {c.id: c for c in (*store.latest(Challenge, group_id, CARDS), *store.challenges(left))}
    ordered = sorted(found.values(), key=lambda c: (c.id not in left, -c.number))
    return Dashboard(
        members,
        standings.summary(tx, members, hides),
        challenge_results(tx, members, hides, ordered[:CARDS]),
        [(c, left[c.id]) for c in ordered[CARDS:] if c.id in left],
        store.first_draft(group_id) if tx.me.master else None,
        read_log(tx, members),
    )


def pending_challenges(tx: MemberTransaction) -> list[PendingChallenge]:
    """The member's unfinished challenges, the most pressing first.

    That is the one under way, a party fight that waits for them, and then the oldest.
    """
    mine = {a.challenge_id or "": a for a in tx.store.open_attempts_of(tx.me.id)}
    if not mine:
        return []
    challenges = tx.store.challenges(mine)
    fights = _fights(tx, challenges, mine.values())
    found = [
        PendingChallenge(
            c,
            mine[c.id],
            not mine[c.id].record and tx.me.sheet.is_down_for(c.game),
            fights.get(c.id),
        )
        for c in challenges
    ]
    return sorted(
        found,
        key=lambda p: (not p.attempt.record, not p.playable, not p.fight, p.challenge.number),
    )


def newest_first(calls: list[PendingChallenge]) -> list[PendingChallenge]:
    """Sorts by arrival, so that a retry is new however old its challenge. One begun comes last.

    A party that is waiting for the member comes before all.
    """
    return sorted(
        calls,
        key=lambda pending: (
            bool(pending.fight and pending.playable),
            not pending.attempt.record,
            pending.attempt.changed,
            pending.challenge.number,
        ),
        reverse=True,
    )


def challenge_results(
    tx: MemberTransaction, members: list[Member], hides: SpoilerCheck, challenges: list[Challenge]
) -> list[ChallengeResults]:
    last = tx.store.last_tries(challenge.id for challenge in challenges) if challenges else []
    tries = {(attempt.challenge_id, attempt.member_id): attempt for attempt in last}
    by_id = {member.id: member for member in members}

    def results(challenge: Challenge) -> ChallengeResults:
        own = [tries[challenge.id, m.id] for m in members if (challenge.id, m.id) in tries]
        fight = PartyFight.of(challenge, own, members) if challenge.turns else None
        rows = [
            AttemptRow(a, by_id[a.member_id], hides(a)) for a in (fight.turns if fight else own)
        ]
        return ChallengeResults(challenge, rows, fight)

    return [results(challenge) for challenge in challenges]


def results_of(tx: MemberTransaction, challenge: Challenge) -> ChallengeResults:
    members = tx.store.members(tx.group.id)
    return challenge_results(tx, members, hide_spoilers(tx), [challenge])[0]


def _fights(
    tx: MemberTransaction, challenges: list[Challenge], mine: Iterable[Attempt]
) -> dict[str, PartyFight]:
    """The party fights among some challenges, with only the turns that tell who is up."""
    if not (fights := [challenge for challenge in challenges if challenge.turns]):
        return {}
    members = tx.store.members(tx.group.id)
    down = [member.id for member in members if member.sheet.is_down_for(fights[0].game)]
    turns = {*mine, *tx.store.under_way(tx.group.id), *tx.store.next_turns(tx.group.id, down)}
    return {fight.id: PartyFight.of(fight, turns, members) for fight in fights}
