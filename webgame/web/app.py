"""The app factory: the one place that wires the site together."""

from pathlib import Path

from flask import Flask

from webgame.groups.transactions import Groups
from webgame.odds.pool import SolverPool
from webgame.settings import Settings
from webgame.storage.errors import Unavailable
from webgame.storage.location import database_location
from webgame.web import assets, templating
from webgame.web.middleware import (
    compression,
    cookie_check,
    errors,
    guards,
    own_dice,
    proxy,
    rate_limits,
)
from webgame.web.middleware.sessions import SignedSessions
from webgame.web.query import ForgivingRequest
from webgame.web.views import home, meter, play, replay, validation
from webgame.web.views.adventures import routes as adventures
from webgame.web.views.daily import routes as daily
from webgame.web.views.embedding import routes as embedding
from webgame.web.views.groups import routes as groups
from webgame.web.views.lab import routes as lab

MAX_BODY = 64 * 1024


def build_app(settings: Settings) -> Flask:
    # A wheel holds templates/ and static/ inside the package; a checkout, beside it.
    package = Path(__file__).parents[1]
    root = package if (package / "templates").is_dir() else package.parent

    app = Flask(__name__, template_folder=root / "templates", static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY, MAX_FORM_PARTS=200)
    app.request_class = ForgivingRequest
    app.session_interface = SignedSessions()
    app.url_map.strict_slashes = False
    app.extensions.update(
        settings=settings, solvers=SolverPool(), groups=_open_groups(app, settings)
    )

    assets.install(app, root / "static")
    templating.install(app)
    for middleware in (compression, errors, guards, rate_limits, cookie_check, own_dice, proxy):
        middleware.install(app)
    for area in (home, validation, play, meter, replay, embedding, lab, adventures, daily, groups):
        app.register_blueprint(area.blueprint)
    return app


def _open_groups(app: Flask, settings: Settings) -> Groups:
    """Migrates the database, if there is one. The rest of the site works even if that fails."""
    found = Groups(database_location(settings.database_url, settings.data_dir), settings.dice_key)
    try:
        found.check()
    except Unavailable as error:
        app.logger.warning("Groups are off until the database works. %s", error)
    found.close()  # A server that forks after this must not share connections.
    return found
