"""The web manifest, and the links to it."""

import re
import struct

import pytest

from tests.server import ROOT
from tests.site import View
from webgame.rules.games import GAMES


def size_of(png):
    return "{}x{}".format(*struct.unpack(">II", png[16:24]))


@pytest.mark.parametrize("prefix", ["", "/dice"])
def test_every_address_in_it_works_under_the_sites_path(client, prefix):
    def get(url):
        assert url.startswith(f"{prefix}/")
        reply = client.get(url.removeprefix(prefix), base_url=f"http://localhost{prefix}")
        assert reply.status_code == 200, url
        return reply

    page = View(client, get(f"{prefix}/")).soup
    reply = get(page.select_one("link[rel=manifest]")["href"])
    manifest = reply.json
    assert reply.content_type == "application/manifest+json"
    assert "Set-Cookie" not in reply.headers
    assert manifest["start_url"] == manifest["scope"] == f"{prefix}/"
    assert len(manifest["shortcuts"]) == len(GAMES) + 1
    for shortcut in manifest["shortcuts"]:
        get(shortcut["url"])
    assert {size_of(get(icon["src"]).data) for icon in manifest["icons"]} == {"192x192", "512x512"}
    assert all(size_of(get(icon["src"]).data) == icon["sizes"] for icon in manifest["icons"])
    assert size_of(get(page.select_one("link[rel=apple-touch-icon]")["href"]).data) == "180x180"


def test_its_colours_are_the_pages(client):
    css = (ROOT / "static/css/base.css").read_text("utf-8")
    light, dark = re.search(r"--page: light-dark\((#\w+), (#\w+)\)", css).groups()
    manifest = client.get("/manifest.webmanifest").json
    tags = View.visit(client, "/").soup.select("meta[name=theme-color]")
    assert manifest["theme_color"] == manifest["background_color"] == light
    assert [tag["content"] for tag in tags] == [light, dark]


def test_an_embed_does_not_offer_it(client):
    page = View.visit(client, "/embed/23")
    assert page.status == 200
    assert not page.soup.select("link[rel=manifest], link[rel=apple-touch-icon]")
