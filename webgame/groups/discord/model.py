"""A group's webhook, as it is stored."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import TYPE_CHECKING

from webgame.groups.model import Group

if TYPE_CHECKING:
    from webgame.groups.store import Store
    from webgame.groups.store.webhooks import WebhookStore

CONNECTED = "discord"
"""The tone of the log line that says a webhook was saved. It is the first to be posted."""
STANDINGS_DELAY = 15 * 60
"""Seconds from midnight until the day's standings are posted, in which to finish a round."""


class WebhookStatus(StrEnum):
    """What came of the last post."""

    NEW = "new"
    POSTED = "posted"
    UNCONFIRMED = "unconfirmed"
    """It was sent and no answer came, so it may be in the channel."""
    REJECTED = "rejected"
    """Discord will not take this message, but may take the next."""
    FAILED = "failed"
    LIMITED = "limited"
    SERVER_LIMITED = "server_limited"
    """Discord has told this whole server to wait, so every group does."""
    GONE = "gone"
    NEEDS_THREAD = "needs_thread"
    WRONG_KEY = "wrong_key"
    """The address was encrypted with another dice key than the server has."""


RETRIED = (WebhookStatus.FAILED, WebhookStatus.LIMITED, WebhookStatus.SERVER_LIMITED)
"""The statuses after which the same message is sent again."""
STOPPED = (WebhookStatus.GONE, WebhookStatus.NEEDS_THREAD, WebhookStatus.WRONG_KEY)
"""The statuses after which nothing is sent until the game master saves an address."""


@dataclass(frozen=True, slots=True)
class Webhook:
    """Where a group's posts go, and how far they have got."""

    group_id: str
    encrypted_address: str
    last_line: int
    """The number of the last log line that has been posted or passed over."""
    last_day: int
    """The last day whose standings have been posted or passed over."""
    status: str = WebhookStatus.NEW
    not_before: int = 0
    """The time until which no worker may post: another is posting, or Discord needs a pause."""
    failures: int = 0
    """How many posts in a row have failed."""
    posted_at: int | None = None

    @property
    def stopped(self) -> bool:
        return self.status in STOPPED


def last_full_day(group: Group, now: float) -> int:
    """The latest day whose standings can be posted."""
    return (group.local(now - STANDINGS_DELAY).date() - timedelta(days=1)).toordinal()


def webhooks_in(store: "Store") -> "WebhookStore":
    """The queries on webhooks, which are imported on first use as the rest of the store is."""
    from webgame.groups.store.webhooks import WebhookStore

    return WebhookStore(store.connection)
