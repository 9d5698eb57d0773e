"""The odds beside a choice. No move waits for them: cold ones follow the scene."""

from typing import NamedTuple
from urllib.parse import urlencode

from webgame.adventure.outlook import Outlook, outlook_of
from webgame.adventure.story import CALLS
from webgame.odds.analysis import Tolls
from webgame.odds.cache import Cache
from webgame.odds.errors import Busy
from webgame.rules.errors import InputError
from webgame.rules.record import Record
from webgame.rules.sheet import Sheet
from webgame.web.current import current_request, is_htmx, oracle
from webgame.web.links import record_from, record_url

_known: Cache[Outlook] = Cache(2 * 2**20)


class Forecast(NamedTuple):
    """With neither, there are no exact odds to be had."""

    outlook: Outlook | None = None
    url: str = ""
    """Where to ask for odds that are still cold."""


def forecast_for(start: Record, tolls: Tolls) -> Forecast:
    """Only htmx can fetch odds later, so a whole page waits for them."""
    if is_htmx() and not _known.get(url := _url(start, tolls)):
        return Forecast(url=url)
    return _awaited(start, tolls)


def forecast_asked(token: str) -> Forecast:
    """Answers the `url` of a cold forecast."""
    args = current_request().args

    def hit_points(name: str) -> int:
        return Sheet.read({"hp": args.get(name, 0)}).hp

    costs = tuple((key, hit_points(key)) for key in CALLS.values() if key in args)
    return _awaited(record_from(token), Tolls(hit_points("hp"), costs))


def _url(start: Record, tolls: Tolls) -> str:
    query = f"?{urlencode([('hp', tolls.hp), *tolls.costs])}" if tolls.costs else ""
    return record_url("meter/choice", start) + query


def _awaited(start: Record, tolls: Tolls) -> Forecast:
    url = _url(start, tolls)
    try:
        outlook = _known.get(url) or _outlook(start, tolls)
    except Busy:
        return Forecast(url=url)
    except InputError:
        return Forecast()
    _known.put(url, outlook, len(url) + 500)
    return Forecast(outlook)


def _outlook(start: Record, tolls: Tolls) -> Outlook:
    game, options = start.game, start.options
    outlook = outlook_of(game, options, oracle().solver, oracle().chance)
    alive = oracle().chance_alive(game, options, tolls) if tolls.costs else None
    return outlook if alive is None else outlook.with_tolls(alive)
