"""Sends one message to Discord, and reads its answer.

`http.client` follows no redirect and takes no proxy from the environment.
"""

import json
import ssl
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any, NamedTuple

from webgame.groups.discord.address import WebhookAddress
from webgame.groups.discord.model import WebhookStatus

TIMEOUT = 10
"""Seconds to wait for a connection, and then for an answer."""
DEFAULT_WAIT, MAX_WAIT = 60, 24 * 3600
"""Seconds to wait when Discord sets a limit without a time, and the longest time believed."""

_MAX_BODY = 2**16
_SUPPRESS_EMBEDS, _SUPPRESS_NOTIFICATIONS = 1 << 2, 1 << 12
_UNKNOWN_CHANNEL, _FORUM_NEEDS_THREAD = 10003, 220001
_GATEWAY_TIMEOUTS = (504, 524)


class DiscordAnswer(NamedTuple):
    status: WebhookStatus
    cause: str
    """What happened, for the server's log. It holds nothing of the address."""
    wait: float = 0
    """Seconds for which Discord wants no further post."""


def connection_to_discord() -> HTTPConnection:
    return HTTPSConnection("discord.com", timeout=TIMEOUT, context=_tls())


class DiscordClient:
    def __init__(self, site_url: str, new_connection: Callable[[], HTTPConnection]) -> None:
        """`site_url` tells Discord who is posting, as it requires."""
        self._new_connection = new_connection
        self._headers = {
            "Content-Type": "application/json",
            "User-Agent": f"DiscordBot ({site_url or 'http://localhost'}, 1)",
        }

    def post(self, address: WebhookAddress, content: str, silent: bool) -> DiscordAnswer:
        message = {
            "content": content,
            "allowed_mentions": {"parse": []},
            "flags": _SUPPRESS_EMBEDS | (_SUPPRESS_NOTIFICATIONS if silent else 0),
        }
        with closing(self._new_connection()) as connection:
            try:
                connection.connect()
            except OSError as error:
                return DiscordAnswer(WebhookStatus.FAILED, f"no connection: {error}")
            try:
                connection.request("POST", address.path, json.dumps(message), self._headers)
                response = connection.getresponse()
            except (OSError, HTTPException) as error:  # Its text could quote the request.
                return DiscordAnswer(WebhookStatus.UNCONFIRMED, type(error).__name__)
            with response:
                body = _json_of(response)
        code = f", code {body['code']}" if isinstance(body.get("code"), int) else ""
        cause = f"HTTP {response.status}{code}"
        return DiscordAnswer(_status(response, body), cause, _wait(response, body))


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _json_of(response: HTTPResponse) -> dict[str, Any]:
    with suppress(OSError, HTTPException, ValueError, RecursionError):
        if isinstance(body := json.loads(response.read(_MAX_BODY)), dict):
            return body
    return {}


def _status(response: HTTPResponse, body: dict[str, Any]) -> WebhookStatus:
    if 200 <= response.status < 300:
        return WebhookStatus.POSTED
    if response.status == 429:
        # One that is not JSON comes from the network in front of Discord, and is for our address.
        whole_server = not body or body.get("global") or response.getheader("X-RateLimit-Global")
        return WebhookStatus.SERVER_LIMITED if whole_server else WebhookStatus.LIMITED
    if response.status in (401, 404) or body.get("code") == _UNKNOWN_CHANNEL:
        return WebhookStatus.GONE
    if body.get("code") == _FORUM_NEEDS_THREAD:
        return WebhookStatus.NEEDS_THREAD
    if response.status == 400:
        return WebhookStatus.REJECTED
    if response.status in _GATEWAY_TIMEOUTS:
        return WebhookStatus.UNCONFIRMED
    return WebhookStatus.FAILED


def _wait(response: HTTPResponse, body: dict[str, Any]) -> float:
    used_up = response.getheader("X-RateLimit-Remaining") == "0"
    asked = [body.get("retry_after"), response.getheader("Retry-After")]
    if used_up:
        asked.append(response.getheader("X-RateLimit-Reset-After"))
    waits = [seconds for value in asked if (seconds := _seconds(value)) is not None]
    return max(waits, default=DEFAULT_WAIT if used_up or response.status == 429 else 0)


def _seconds(value: object) -> float | None:
    with suppress(ValueError):
        if (seconds := float(str(value))) >= 0:
            return min(seconds, MAX_WAIT)
    return None
