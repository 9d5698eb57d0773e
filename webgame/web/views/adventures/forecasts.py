"""The odds beside a choice. No move waits for them: cold ones follow the scene."""

from threading import Lock
from typing import NamedTuple
from urllib.parse import urlencode

from cachetools import LRUCache

from webgame.adventures.challenge_odds import ChallengeOdds, challenge_odds
from webgame.adventures.story import CALLS
from webgame.odds.analysis import HitPointCosts
from webgame.odds.errors import Busy
from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError
from webgame.rules.record import Record
from webgame.web.context import current_request, is_htmx, solvers
from webgame.web.urls import record_from, record_url

_known: LRUCache[str, ChallengeOdds] = LRUCache(240)
_lock = Lock()


class Forecast(NamedTuple):
    """With neither, there are no exact odds to be had."""

    odds: ChallengeOdds | None = None
    url: str = ""
    """Where to ask for odds that are still cold."""


def forecast_for(start: Record, costs: HitPointCosts) -> Forecast:
    """Only htmx can fetch odds later, so a whole page waits for them."""
    if is_htmx() and not _recall(url := _url(start, costs)):
        return Forecast(url=url)
    return _awaited(start, costs)


def forecast_asked(token: str) -> Forecast:
    """Answers the `url` of a cold forecast."""
    args = current_request().args

    def hit_points(name: str) -> int:
        return Sheet.read({"hp": args.get(name, 0)}).hp

    costs = tuple((key, hit_points(key)) for key in CALLS.values() if key in args)
    return _awaited(record_from(token), HitPointCosts(hit_points("hp"), costs))


def _recall(url: str) -> ChallengeOdds | None:
    with _lock:
        return _known.get(url)


def _url(start: Record, costs: HitPointCosts) -> str:
    query = f"?{urlencode([('hp', costs.hp), *costs.each])}" if costs.each else ""
    return record_url("meter/choice", start) + query


def _awaited(start: Record, costs: HitPointCosts) -> Forecast:
    url = _url(start, costs)
    try:
        odds = _recall(url) or _odds(start, costs)
    except Busy:
        return Forecast(url=url)
    except InputError:
        return Forecast()
    with _lock:
        _known[url] = odds
    return Forecast(odds)


def _odds(start: Record, costs: HitPointCosts) -> ChallengeOdds:
    game, options = start.game, start.options
    odds = challenge_odds(game, options, solvers().solver, solvers().chance)
    alive = solvers().chance_alive(game, options, costs) if costs.each else None
    return odds if alive is None else odds.with_costs(alive)
