"""Invitations and private links, as addresses and as QR codes."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from markupsafe import Markup

from webgame.groups import links
from webgame.groups.model import Group, Member
from webgame.web.current import absolute
from webgame.web.groups.area import group_url, hall


@dataclass(frozen=True)
class Link:
    url: str

    @property
    def is_local(self) -> bool:
        """Whether it would lead another device to itself instead of to this server."""
        host = urlsplit(self.url).hostname or ""
        return bool(re.fullmatch(r"(.+\.)?localhost\.?|127\.[\d.]+|0\.0\.0\.0|::1?", host))

    @property
    def qr(self) -> Markup:
        import segno

        code = segno.make_qr(self.url)
        return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))


def invitation(group: Group) -> Link:
    return Link(absolute(group_url(group.id, f"/join/{links.invitation(hall().key, group)}")))


def private_link(member: Member) -> Link:
    secret = links.private_link(hall().key, member)
    return Link(absolute(group_url(member.group_id, f"/key/{member.id}/{secret}")))
