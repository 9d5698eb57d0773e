"""`/groups`: the pages of a gaming group."""

from webgame.web.groups import board, challenges, door, games, manage, members, refusals
from webgame.web.groups.area import blueprint

__all__ = ["blueprint"]

_VIEWS = (board, challenges, door, games, manage, members, refusals)
"""Importing each adds its routes to the blueprint."""
