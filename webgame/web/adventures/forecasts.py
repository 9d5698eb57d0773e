"""The odds beside a choice. No move waits for them: cold ones follow the scene."""

from typing import NamedTuple

from webgame.adventure.outlook import Outlook, outlook_of
from webgame.odds.cache import Cache
from webgame.odds.errors import Busy
from webgame.rules.errors import InputError
from webgame.rules.record import Record
from webgame.web.current import is_htmx, oracle
from webgame.web.links import record_url

_known: Cache[Outlook] = Cache(2 * 2**20)


class Forecast(NamedTuple):
    """With neither, there are no exact odds to be had."""

    outlook: Outlook | None = None
    url: str = ""
    """Where to ask for odds that are still cold."""


def forecast_for(start: Record) -> Forecast:
    """Only htmx can fetch odds later, so a whole page waits for them."""
    if is_htmx() and not _known.get(start.text):
        return Forecast(url=record_url("meter/choice", start))
    return await_forecast(start)


def await_forecast(start: Record) -> Forecast:
    try:
        outlook = _known.get(start.text) or outlook_of(
            start.game, start.options, oracle().solver, oracle().chance
        )
    except Busy:
        return Forecast(url=record_url("meter/choice", start))
    except InputError:
        return Forecast()
    _known.put(start.text, outlook, len(start.text) + 500)
    return Forecast(outlook)
