"""Limits on how often one address may ask. They leave room for twenty people who share it."""

import re
from collections import OrderedDict
from functools import lru_cache
from ipaddress import IPv6Address, ip_address
from math import ceil
from threading import Lock
from time import monotonic
from typing import NamedTuple

from flask import Flask, request
from werkzeug.exceptions import TooManyRequests

from webgame.rules.words import counted

MAX_ADDRESSES = 10_000


class Limit(NamedTuple):
    """An allowance of `burst` requests at once, which comes back evenly over `seconds`."""

    burst: int
    seconds: int
    what: str


REQUESTS = Limit(2000, 20, "requests")
ODDS = Limit(600, 120, "questions about odds")
NEW_GROUPS = Limit(30, 3600, "tries at creating a group")
"""The limit on creating groups. Failed tries count, which limits guesses at the passphrase."""


class TokenBuckets:
    """A token bucket for each address, kept as the time at which it will be full again.

    Flask-Limiter is not used, as its memory is unbounded.
    """

    def __init__(self, limit: Limit) -> None:
        self._limit = limit
        self._full_at: OrderedDict[str, float] = OrderedDict()
        self._lock = Lock()

    def spend(self, address: str) -> None:
        """Takes a token, or raises. A refusal costs nothing, so polls do not prolong a wait."""
        burst, seconds, what = self._limit
        now = monotonic()
        with self._lock:
            owed = max(self._full_at.pop(address, now) - now, 0)
            wait = round(owed + seconds / burst - seconds, 6)
            self._full_at[address] = now + owed + (0 if wait > 0 else seconds / burst)
            if len(self._full_at) > MAX_ADDRESSES:
                self._full_at.popitem(last=False)
        if wait > 0:
            raise TooManyRequests(
                f"Too many {what} have come from your network. Nothing was changed: "
                f"try again in {counted(ceil(wait), 'second')}.",
                retry_after=ceil(wait),
            )


def install(app: Flask) -> None:
    if not app.extensions["settings"].rate_limit:
        return
    requests, odds, new_groups = map(TokenBuckets, (REQUESTS, ODDS, NEW_GROUPS))

    @app.before_request
    def spend() -> None:
        path = request.path
        if path.startswith(("/static/", "/healthz")):
            return
        address = _subscriber((request.remote_addr or "")[:64])
        requests.spend(address)
        if path.startswith(("/odds/", "/api/")):
            odds.spend(address)
        elif request.method == "POST" and path.rstrip("/") == "/groups":
            new_groups.spend(address)


@lru_cache(maxsize=1024)
def _subscriber(remote: str) -> str:
    """Who an address stands for: without any port, and in IPv6 the whole /64 of one home."""
    with_port = re.fullmatch(r"\[(.+)\](?::\d+)?|([\d.]+):\d+", remote)
    try:
        address = ip_address(with_port[1] or with_port[2] if with_port else remote)
    except ValueError:
        return remote
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or address.packed[:8].hex())
    return str(address)
