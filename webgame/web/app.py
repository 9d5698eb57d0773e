"""Puts the site together."""

from pathlib import Path

from flask import Flask

from webgame.odds.worker import Oracle
from webgame.settings import Settings
from webgame.web import (
    adventures,
    assets,
    coach,
    compression,
    cookieless,
    daily,
    embedding,
    errors,
    groups,
    guards,
    home,
    lab,
    play,
    proxy,
    rates,
    replay,
    roller,
    templating,
)
from webgame.web.query import ForgivingRequest
from webgame.web.sessions import SignedSessions
from webgame.web.tuning import TunedFlask

MAX_BODY = 64 * 1024


def build_app(settings: Settings) -> Flask:
    # A wheel holds templates/ and static/ inside the package; a checkout, beside it.
    package = Path(__file__).parents[1]
    root = package if (package / "templates").is_dir() else package.parent

    app = TunedFlask(__name__, template_folder=root / "templates", static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY, MAX_FORM_PARTS=200)
    app.request_class = ForgivingRequest
    app.url_map.strict_slashes = False
    app.extensions.update(settings=settings, oracle=Oracle())
    app.session_interface = SignedSessions(settings)

    assets.install(app, root / "static")
    for part in (compression, templating, errors, guards, rates, cookieless, roller, proxy):
        part.install(app)
    for area in (home, play, coach, replay, embedding, lab, adventures, daily, groups):
        app.register_blueprint(area.blueprint)
    app.register_blueprint(daily.transfer_blueprint)
    return app
