"""Static files, named by their content so that browsers can keep them for good."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from flask import Flask, Response, abort, current_app, request

from webgame.rules.game import Game
from webgame.web.compression import is_text, tightest, wants_gzip

# Not left to `mimetypes`, which on Windows believes whatever the registry says.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
}


@dataclass(frozen=True)
class _Asset:
    content: bytes
    content_type: str

    @cached_property
    def fingerprint(self) -> str:
        return sha256(self.content).hexdigest()[:10]

    @cached_property
    def compressed(self) -> bytes:
        return tightest(self.content)


def install(app: Flask, folder: Path) -> None:
    app.extensions["assets"] = {
        path.relative_to(folder).as_posix(): _Asset(path.read_bytes(), _TYPES[path.suffix])
        for path in folder.rglob("*")
        if path.suffix in _TYPES
    }
    app.add_url_rule("/static/<fingerprint>/<path:name>", "static", _serve)


def asset_url(name: str) -> str:
    """Empty if there is no such file, as a game need not bring a style sheet."""
    asset = current_app.extensions["assets"].get(name)
    return f"{request.script_root}/static/{asset.fingerprint}/{name}" if asset else ""


def game_asset_url(game: Game, name: str) -> str:
    """The address of a file in a game's own folder, or "" if the game has none."""
    return asset_url(f"games/{game.folder}/{name}")


def send_asset(name: str, cache_control: str) -> Response:
    asset: _Asset = current_app.extensions["assets"].get(name) or abort(404)
    response = Response(asset.content, content_type=asset.content_type)
    response.headers["Cache-Control"] = cache_control
    if is_text(asset.content_type) and wants_gzip():
        response.set_data(asset.compressed)
        response.headers.extend({"Content-Encoding": "gzip", "Vary": "Accept-Encoding"})
    return response


def _serve(fingerprint: str, name: str) -> Response:
    """A page from before an upgrade still gets the file, but must not keep it under that name."""
    current = asset_url(name).endswith(f"/{fingerprint}/{name}")
    return send_asset(name, "public, max-age=31536000, immutable" if current else "no-cache")
