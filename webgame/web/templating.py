"""What every template can use."""

from fractions import Fraction

from flask import Flask

from webgame.adventures import saves
from webgame.odds import solver
from webgame.odds.games import has_solver
from webgame.odds.solver import Measure
from webgame.rules.games import GAMES
from webgame.rules.words import counted, listed, signed, tallied
from webgame.web import markup
from webgame.web.assets import asset_url, game_asset_url
from webgame.web.context import absolute, current_request, is_embedded
from webgame.web.forms import fields_of
from webgame.web.middleware.cookie_check import embedded_twin
from webgame.web.middleware.own_dice import for_sharing
from webgame.web.middleware.sessions import session_field
from webgame.web.query import game_url, link_host, query_of
from webgame.web.urls import record_url


def install(app: Flask) -> None:
    env = app.jinja_env
    env.trim_blocks = env.lstrip_blocks = True
    env.globals.update(
        GAMES=GAMES,
        MAX_SAVE=saves.MAX_BYTES,
        absolute=absolute,
        asset=asset_url,
        game_asset=game_asset_url,
        counted=counted,
        embedded_twin=embedded_twin,
        fields_of=fields_of,
        game_url=game_url,
        has_solver=has_solver,
        is_embedded=is_embedded,
        bar=markup.bar,
        die=markup.die,
        for_sharing=for_sharing,
        query_of=query_of,
        record_url=record_url,
        session_field=session_field,
        suggestions=markup.suggestions,
        site=lambda path: current_request().script_root + path,
    )
    env.filters.update(
        host=link_host,
        listed=listed,
        measured=measured,
        percent=percent,
        sentence=sentence,
        signed=signed,
        tallied=tallied,
    )


def percent(chance: Fraction | float, places: int = 0) -> str:
    """On a page, whole points are enough unless it asks for more."""
    return solver.percent(chance, places)


def measured(reading: Fraction | float, measure: Measure, places: int = 0) -> str:
    if measure.is_chance:
        return percent(reading, places)
    return "<0.1" if 0 < reading < 0.05 else f"{float(reading):.1f}".removesuffix(".0")


def sentence(text: str) -> str:
    """With a capital first letter, and the rest left alone."""
    return text[:1].upper() + text[1:]
