"""What a group posts next. It holds only what every member may read, so it spoils no dice."""

from datetime import date
from typing import NamedTuple

from webgame.groups import ranking
from webgame.groups.discord.markup import MAX_CONTENT, count_that_fit, escaped
from webgame.groups.discord.model import CONNECTED, Webhook, last_full_day, webhooks_in
from webgame.groups.model import PARTY_LOST, PARTY_WON, SENT, AttemptStage, LogLine
from webgame.groups.ranking import Standing
from webgame.groups.transactions import MemberTransaction

MAX_AGE = 24 * 3600
"""Seconds after which a line that could not be posted is passed over."""
_LINES_READ = 200
_ROOM_FOR_NOTES = 100


class DiscordMessage(NamedTuple):
    """A message, and how far the group's posts have got once it is sent."""

    content: str
    """Its text, or "" if nothing up to there is worth a post."""
    last_line: int
    last_day: int
    silent: bool = False


def next_message(tx: MemberTransaction, webhook: Webhook) -> DiscordMessage:
    day = last_full_day(tx.group, tx.now)
    if day > webhook.last_day:
        content = _standings(tx, date.fromordinal(day))
        return DiscordMessage(content, webhook.last_line, day, silent=True)
    return _from_log(tx, webhook)


def _from_log(tx: MemberTransaction, webhook: Webhook) -> DiscordMessage:
    lines = webhooks_in(tx.store).lines_after(tx.group.id, webhook.last_line, _LINES_READ)
    attempts = tx.store.attempts({line.attempt_id for line in lines if line.attempt_id})
    at_challenges = {attempt.id for attempt in attempts if attempt.challenge_id}
    nicknames = {member.id: member.nickname for member in tx.store.members(tx.group.id)}

    wanted = [
        line for line in lines if tx.now - line.at <= MAX_AGE and _is_posted(line, at_challenges)
    ]
    texts = [
        escaped(line.text if line.is_notice else f"{nicknames[line.member_id]} {line.text}")
        for line in wanted
    ]
    fit = count_that_fit(texts)
    covered = wanted[:fit] if wanted[fit:] else lines
    last_line = covered[-1].number if covered else webhook.last_line
    return DiscordMessage("\n".join(texts[:fit]), last_line, webhook.last_day)


def _is_posted(line: LogLine, at_challenges: set[str]) -> bool:
    if line.tone in (SENT, CONNECTED, PARTY_WON, PARTY_LOST):
        return True
    return line.attempt_id in at_challenges


def _standings(tx: MemberTransaction, day: date) -> str:
    standings = ranking.between(tx, tx.store.members(tx.group.id), day, day)
    rows = [escaped(_row(standing)) for standing in standings if standing.played]
    if not rows:
        return ""
    heading = escaped(f"{tx.group.name}: the daily of {day:%A} {day.day} {day:%B}")
    lines = [f"**{heading}**", *rows]
    fit = count_that_fit(lines, MAX_CONTENT - _ROOM_FOR_NOTES)
    notes = [f"…and {len(lines) - fit} more."] if lines[fit:] else []
    rounds = tx.store.daily_attempts(tx.group.id, day.toordinal())
    if any(attempt.stage != AttemptStage.DONE for attempt in rounds):
        notes.append("Not every round is finished and scored, so this may still change.")
    return "\n".join(lines[:fit] + notes)


def _row(standing: Standing) -> str:
    place, nickname = standing.place, standing.member.nickname
    cost = standing.mistake_cost
    mistakes = f", and mistakes cost {ranking.in_wins(cost)}" if cost else ""
    return f"{place}. {nickname} won {standing.wins} of {standing.played}{mistakes}"
