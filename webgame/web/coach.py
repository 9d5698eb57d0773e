"""The meter. No move waits for a solver: a warm meter comes with the panel, a cold one after."""

from fractions import Fraction
from typing import NamedTuple

from flask import Blueprint, get_template_attribute

from webgame.odds.errors import Busy
from webgame.odds.registry import has_solver
from webgame.odds.solver import Measure, Solver
from webgame.rules.record import Record
from webgame.web.current import oracle
from webgame.web.links import record_from, record_url

blueprint = Blueprint("coach", __name__)


class Meter(NamedTuple):
    measure: Measure
    reading: Fraction
    share: float
    """How full its bar is."""
    cold: bool = False


class ColdMeter(NamedTuple):
    url: str
    cold: bool = True


def meter_for(record: Record) -> Meter | ColdMeter | None:
    solvers = oracle()
    if solver := solvers.warm_solver(record.game, record.options):
        return _read(solver, record)
    if not has_solver(record.game, record.options):
        return None
    solvers.prepare(record.game, record.options)  # With scripts off, the next page will have it.
    return ColdMeter(record_url("meter", record))


@blueprint.get("/meter/<token>")
def meter(token: str) -> str:
    record = record_from(token)
    try:
        found: Meter | ColdMeter = _read(oracle().solver(record.game, record.options), record)
    except Busy:
        found = ColdMeter(record_url("meter", record))
    return str(get_template_attribute("panel/meter.html", "show")(found, retrying=True))


def _read(solver: Solver, record: Record) -> Meter:
    """As of the last roll. If it followed each move, undo would turn it into advice."""
    while record.previous and not record.just_rolled:
        record = record.previous
    reading = solver.reading(record.state)
    if solver.measure.is_chance:
        return Meter(solver.measure, reading, float(reading))
    # With no natural top to the scale, the start of the game stands in the middle.
    start = solver.reading(next(record.history()).state)
    return Meter(solver.measure, reading, float(reading / (reading + start)) if reading else 0)
