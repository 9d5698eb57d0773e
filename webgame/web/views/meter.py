"""The meter. No move waits for a solver: a warm meter comes with the panel, a cold one after."""

from fractions import Fraction
from typing import NamedTuple

from flask import Blueprint, get_template_attribute

from webgame.odds.errors import Busy
from webgame.odds.games import has_solver
from webgame.odds.solver import Measure, Solver
from webgame.rules.record import Record
from webgame.web.context import solvers
from webgame.web.urls import record_from, record_url

blueprint = Blueprint("coach", __name__)


class Meter(NamedTuple):
    measure: Measure
    reading: Fraction
    share: float
    """How full its bar is."""
    past: bool
    """Whether a move has been made since the roll that it stands for."""
    cold: bool = False


class ColdMeter(NamedTuple):
    url: str
    cold: bool = True


def meter_for(record: Record) -> Meter | ColdMeter | None:
    pool = solvers()
    if solver := pool.warm_solver(record.game, record.options):
        return _read(solver, record)
    if not has_solver(record.game, record.options):
        return None
    pool.prepare(record.game, record.options)  # With scripts off, the next page will have it.
    return ColdMeter(record_url("meter", record))


@blueprint.get("/meter/<token>")
def meter(token: str) -> str:
    record = record_from(token)
    try:
        found: Meter | ColdMeter = _read(solvers().solver(record.game, record.options), record)
    except Busy:
        found = ColdMeter(record_url("meter", record))
    return str(get_template_attribute("panel/meter.html", "show")(found, retrying=True))


def _read(solver: Solver, record: Record) -> Meter:
    """As of the last roll. If it followed each move, undo would turn it into advice."""
    rolled = record
    while rolled.previous and not rolled.just_rolled:
        rolled = rolled.previous
    reading = solver.reading(rolled.state)
    share = float(reading)
    if not solver.measure.is_chance:
        # With no natural top to the scale, an ordinary start stands in the middle.
        share /= share + max(float(solver.reading(next(record.history()).state)), 2)
    return Meter(solver.measure, reading, share, past=rolled is not record and rolled.rolls > 0)
