"""The meter, which shows the player's chance. No move waits for its solver."""

from fractions import Fraction
from typing import NamedTuple

from webgame.odds.games import has_solver
from webgame.odds.solver import Measure, Solver
from webgame.rules.record import Record
from webgame.web.context import solvers
from webgame.web.urls import record_url


class Meter(NamedTuple):
    measure: Measure
    reading: Fraction
    share: float
    """How full its bar is."""
    past: bool
    """Whether a move has been made since the roll that it stands for."""
    cold: bool = False


class ColdMeter(NamedTuple):
    """A meter whose solver is not built yet, and the address that waits for it."""

    url: str
    cold: bool = True


def meter_for(record: Record) -> Meter | ColdMeter | None:
    pool = solvers()
    if solver := pool.warm_solver(record.game, record.options):
        return read_meter(solver, record)
    if not has_solver(record.game, record.options):
        return None
    pool.prepare(record.game, record.options)  # With scripts off, the next page will have it.
    return ColdMeter(record_url("meter.show", record))


def read_meter(solver: Solver, record: Record) -> Meter:
    """The meter as of the last roll. If it followed each move, undo would turn it into advice."""
    rolled = record
    while rolled.previous and not rolled.just_rolled:
        rolled = rolled.previous
    reading = solver.reading(rolled.state)
    share = float(reading)
    if not solver.measure.is_chance:
        # With no natural top to the scale, an ordinary start stands in the middle.
        share /= share + max(float(solver.reading(next(record.history()).state)), 2)
    return Meter(solver.measure, reading, share, past=rolled is not record and rolled.rolls > 0)
