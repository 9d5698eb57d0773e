"""A link for another device to open, as an address and as a QR code."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from markupsafe import Markup


@dataclass(frozen=True)
class Link:
    url: str
    of_group: bool = False
    """Whether it comes from a group's page, whose member is signed in at this address alone."""

    @property
    def origin(self) -> str:
        return "://".join(urlsplit(self.url)[:2])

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
