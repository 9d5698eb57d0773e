"""The one way in which the site sets a cookie."""

from flask import request
from werkzeug.wrappers import Response

LIFETIME = 400 * 86400
"""How many seconds a cookie lasts. No browser allows longer."""


def set_cookie(response: Response, name: str, value: str, path: str) -> None:
    """Sets a lasting cookie for a path. It is `Secure` only over HTTPS, for home networks' sake."""
    response.set_cookie(
        name, value, LIFETIME, path=path, secure=request.is_secure, httponly=True, samesite="Lax"
    )
