"""Ranks members by wins, then rounds finished, then the least chance given away by moves."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

from webgame.groups.daily import plays_on
from webgame.groups.model import MILLIONTHS, Member
from webgame.groups.transactions import MemberTransaction


class Standing(NamedTuple):
    place: int | None
    """The rank, which equals share. None before a first result."""
    member: Member
    wins: int
    played: int
    mistake_cost: int


def between(
    tx: MemberTransaction, members: list[Member], first: date, last: date
) -> list[Standing]:
    """Ranks the players of these days, and a game master who began a round and then stopped."""
    totals = tx.store.daily_totals(tx.group.id, first.toordinal(), last.toordinal())
    return ranked([m for m in members if plays_on(m, last) or m.id in totals], totals)


def of_week(tx: MemberTransaction, members: list[Member], day: date) -> list[Standing]:
    monday = monday_of(day)
    return between(tx, members, monday, monday + timedelta(days=6))


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def of_all_time(members: list[Member]) -> list[Standing]:
    players = [member for member in members if member.is_player or member.played]
    return ranked(players, {m.id: (m.wins, m.played, m.mistake_cost) for m in players})


def ranked(members: list[Member], totals: Mapping[str, tuple[int, int, int]]) -> list[Standing]:
    """Ranks members. Finishing counts before choices, or it would pay to abandon a blunder."""
    rows = [Standing(None, member, *totals.get(member.id, (0, 0, 0))) for member in members]
    rows.sort(key=lambda row: (_rank_key(row), row.member.id not in totals))  # Under way first.
    order = list(map(_rank_key, rows))
    return [
        row._replace(place=order.index(_rank_key(row)) + 1) if row.played else row for row in rows
    ]


def in_wins(mistake_cost: int) -> str:
    """Says a cost of mistakes as the wins that it comes to."""
    wins = mistake_cost / MILLIONTHS
    if wins < 0.01:
        return "<1% of a win" if wins else "nothing"
    if wins < 0.995:
        return f"{wins:.0%} of a win"
    return "1 win" if wins <= 1.05 else f"{wins:,.1f} wins"


def _rank_key(row: Standing) -> tuple[int, int, int]:
    return -row.wins, -row.played, row.mistake_cost
