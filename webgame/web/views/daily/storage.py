"""What the daily keeps in cookies: the player's time zone, and their history."""

import msgspec
from flask import request

from webgame.daily.clock import PlayerClock
from webgame.daily.history import DailyHistory
from webgame.web.middleware.sessions import current_session, replace_session, token_for

ZONE_COOKIE = "webgame.zone"
MAX_COOKIE = 2800
"""The longest history. With its name and attributes, the cookie is then under 3,000 bytes."""


def player_clock() -> PlayerClock:
    """The player's time. A zone in the address comes first, as it needs no cookie."""
    return PlayerClock.in_zone(request.args.get("zone", ""), request.cookies.get(ZONE_COOKIE, ""))


def load_history(clock: PlayerClock) -> DailyHistory:
    session = current_session()
    try:
        history = msgspec.convert(dict(session), DailyHistory, str_keys=True)
    except msgspec.ValidationError:
        history, session.unreadable = DailyHistory(), True
    history.allow_for_zone(clock)
    return history


def save_history(history: DailyHistory, clock: PlayerClock) -> None:
    """Saves the history, less whatever it must forget to fit."""
    while token_length(history) > MAX_COOKIE and history.forget(clock.today.toordinal()):
        pass
    replace_session(msgspec.to_builtins(history, str_keys=True))


def token_length(history: DailyHistory) -> int:
    return len(token_for(current_session().area, msgspec.to_builtins(history, str_keys=True)))
