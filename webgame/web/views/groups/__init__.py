"""`/groups`: the pages of a gaming group."""

from webgame.web.views.groups import auth, challenges, dashboard, errors, games, manage, members
from webgame.web.views.groups.context import blueprint

__all__ = ["blueprint"]

_VIEWS = (dashboard, challenges, auth, games, manage, members, errors)
"""Importing each adds its routes to the blueprint."""
