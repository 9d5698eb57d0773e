"""The site. Only `create_app` is public."""

from flask import Flask

from webgame.settings import Settings
from webgame.web.app import build_app

__all__ = ["create_app"]


def create_app() -> Flask:
    """The WSGI application, set up by the `WEBGAME_*` environment variables."""
    return build_app(Settings.load())
