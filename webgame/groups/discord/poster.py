"""The thread in each worker that posts to Discord, so that no request ever waits for it."""

import logging
import os
from contextlib import suppress
from threading import Event, Lock, Thread

from webgame.groups import reviews
from webgame.groups.discord import outbox
from webgame.groups.discord.client import DiscordAnswer, DiscordClient
from webgame.groups.discord.encryption import decrypt
from webgame.groups.discord.model import WebhookStatus
from webgame.groups.discord.outbox import ClaimedMessage, DueGroup
from webgame.groups.errors import Outsider
from webgame.groups.transactions import Credentials, Groups
from webgame.odds.errors import Busy, TooHeavy
from webgame.odds.games import has_solver
from webgame.odds.pool import SolverPool
from webgame.storage.errors import Unavailable

INTERVAL = 1.0
"""Seconds between a worker's posts. At that pace 16 workers keep within Discord's limits for one
address, which are 50 requests a second and 10,000 refused ones in ten minutes."""
STOP_SECONDS = 2
"""How long a stop waits for the post under way."""
_PAUSE_AFTER_BUG = 600

_log = logging.getLogger(__name__)


class DiscordPoster:
    """Posts every group's messages, one at a time. It holds no transaction while it sends."""

    def __init__(self, groups: Groups, solvers: SolverPool, client: DiscordClient) -> None:
        self.groups, self.solvers, self.client = groups, solvers, client
        self._threads: dict[int, Thread] = {}
        """By process id, as a fork copies this object but not its thread."""
        self._starting, self._stopping = Lock(), Event()
        self._paused_until: dict[str, float] = {}
        """The groups whose message raised an error, which must not hold up the others."""

    def start(self) -> None:
        """Starts this process's thread, if it has none."""
        with self._starting:
            if os.getpid() not in self._threads:
                thread = Thread(target=self._run, name="discord", daemon=True)
                thread.start()
                self._threads[os.getpid()] = thread

    def stop(self) -> None:
        self._stopping.set()
        if thread := self._threads.get(os.getpid()):
            thread.join(STOP_SECONDS)

    def post_next(self) -> bool:
        """Sends the message that has waited longest. Returns whether there was one."""
        for group in outbox.due(self.groups):
            if claimed := self._claim(group):
                answer = self._send(claimed)
                with suppress(Outsider):  # The group was deleted meanwhile.
                    outbox.record(self.groups, claimed, answer)
                return True
        return False

    def _run(self) -> None:
        while not self._stopping.wait(INTERVAL):
            try:
                self.post_next()
            except Unavailable:
                continue  # The groups' pages log this.
            except Exception:
                _log.exception("Posting to Discord failed.")
                self._stopping.wait(_PAUSE_AFTER_BUG)

    def _claim(self, group: DueGroup) -> ClaimedMessage | None:
        if self.groups.clock() < self._paused_until.get(group.group_id, 0):
            return None
        try:
            if group.standings:
                self._review(group.group_id)
            return outbox.claim(self.groups, group.group_id)
        except (Outsider, Unavailable):
            return None
        except Exception:
            _log.exception("The message of group %s for Discord could not be made.", group.group_id)
            self._paused_until[group.group_id] = self.groups.clock() + _PAUSE_AFTER_BUG
            return None

    def _review(self, group_id: str) -> None:
        """Scores the rounds that no page has asked about since they ended, as ranks need them."""
        with self.groups.open_group(group_id, "read") as (store, _):
            master, ended = store.members(group_id)[0], store.unreviewed(group_id)
        for record in (attempt.progress.record for attempt in ended):
            if has_solver(record.game, record.options):
                with suppress(Busy, TooHeavy):
                    self.solvers.solver(record.game, record.options)
        reviews.review_ended(self.groups, Credentials.of(master), self.solvers)

    def _send(self, claimed: ClaimedMessage) -> DiscordAnswer:
        message, webhook = claimed.message, claimed.before
        if address := decrypt(self.groups.key, webhook.group_id, webhook.encrypted_address):
            answer = self.client.post(address, message.content, message.silent)
        else:
            answer = DiscordAnswer(WebhookStatus.WRONG_KEY, "the dice key has changed")
        if answer.status not in (WebhookStatus.POSTED, webhook.status):
            _log.warning(
                "Discord post of group %s: %s (%s).", webhook.group_id, answer.status, answer.cause
            )
        return answer
