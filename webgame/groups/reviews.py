"""Works out what finished daily rounds lost to choices, apart from the move that ended them."""

from fractions import Fraction

from webgame.groups.hall import Badge, Hall
from webgame.groups.model import WHOLE, Attempt, Stage
from webgame.odds.coach import review
from webgame.odds.registry import has_solver
from webgame.odds.worker import Oracle


def settle(hall: Hall, badge: Badge, oracle: Oracle) -> None:
    """Never waits: a round whose solver is cold stays in the store for a later call."""
    with hall.reading(badge) as visit:
        ended = visit.store.unreviewed(visit.group.id)
    costs = {a.id: cost for a in ended if (cost := _cost(a, oracle)) is not None}
    if not costs:
        return
    with hall.writing(badge) as visit:
        for attempt in visit.store.attempts(costs):
            if attempt.stage == Stage.ENDED:  # Or another request has counted it meanwhile.
                lost = round(costs[attempt.id] * WHOLE)
                visit.store.change(attempt, stage=Stage.DONE, lost=lost)
                visit.store.add_to_totals(attempt.member_id, lost=lost)
        visit.touch()


def _cost(attempt: Attempt, oracle: Oracle) -> Fraction | None:
    record = attempt.seat.record
    if not has_solver(record.game, record.options):
        return Fraction(0)
    if solver := oracle.warm_solver(record.game, record.options):
        return abs(review(solver, record).choices)
    oracle.prepare(record.game, record.options)
    return None
