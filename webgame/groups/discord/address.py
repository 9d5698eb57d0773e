"""Reads a pasted webhook address. No error repeats it, as whoever has it can post."""

import re
import unicodedata
from dataclasses import dataclass, field
from urllib.parse import parse_qs

from webgame.rules.errors import Unreadable

FIELD = "address"

_ID = "[0-9]{17,20}"
_SITE = r"(?:https?://)?(?:(?:www|ptb|canary)\.)?discord(?:app)?\.com"
_WEBHOOKS = rf"{_SITE}/api(?:/v[0-9]{{1,2}})?/webhooks/"
_ADDRESS = re.compile(
    rf"{_WEBHOOKS}(?P<id>{_ID})/(?P<token>[\w-]{{32,200}})(?:/slack|/github)?/?"
    r"(?:\?(?P<query>[\w=&-]*))?",
    re.ASCII | re.IGNORECASE,
)
_WRAPPING = " <>\"'`“”‘’"
_WHERE = "Use “Copy Webhook URL” in the channel’s settings."


@dataclass(frozen=True)
class WebhookAddress:
    """The parts of an address that name a webhook. It has no host, so it leads only to Discord."""

    id: str
    token: str = field(repr=False)
    thread_id: str = ""

    @property
    def path(self) -> str:
        """The path to post to. Without `wait`, Discord does not say if it drops a message."""
        thread = f"&thread_id={self.thread_id}" if self.thread_id else ""
        return f"/api/v10/webhooks/{self.id}/{self.token}?wait=true{thread}"


def read_address(pasted: str) -> WebhookAddress:
    visible = "".join(char for char in pasted if unicodedata.category(char) != "Cf")
    text = " ".join(visible.split()).strip(_WRAPPING)
    found = _ADDRESS.fullmatch(text)
    if not found:
        raise Unreadable(_what_is_wrong(text), field=FIELD)
    threads = parse_qs(found["query"] or "", keep_blank_values=True).get("thread_id", [])
    if threads and not re.fullmatch(_ID, " ".join(threads)):
        raise Unreadable("After thread_id= must come one thread’s ID, a long number.", field=FIELD)
    return WebhookAddress(found["id"], found["token"], *threads)


def _what_is_wrong(text: str) -> str:
    if re.match(_WEBHOOKS, text, re.ASCII | re.IGNORECASE):
        return f"That address is cut short, or has something added. {_WHERE}"
    if re.match(rf"(?:{_SITE}|(?:https?://)?discord\.gg)/", text, re.ASCII | re.IGNORECASE):
        return f"That is a link to Discord, but not to a webhook. {_WHERE}"
    return f"A webhook’s address starts with https://discord.com/api/webhooks/. {_WHERE}"
