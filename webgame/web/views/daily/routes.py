"""The daily's routes."""

from flask import Blueprint

from webgame.web.views.daily import pages, transfer

blueprint = Blueprint("daily", __name__)
_add = blueprint.add_url_rule

_add("/daily", view_func=pages.overview)
_add("/daily/<date>", view_func=pages.overview)
_add("/daily/<date>/<game_id>", view_func=pages.play, methods=["GET", "POST"])
_add("/daily/transfer", view_func=transfer.send)
_add("/daily/transfer/<token>", view_func=transfer.confirm)
_add("/daily/transfer/<token>", view_func=transfer.merge_history, methods=["POST"])
_add("/play/<game_id>/tally", view_func=transfer.collect_tally)
_add("/play/<game_id>/tally/<token>", view_func=transfer.merge_tally, methods=["POST"])
