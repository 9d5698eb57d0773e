"""Reading and writing the diary in the daily's session."""

import msgspec

from webgame.daily.clock import PlayerClock
from webgame.daily.history import DailyHistory
from webgame.web.middleware.sessions import current_session

MAX_TOKEN = 2800
"""With its name and attributes, the cookie is then under 3,000 bytes."""


def load_history(clock: PlayerClock) -> DailyHistory:
    session = current_session()
    try:
        history = msgspec.convert(dict(session), DailyHistory, str_keys=True)
    except msgspec.ValidationError:
        history, session.unreadable = DailyHistory(), True
    history.allow_for_zone(clock)
    return history


def save_history(history: DailyHistory, clock: PlayerClock) -> None:
    """Saves it, less whatever it must forget to fit."""
    while token_length(history) > MAX_TOKEN and history.forget(clock.today.toordinal()):
        pass
    session = current_session()
    session.clear()
    session.update(msgspec.to_builtins(history, str_keys=True))


def token_length(history: DailyHistory) -> int:
    return len(current_session().token_of(msgspec.to_builtins(history, str_keys=True)))
