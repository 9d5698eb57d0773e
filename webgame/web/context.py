"""What the running app and the present request are."""

from collections.abc import Callable
from urllib.parse import urlsplit

from flask import Flask, Request, current_app, request

from webgame.odds.pool import SolverPool
from webgame.settings import Settings

EMBED_PREFIX = "/embed/"

# Each use of Flask's proxies is slow, so the code on a move's path takes the objects themselves.
current_request: Callable[[], Request] = request._get_current_object  # type: ignore[attr-defined]
running_app: Callable[[], Flask] = current_app._get_current_object  # type: ignore[attr-defined]


def settings() -> Settings:
    found: Settings = running_app().extensions["settings"]
    return found


def solvers() -> SolverPool:
    found: SolverPool = running_app().extensions["solvers"]
    return found


def is_htmx() -> bool:
    return current_request().environ.get("HTTP_HX_REQUEST") == "true"


def is_embedded() -> bool:
    """Whether this page is for an iframe. `/embed` itself is the builder, an ordinary page."""
    path = current_request().path
    return path.startswith(EMBED_PREFIX) and path != EMBED_PREFIX


def site_url() -> str:
    """The address of the site as others reach it, without a closing slash."""
    return settings().public_url or request.url_root.rstrip("/")


def absolute(url: str) -> str:
    """A link of ours, such as `url_for` makes, as it must be written anywhere else."""
    return site_url() + url.removeprefix(request.script_root)


def is_own_host(url: str) -> bool:
    try:
        host = urlsplit(url).netloc.lower()
    except ValueError:
        return False
    return bool(host) and host in (
        request.host.lower(),
        urlsplit(settings().public_url).netloc.lower(),
    )
