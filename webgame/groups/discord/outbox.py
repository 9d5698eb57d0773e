"""Hands each message to one worker, and records what came of it.

A claim marks the message as posted before it is sent, and only an answer that asks for it again
takes that back. So a worker that dies loses a message rather than doubles it.
"""

from dataclasses import replace
from math import ceil
from typing import NamedTuple

from webgame.groups.discord.client import DiscordAnswer
from webgame.groups.discord.messages import DiscordMessage, next_message
from webgame.groups.discord.model import (
    RETRIED,
    Webhook,
    WebhookStatus,
    last_full_day,
    webhooks_in,
)
from webgame.groups.transactions import Groups
from webgame.storage.location import in_use

CLAIM_SECONDS = 60
"""How long other workers leave a webhook alone after a claim, so that its posts keep in order."""
GAP = 2
"""The fewest seconds between one group's posts. What happens meanwhile goes in one message."""
FIRST_RETRY, LONGEST_RETRY = 5, 15 * 60
"""Seconds to wait after a failure, which double with each further one."""


class DueGroup(NamedTuple):
    group_id: str
    standings: bool
    """Whether its next message is a day's standings."""


class ClaimedMessage(NamedTuple):
    """A message that only this worker will send, with its webhook before and after the claim."""

    message: DiscordMessage
    before: Webhook
    after: Webhook


def due(groups: Groups) -> list[DueGroup]:
    """The groups that may have something to post now, the longest waiting first. It only reads."""
    if not in_use(groups.location):
        return []
    now = int(groups.clock())
    with groups.store("read") as store:
        ready = webhooks_in(store).ready(now)
    return [
        DueGroup(group.id, standings)
        for group, last_day, new_lines in ready
        if (standings := last_full_day(group, now) > last_day) or new_lines
    ]


def claim(groups: Groups, group_id: str) -> ClaimedMessage | None:
    """Takes a group's next message, unless there is none or another worker has it."""
    with groups.open_group(group_id, "write") as (store, group):
        tx, webhooks = (
            groups.as_member(store, group, store.members(group.id)[0]),
            webhooks_in(store),
        )
        before = webhooks.get(group.id)
        if before is None or before.stopped or before.not_before > tx.now:
            return None
        message = next_message(tx, before)
        after = replace(
            before,
            last_line=message.last_line,
            last_day=message.last_day,
            not_before=tx.now + (CLAIM_SECONDS if message.content else GAP),
        )
        if before.status == WebhookStatus.SERVER_LIMITED:  # Or the new time would hold every group.
            after = replace(after, status=WebhookStatus.LIMITED)
        webhooks.save(after)
    return ClaimedMessage(message, before, after) if message.content else None


def record(groups: Groups, claimed: ClaimedMessage, answer: DiscordAnswer) -> None:
    """Ends a claim, unless the game master has replaced or removed the webhook meanwhile."""
    now, status = groups.clock(), answer.status
    webhook = claimed.before if status in RETRIED else claimed.after
    failed = status in (WebhookStatus.FAILED, WebhookStatus.UNCONFIRMED)
    pause = min(FIRST_RETRY * 2**webhook.failures, LONGEST_RETRY) if failed else GAP
    updated = replace(
        webhook,
        status=status,
        not_before=ceil(now + max(pause, answer.wait)),
        failures=webhook.failures + 1 if failed else 0,
        posted_at=int(now) if status == WebhookStatus.POSTED else webhook.posted_at,
    )
    with groups.open_group(webhook.group_id, "write") as (store, _):
        if webhooks_in(store).get(webhook.group_id) == claimed.after:
            webhooks_in(store).save(updated)
