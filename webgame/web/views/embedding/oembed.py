"""`/oembed`, as oembed.com specifies it. It only reads our own addresses, and fetches nothing."""

import re
from xml.etree.ElementTree import Element, SubElement, tostring

from flask import Response, abort, jsonify, request

from webgame.rules.errors import InputError, quoted
from webgame.rules.games import find_game
from webgame.web.query import PageOptions, args_of, read_query
from webgame.web.urls import site_url
from webgame.web.views.adventures.storage import find_story
from webgame.web.views.embedding.snippet import WIDTH, Snippet

_NOT_IN_XML = re.compile("[\ufffe\uffff]")


def oembed() -> Response:
    format = request.args.get("format", "json").lower()
    if format not in ("json", "xml"):
        abort(501, "format: It must be json or xml.")
    snippet = _snippet(request.args.get("url") or abort(400, "url: Give the address of a game."))
    width, height = _at_most("maxwidth", WIDTH), _at_most("maxheight", snippet.height)
    answer = {
        "version": "1.0",
        "type": "rich",
        "title": snippet.title,
        "provider_name": "Pips & Peril",
        "provider_url": f"{site_url()}/",
        "html": snippet.iframe(width, height),
        "width": width,
        "height": height,
    }
    if format == "json":
        return jsonify(answer)
    root = Element("oembed")
    for name, value in answer.items():
        SubElement(root, name).text = _NOT_IN_XML.sub("\ufffd", str(value))
    return Response(tostring(root, "utf-8", xml_declaration=True), mimetype="text/xml")


def _snippet(url: str) -> Snippet:
    roots = "|".join(re.escape(root) for root in (site_url(), request.url_root.rstrip("/")))
    areas = "play|embed|adventures|embed/adventures"
    ours = re.fullmatch(rf"(?i:{roots})/({areas})/([^/?#]+)/?(?:\?([^#]*))?(?:#.*)?", url.strip())
    if not ours:
        abort(404, "That is not the address of a game on this server.")
    read = _of_adventure if ours[1].endswith("adventures") else _of_game
    try:
        return read(ours[2], (ours[3] or "").encode())
    except InputError as error:
        abort(404, str(error))


def _of_game(name: str, query: bytes) -> Snippet:
    game = find_game(name)
    options, page = read_query(game, query)
    return Snippet.of_game(game, options or game.presets[0].options, page)


def _of_adventure(slug: str, query: bytes) -> Snippet:
    entry = find_story(slug)
    if not (entry and entry.adventure):
        raise InputError(f"There is no adventure {quoted(slug)} here.")
    return Snippet.of_adventure(slug, entry.adventure.title, PageOptions.read(args_of(query)))


def _at_most(name: str, natural: int) -> int:
    text = request.args.get(name, "").strip()
    if text and not re.fullmatch("[0-9]{1,9}", text):
        abort(400, f"{name}: It must be a whole number of pixels.")
    return min(natural, int(text or 0) or natural)
