"""The results of a group's daily, as its pages show them."""

from dataclasses import dataclass
from datetime import date

from webgame.groups import daily, ranking
from webgame.groups.model import Attempt, Member
from webgame.groups.ranking import Standing
from webgame.groups.spoilers import AttemptRow, SpoilerCheck
from webgame.groups.transactions import MemberTransaction


@dataclass(frozen=True)
class DayResults:
    date: date
    standings: list[Standing]
    entries: dict[tuple[str, str], AttemptRow]
    """The attempts, by member id and game id."""


@dataclass(frozen=True)
class DailySummary:
    """The daily's part of the dashboard."""

    rounds: list[Attempt]
    today: DayResults
    week: list[Standing]
    all_time: list[Standing]


def summary(tx: MemberTransaction, members: list[Member], hides: SpoilerCheck) -> DailySummary:
    return DailySummary(
        daily.rounds(tx),
        day(tx, members, hides, tx.today),
        ranking.of_week(tx, members, tx.today),
        ranking.of_all_time(members),
    )


def day(
    tx: MemberTransaction, members: list[Member], hides: SpoilerCheck, when: date
) -> DayResults:
    by_id = {member.id: member for member in members}
    entries = {
        (attempt.member_id, attempt.game_id): AttemptRow(
            attempt, by_id[attempt.member_id], hides(attempt)
        )
        for attempt in tx.store.daily_attempts(tx.group.id, when.toordinal())
    }
    return DayResults(when, ranking.between(tx, members, when, when), entries)


def rivals(
    tx: MemberTransaction, members: list[Member], hides: SpoilerCheck, attempt: Attempt
) -> list[AttemptRow]:
    """Everyone's attempts at the same round, the best first."""
    found = day(tx, members, hides, attempt.date).entries if attempt.date else {}
    entries = [entry for (_, game_id), entry in found.items() if game_id == attempt.game_id]
    return sorted(entries, key=_rank_key)


def _rank_key(entry: AttemptRow) -> tuple[bool, bool, int, str]:
    attempt = entry.attempt
    return (
        attempt.outcome != "won",
        not attempt.over,
        attempt.mistake_cost or 0,
        entry.member.nickname,
    )
