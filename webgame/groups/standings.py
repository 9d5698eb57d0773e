"""The results of a group's daily, as its pages show them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from webgame.groups import daily, ranking, streaks
from webgame.groups.model import Attempt, Member
from webgame.groups.ranking import Standing
from webgame.groups.spoilers import AttemptRow, SpoilerCheck
from webgame.groups.transactions import MemberTransaction
from webgame.odds.games import analysis_of
from webgame.play.daily_result import RoundResult, result_text
from webgame.rules.games import GAMES

LEADERS = 3
"""How many of each ranking the dashboard shows, beside the viewer."""


@dataclass(frozen=True)
class DayResults:
    date: date
    standings: list[Standing]
    entries: dict[tuple[str, str], AttemptRow]
    """The attempts, by member id and game id."""


@dataclass(frozen=True)
class DailySummary:
    """The daily's part of the dashboard. Its rankings hold only the leaders and the viewer."""

    rounds: list[Attempt]
    today: DayResults
    others_today: int
    """How many players `today` leaves out."""
    week: list[Standing]
    all_time: list[Standing]
    streak: int
    result: str
    """The viewer's day as text to share, or "" before they have finished a round."""


def summary(tx: MemberTransaction, members: list[Member], hides: SpoilerCheck) -> DailySummary:
    everyone = ranking.between(tx, members, tx.today, tx.today)
    shown = _leaders(everyone, tx.me)
    ids = [daily.round_id(row.member, tx.today, game_id) for row in shown for game_id in GAMES]
    entries = _entries(tx, members, hides, tx.store.attempts(ids))
    own = {game_id: row.attempt for (who, game_id), row in entries.items() if who == tx.me.id}
    streak = streaks.current(tx.me, tx.today)
    return DailySummary(
        daily.rounds(tx),
        DayResults(tx.today, shown, entries),
        len(everyone) - len(shown),
        _leaders(ranking.of_week(tx, members, tx.today), tx.me),
        _leaders(ranking.of_all_time(members), tx.me),
        streak,
        _result(tx, own, streak),
    )


def day(
    tx: MemberTransaction, members: list[Member], hides: SpoilerCheck, when: date
) -> DayResults:
    attempts = tx.store.daily_attempts(tx.group.id, when.toordinal())
    standings = ranking.between(tx, members, when, when)
    return DayResults(when, standings, _entries(tx, members, hides, attempts))


def rivals(
    tx: MemberTransaction, members: list[Member], hides: SpoilerCheck, attempt: Attempt
) -> list[AttemptRow]:
    """Everyone's attempts at the same round, the best first."""
    begun = tx.store.daily_attempts(tx.group.id, attempt.day) if attempt.day else []
    same = (other for other in begun if other.game_id == attempt.game_id)
    return sorted(_entries(tx, members, hides, same).values(), key=_rank_key)


def _leaders(rows: list[Standing], viewer: Member) -> list[Standing]:
    """The first rows and the viewer's, or all if that would be only one more than the first."""
    most = LEADERS if len(rows) > LEADERS + 1 else len(rows)
    return [row for index, row in enumerate(rows) if index < most or row.member.id == viewer.id]


def _entries(
    tx: MemberTransaction, members: list[Member], hides: SpoilerCheck, attempts: Iterable[Attempt]
) -> dict[tuple[str, str], AttemptRow]:
    by_id, today = {member.id: member for member in members}, tx.today
    return {
        (a.member_id, a.game_id): AttemptRow(daily.as_shown(a, player, today), player, hides(a))
        for a in attempts
        for player in [by_id[a.member_id]]
    }


def _result(tx: MemberTransaction, own: dict[str, Attempt], streak: int) -> str:
    if not any(attempt.over for attempt in own.values()):
        return ""
    attempts = [own.get(game_id) or daily.blank(tx.me, tx.today, game_id) for game_id in GAMES]
    rounds = [RoundResult(a.game, a.status, _is_flawless(a)) for a in attempts]
    return result_text(f"{tx.group.name},", tx.today, rounds, streak)


def _is_flawless(attempt: Attempt) -> bool:
    """Whether its review found no mistake, in a game whose moves can be weighed."""
    return attempt.mistake_cost == 0 and analysis_of(attempt.game).solver is not None


def _rank_key(entry: AttemptRow) -> tuple[bool, bool, int, str]:
    attempt = entry.attempt
    return (
        attempt.outcome != "won",
        not attempt.over,
        attempt.mistake_cost or 0,
        entry.member.nickname,
    )
