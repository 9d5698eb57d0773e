"""`/daily`: one round of each game, on the same dice for everyone on that UTC date."""

from webgame.web.daily.views import blueprint

__all__ = ["blueprint"]
