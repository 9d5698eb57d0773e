"""Reading and writing the diary in the daily's session."""

import msgspec

from webgame.web.daily.clock import Clock
from webgame.web.daily.diary import Diary
from webgame.web.sessions import current_session

MAX_TOKEN = 2800
"""With its name and attributes, the cookie is then under 3,000 bytes."""


def load_diary(clock: Clock) -> Diary:
    session = current_session()
    try:
        diary = msgspec.convert(dict(session), Diary, str_keys=True)
    except msgspec.ValidationError:
        diary, session.unreadable = Diary(), True
    diary.allow_for_zone(clock)
    return diary


def save_diary(diary: Diary, clock: Clock) -> None:
    """Saves it, less whatever it must forget to fit."""
    while token_length(diary) > MAX_TOKEN and diary.forget(clock.today.toordinal()):
        pass
    session = current_session()
    session.clear()
    session.update(msgspec.to_builtins(diary, str_keys=True))


def token_length(diary: Diary) -> int:
    return len(current_session().token_of(msgspec.to_builtins(diary, str_keys=True)))
