"""The pages that take a streak, scores and tallies to another device.

A game's tally is in a cookie that only `/play/GAME` is sent, so both ends pass through each game by
redirects. Sending is all GETs, which change nothing. Receiving repeats the confirming POST with
307s, and ends at the daily. Every step can be repeated, so a chain that broke off is begun again.
"""

from copy import deepcopy
from dataclasses import replace

from flask import abort, redirect, render_template, request, session, url_for
from itsdangerous import Signer
from werkzeug.wrappers import Response as BaseResponse

from webgame.daily.clock import PlayerClock
from webgame.daily.history import DailyHistory
from webgame.daily.transfer import Transfer
from webgame.play.solo import Solo, Tally
from webgame.rules.game import Game
from webgame.rules.games import GAMES
from webgame.web.middleware.cookie_check import see_other, session_notice
from webgame.web.middleware.sessions import replace_session, signer_for
from webgame.web.panel import first_seed
from webgame.web.sharing import Link
from webgame.web.urls import absolute
from webgame.web.views.daily import storage
from webgame.web.views.daily.storage import player_clock

MAX_MERGED = storage.MAX_COOKIE - 400
"""The longest merged history. It leaves room for a day's moves, which then push nothing out."""


def send() -> BaseResponse | str:
    """Shows the link, once the tallies have been collected."""
    if "tallies" not in request.args:
        return redirect(url_for(".collect_tally", game_id=next(iter(GAMES))))
    clock = player_clock()
    history = storage.load_history(clock)
    transfer = _collected().with_history(history, clock.today.toordinal(), _signer())
    return render_template(
        "daily/send.html",
        clock=clock,
        transfer=transfer,
        link=Link(absolute(url_for(".confirm", token=transfer.token(_signer())))),
        left_out=len(history.all_scores()) - len(transfer.history.scores),
        notice=session_notice(),
    )


def collect_tally(game_id: str) -> BaseResponse:
    game = _game(game_id)
    solo, tallies = Solo.load(session), _collected().tallies
    if solo and any(solo.tally):
        tallies[game.id] = solo.tally
    token = Transfer(tallies=tallies).token(_signer())
    if later := _games_after(game_id):
        return redirect(url_for(".collect_tally", game_id=later[0], tallies=token))
    return redirect(url_for(".send", tallies=token))


def confirm(token: str) -> str:
    clock, transfer = player_clock(), Transfer.read(token, _signer())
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
        notice=session_notice(),
    )


def merge_tally(game_id: str, token: str) -> BaseResponse:
    game, transfer = _game(game_id), Transfer.read(token, _signer())
    solo = Solo.load(session) or Solo.begin(game, game.presets[0].options, first_seed())
    tally = Tally(*map(max, solo.tally, transfer.tallies.get(game_id, Tally())))
    if tally != solo.tally:
        replace_session(replace(solo, tally=tally).dump())
    return redirect(_next_step(transfer, token, _games_after(game_id)), 307)


def merge_history(token: str) -> BaseResponse:
    clock, incoming = player_clock(), Transfer.read(token, _signer()).history
    incoming.allow_for_zone(clock)
    storage.save_history(_merged(storage.load_history(clock), incoming, clock), clock)
    return see_other(url_for("daily.overview", received="yes"))


def _merged(own: DailyHistory, incoming: DailyHistory, clock: PlayerClock) -> DailyHistory:
    """Both histories as one. If that will not fit in the cookie, the incoming one gives way."""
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


def _signer() -> Signer:
    return signer_for(":transfer")


def _collected() -> Transfer:
    token = request.args.get("tallies")
    return Transfer(tallies=Transfer.read(token, _signer()).tallies if token else {})


def _game(game_id: str) -> Game:
    """Finds a game by its exact id, as no other spelling is sent its cookie."""
    return GAMES.get(game_id) or abort(404)


def _games_after(game_id: str) -> list[str]:
    ids = list(GAMES)
    return ids[ids.index(game_id) + 1 :]
