"""`/daily`: one round of each game, on the same dice for everyone who plays that date."""

from webgame.web.daily.transfer_views import blueprint as transfer_blueprint
from webgame.web.daily.views import blueprint

__all__ = ["blueprint", "transfer_blueprint"]
