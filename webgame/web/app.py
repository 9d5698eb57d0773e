"""Puts the site together."""

from pathlib import Path

from flask import Flask

from webgame.odds.pool import SolverPool
from webgame.settings import Settings
from webgame.web import assets, compression, templating
from webgame.web.middleware import cookie_check, errors, guards, own_dice, proxy, rate_limits
from webgame.web.middleware.sessions import SignedSessions
from webgame.web.query import ForgivingRequest
from webgame.web.tuning import TunedFlask
from webgame.web.views import adventures, daily, embedding, groups, home, lab, meter, play, replay

MAX_BODY = 64 * 1024


def build_app(settings: Settings) -> Flask:
    # A wheel holds templates/ and static/ inside the package; a checkout, beside it.
    package = Path(__file__).parents[1]
    root = package if (package / "templates").is_dir() else package.parent

    app = TunedFlask(__name__, template_folder=root / "templates", static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY, MAX_FORM_PARTS=200)
    app.request_class = ForgivingRequest
    app.url_map.strict_slashes = False
    app.extensions.update(settings=settings, solvers=SolverPool())
    app.session_interface = SignedSessions(settings)

    assets.install(app, root / "static")
    for part in (
        compression,
        templating,
        errors,
        guards,
        rate_limits,
        cookie_check,
        own_dice,
        proxy,
    ):
        part.install(app)
    for area in (home, play, meter, replay, embedding, lab, adventures, daily, groups):
        app.register_blueprint(area.blueprint)
    app.register_blueprint(daily.transfer_blueprint)
    return app
