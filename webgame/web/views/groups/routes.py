"""The routes of groups. `url_for` fills in the present group's id, and views read it from `g`."""

from typing import Any

from flask import Blueprint, current_app, g
from werkzeug.exceptions import TooManyRequests

from webgame.groups.errors import Forbidden, Missing, Outsider, Refused
from webgame.storage.errors import Unavailable
from webgame.web.views.groups import (
    auth,
    challenges,
    dashboard,
    discord,
    errors,
    exports,
    games,
    manage,
    members,
    prepare,
    replay,
    sheets,
    standings,
    tv,
)
from webgame.web.views.groups.page import Unchanged

blueprint = Blueprint("groups", __name__, url_prefix="/groups")

for methods, rule, view in (
    ("GET POST", "", auth.start),
    ("GET POST", "/sign-in", auth.paste_link),
    ("GET POST", "/<group_id>/join/<secret>", auth.join),
    ("GET POST", "/<group_id>/key/<member_id>/<secret>", auth.enter),
    ("POST", "/<group_id>/sign-out", auth.sign_out),
    ("GET", "/<group_id>", dashboard.home),
    ("GET", "/<group_id>/standings", standings.standings),
    ("GET", "/<group_id>/log", dashboard.log),
    ("GET", "/<group_id>/news", dashboard.poll),
    ("GET", "/<group_id>/games/<attempt_id>", games.game),
    ("POST", "/<group_id>/games/<attempt_id>", games.move),
    ("POST", "/<group_id>/games/<attempt_id>/call-off", challenges.call_off_attempt),
    ("POST", "/<group_id>/games/<attempt_id>/next", challenges.put_next),
    ("GET POST", "/<group_id>/send/<game_id>", prepare.send),
    ("GET", "/<group_id>/drafts", prepare.all_drafts),
    ("POST", "/<group_id>/drafts/<draft_id>/send", prepare.send_draft),
    ("POST", "/<group_id>/drafts/<draft_id>/copy", prepare.copy_draft),
    ("POST", "/<group_id>/drafts/<draft_id>/move", prepare.move_draft),
    ("POST", "/<group_id>/drafts/<draft_id>/delete", prepare.delete_draft),
    ("GET", "/<group_id>/games/<attempt_id>/replay", replay.replay),
    ("GET", "/<group_id>/challenges", challenges.all_challenges),
    ("GET", "/<group_id>/challenges/<challenge_id>", challenges.challenge),
    ("POST", "/<group_id>/challenges/<challenge_id>/retry", challenges.retry),
    ("POST", "/<group_id>/challenges/<challenge_id>/withdraw", challenges.withdraw),
    ("POST", "/<group_id>/challenges/<challenge_id>/delete", challenges.delete_challenge),
    ("GET", "/<group_id>/members", sheets.all_members),
    ("GET POST", "/<group_id>/me", members.me),
    ("GET", "/<group_id>/character", sheets.choose_character),
    ("POST", "/<group_id>/playing", members.choose_to_play),
    ("GET POST", "/<group_id>/members/<member_id>", sheets.sheet),
    ("GET", "/<group_id>/members/<member_id>/entries", sheets.history),
    ("POST", "/<group_id>/deal", sheets.deal),
    ("POST", "/<group_id>/use", sheets.use_item),
    ("POST", "/<group_id>/lock", sheets.lock),
    ("POST", "/<group_id>/entries/<entry_id>/undo", sheets.undo_entry),
    ("POST", "/<group_id>/entries/<entry_id>/undo-line", sheets.undo_line),
    ("GET", "/<group_id>/reading", sheets.reading),
    ("POST", "/<group_id>/members/<member_id>/link", members.renew_link),
    ("GET", "/<group_id>/members/<member_id>/link", members.issued_link),
    ("POST", "/<group_id>/members/<member_id>/remove", members.remove),
    ("GET POST", "/<group_id>/manage", manage.manage),
    ("POST", "/<group_id>/invitation", manage.replace_invitation),
    ("POST", "/<group_id>/delete", manage.delete_group),
    ("GET POST", "/<group_id>/tv", tv.tv_settings),
    ("GET", "/<group_id>/tv/<secret>", tv.tv_screen),
    ("GET POST", "/<group_id>/discord", discord.discord),
    ("POST", "/<group_id>/discord/disconnect", discord.disconnect_discord),
    ("GET", "/<group_id>/export.json", exports.export_json),
    ("GET", "/<group_id>/export/<part>.csv", exports.export_csv),
):
    blueprint.add_url_rule(rule, view_func=view, methods=methods.split())

for refusal in (Outsider, Missing, Forbidden, Refused):
    blueprint.register_error_handler(refusal, errors.refused)
blueprint.register_error_handler(Unavailable, errors.unavailable)
blueprint.register_error_handler(TooManyRequests, errors.too_many)
blueprint.register_error_handler(Unchanged, errors.unchanged)


@blueprint.url_value_preprocessor
def _take_group_id(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.group_id = (values or {}).pop("group_id", None)


@blueprint.url_defaults
def _give_group_id(endpoint: str, values: dict[str, Any]) -> None:
    if "group_id" not in values and current_app.url_map.is_endpoint_expecting(endpoint, "group_id"):
        values["group_id"] = g.group_id
