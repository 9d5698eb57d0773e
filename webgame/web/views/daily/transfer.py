"""Taking a streak, scores and tallies to another device.

A game's tally is in a cookie that only `/play/GAME` is sent, so both ends pass through each game by
redirects. Sending is all GETs, which change nothing. Receiving repeats the confirming POST with
307s, and ends at the daily. Every step can be repeated, so a chain that broke off is begun again.
"""

from copy import deepcopy
from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.daily.clock import PlayerClock
from webgame.daily.history import DailyHistory
from webgame.daily.transfer import Transfer
from webgame.play.solo import Solo, Tally
from webgame.rules.game import Game
from webgame.rules.games import GAMES
from webgame.web.context import absolute
from webgame.web.middleware.cookie_check import fresh_start, see_other
from webgame.web.sharing import Link
from webgame.web.views.daily import storage

blueprint = Blueprint("transfer", __name__)

MAX_MERGED = storage.MAX_TOKEN - 400
"""Leaves room in the cookie for a day's moves, so that they need push nothing out."""


@blueprint.get("/daily/transfer")
def send() -> BaseResponse | str:
    """Shows the link, once the tallies have been collected."""
    if "tallies" not in request.args:
        return redirect(url_for(".collect_tally", game_id=next(iter(GAMES))))
    clock = PlayerClock.of_player()
    history = storage.load_history(clock)
    transfer = _collected().with_history(history, clock.today.toordinal())
    return render_template(
        "daily/send.html",
        clock=clock,
        transfer=transfer,
        link=Link(absolute(url_for(".confirm", token=transfer.token()))),
        left_out=len(history.all_scores()) - len(transfer.history.scores),
        notice=fresh_start()[0],
    )


@blueprint.get("/play/<game_id>/tally")
def collect_tally(game_id: str) -> BaseResponse:
    solo, tallies = Solo.load(_game(game_id)), _collected().tallies
    if solo and any(solo.tally):
        tallies[game_id] = solo.tally
    token = Transfer(tallies=tallies).token()
    if later := _games_after(game_id):
        return redirect(url_for(".collect_tally", game_id=later[0], tallies=token))
    return redirect(url_for(".send", tallies=token))


@blueprint.get("/daily/transfer/<token>")
def confirm(token: str) -> str:
    clock, transfer = PlayerClock.of_player(), Transfer.read(token)
    transfer.history.allow_for_zone(clock)
    own = storage.load_history(clock)
    merged = _merged(own, transfer.history, clock)
    return render_template(
        "daily/confirm.html",
        clock=clock,
        transfer=transfer,
        own=own,
        merged=merged,
        left_out=len(transfer.history.scores.keys() - merged.all_scores().keys()),
        action=_next_step(transfer, token, list(GAMES)),
        notice=fresh_start()[0],
    )


@blueprint.post("/play/<game_id>/tally/<token>")
def merge_tally(game_id: str, token: str) -> BaseResponse:
    game, transfer = _game(game_id), Transfer.read(token)
    solo = Solo.load(game) or Solo.begin(game, game.presets[0].options)
    tally = Tally(*map(max, solo.tally, transfer.tallies.get(game_id, Tally())))
    if tally != solo.tally:
        replace(solo, tally=tally).save()
    return redirect(_next_step(transfer, token, _games_after(game_id)), 307)


@blueprint.post("/daily/transfer/<token>")
def merge_history(token: str) -> BaseResponse:
    clock, incoming = PlayerClock.of_player(), Transfer.read(token).history
    incoming.allow_for_zone(clock)
    storage.save_history(_merged(storage.load_history(clock), incoming, clock), clock)
    return see_other(url_for("daily.overview", received="yes"))


def _merged(own: DailyHistory, incoming: DailyHistory, clock: PlayerClock) -> DailyHistory:
    """If both will not fit in the cookie, it is the incoming one that gives way."""
    incoming = deepcopy(incoming)
    while True:
        merged = own.merged_with(incoming, clock)
        if storage.token_length(merged) <= MAX_MERGED or not incoming.shrink():
            return merged


def _next_step(transfer: Transfer, token: str, game_ids: list[str]) -> str:
    for game_id in game_ids:
        if game_id in transfer.tallies:
            return url_for(".merge_tally", game_id=game_id, token=token)
    return url_for(".merge_history", token=token)


def _collected() -> Transfer:
    token = request.args.get("tallies")
    return Transfer(tallies=Transfer.read(token).tallies if token else {})


def _game(game_id: str) -> Game:
    """By its exact id, as no other spelling is sent its cookie."""
    return GAMES.get(game_id) or abort(404)


def _games_after(game_id: str) -> list[str]:
    ids = list(GAMES)
    return ids[ids.index(game_id) + 1 :]
