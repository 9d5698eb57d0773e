"""`/daily`: one round of each game, on the same dice for everyone who plays that date."""

from webgame.web.views.daily.pages import blueprint
from webgame.web.views.daily.transfer import blueprint as transfer_blueprint

__all__ = ["blueprint", "transfer_blueprint"]
