"""The odds beside a choice. No move waits for them: cold ones follow the scene."""

from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached
from flask import request

from webgame.adventures.challenge_odds import ChallengeOdds, challenge_odds
from webgame.adventures.story import EVENTS
from webgame.odds.analysis import HitPointCosts
from webgame.odds.errors import Busy
from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError
from webgame.rules.record import Record
from webgame.web.context import solvers
from webgame.web.urls import record_from, record_url, with_query

_known: LRUCache[tuple[str, HitPointCosts], ChallengeOdds] = LRUCache(250)


class Forecast(NamedTuple):
    """A choice's odds, or where to ask for them. With neither, there are no exact odds."""

    odds: ChallengeOdds | None = None
    url: str = ""
    """Where to ask for odds that are still cold."""


def forecast_for(start: Record, costs: HitPointCosts, wait: bool) -> Forecast:
    """The forecast for a challenge. Unless it may `wait`, cold odds are left for htmx to fetch."""
    if not wait and (start.text, costs) not in _known:
        return Forecast(url=_url(start, costs))
    return _awaited(start, costs)


def forecast_asked(token: str) -> Forecast:
    """Answers the `url` of a cold forecast."""
    args = request.args

    def hit_points(name: str) -> int:
        return Sheet.read({"hp": args.get(name, 0)}).hp

    costs = tuple((key, hit_points(key)) for key in EVENTS.values() if key in args)
    return _awaited(record_from(token), HitPointCosts(hit_points("hp"), costs))


def _url(start: Record, costs: HitPointCosts) -> str:
    query = [("hp", costs.hp), *costs.each] if costs.each else []
    return with_query(record_url("adventures.forecast", start), query)


def _awaited(start: Record, costs: HitPointCosts) -> Forecast:
    try:
        return Forecast(_odds(start, costs))
    except Busy:
        return Forecast(url=_url(start, costs))
    except InputError:
        return Forecast()


@cached(_known, key=lambda start, costs: (start.text, costs), lock=Lock())
def _odds(start: Record, costs: HitPointCosts) -> ChallengeOdds:
    game, options = start.game, start.options
    odds = challenge_odds(game, options, solvers())
    alive = solvers().chance_alive(game, options, costs) if costs.each else None
    return odds if alive is None else odds.with_costs(alive)
