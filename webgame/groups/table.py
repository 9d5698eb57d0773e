"""What a member sees at the table. No query here grows with the group's age."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from webgame.groups import daily, ranking
from webgame.groups.hall import Visit
from webgame.groups.model import Attempt, Challenge, Line, Member
from webgame.groups.ranking import Standing
from webgame.groups.spoilers import Veil, veil

RECENT_CHALLENGES = 3
RECENT_LINES = 12


class Entry(NamedTuple):
    """An attempt as one visitor may see it."""

    attempt: Attempt
    member: Member
    hidden: bool


class Call(NamedTuple):
    """A challenge that the visitor has still to finish."""

    challenge: Challenge
    attempt: Attempt


@dataclass(frozen=True)
class Contest:
    challenge: Challenge
    entries: list[Entry]
    """By member, and then by try."""

    @property
    def open(self) -> bool:
        return not all(entry.attempt.over for entry in self.entries)

    def is_last_try(self, entry: Entry) -> bool:
        return entry == [e for e in self.entries if e.member == entry.member][-1]


@dataclass(frozen=True)
class Day:
    date: date
    standings: list[Standing]
    entries: dict[tuple[str, str], Entry]
    """By member and game."""


@dataclass(frozen=True)
class Table:
    members: list[Member]
    rounds: list[Attempt]
    today: Day
    week: list[Standing]
    all_time: list[Standing]
    contests: list[Contest]
    log: list[tuple[Line, Member]]


def table(visit: Visit) -> Table:
    store, group_id = visit.store, visit.group.id
    members, hides = store.members(group_id), veil(visit)
    shown = {c.id: c for c in store.latest(Challenge, group_id, RECENT_CHALLENGES)}
    if older := {a.challenge_id or "" for a in store.open_attempts(group_id)} - shown.keys():
        shown |= {challenge.id: challenge for challenge in store.challenges(older)}
    latest = contests(visit, members, hides, list(shown.values()))
    return Table(
        members,
        daily.rounds(visit),
        day(visit, members, hides, visit.today),
        ranking.of_week(visit, members, visit.today),
        ranking.of_all_time(members),
        sorted(latest, key=lambda contest: not contest.open),
        log(members, store.latest(Line, group_id, RECENT_LINES)),
    )


def calls(visit: Visit) -> list[Call]:
    """The one under way, and then the oldest first."""
    mine = [a for a in visit.store.open_attempts(visit.group.id) if a.member_id == visit.me.id]
    found = [Call(visit.find(Challenge, attempt.challenge_id or ""), attempt) for attempt in mine]
    return sorted(found, key=lambda call: (not call.attempt.record, call.challenge.number))


def newest_first(calls: list[Call]) -> list[Call]:
    """By arrival, so that a retry is new however old its challenge. One under way comes last."""
    return sorted(
        calls,
        key=lambda call: (not call.attempt.record, call.attempt.changed, call.challenge.number),
        reverse=True,
    )


def day(visit: Visit, members: list[Member], hides: Veil, when: date) -> Day:
    by_id = {member.id: member for member in members}
    entries = {
        (attempt.member_id, attempt.game_id): Entry(
            attempt, by_id[attempt.member_id], hides(attempt)
        )
        for attempt in visit.store.daily_attempts(visit.group.id, when.toordinal())
    }
    return Day(when, ranking.between(visit, members, when, when), entries)


def contests(
    visit: Visit, members: list[Member], hides: Veil, challenges: list[Challenge]
) -> list[Contest]:
    """The newest first."""
    if not challenges:
        return []
    tries = defaultdict(list)
    for attempt in sorted(visit.store.attempts_at(c.id for c in challenges), key=_try_number):
        tries[attempt.challenge_id, attempt.member_id].append(attempt)
    return [
        Contest(c, [Entry(a, m, hides(a)) for m in members for a in tries.get((c.id, m.id), ())])
        for c in sorted(challenges, key=lambda challenge: -challenge.number)
    ]


def rivals(visit: Visit, attempt: Attempt) -> list[Entry]:
    """Everyone's attempts at the same round or challenge, to compare."""
    members, hides = visit.store.members(visit.group.id), veil(visit)
    if attempt.challenge_id:
        challenge = visit.find(Challenge, attempt.challenge_id)
        return contests(visit, members, hides, [challenge])[0].entries
    if not attempt.date:
        return []
    found = day(visit, members, hides, attempt.date).entries
    entries = [entry for (_, game_id), entry in found.items() if game_id == attempt.game_id]
    return sorted(entries, key=_merit)


def log(members: list[Member], lines: list[Line]) -> list[tuple[Line, Member]]:
    by_id = {member.id: member for member in members}
    return [(line, by_id[line.member_id]) for line in lines]


def _try_number(attempt: Attempt) -> int:
    return attempt.number


def _merit(entry: Entry) -> tuple[bool, bool, int, str]:
    attempt = entry.attempt
    return attempt.outcome != "won", not attempt.over, attempt.lost or 0, entry.member.nickname
