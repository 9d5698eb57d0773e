"""`/meter/TOKEN`: a meter that was not ready when its panel was sent."""

from flask import Blueprint, get_template_attribute

from webgame.odds.errors import Busy
from webgame.web.context import solvers
from webgame.web.meter import ColdMeter, Meter, read_meter
from webgame.web.urls import record_from, record_url

blueprint = Blueprint("meter", __name__)


@blueprint.get("/meter/<token>")
def show(token: str) -> str:
    record = record_from(token)
    try:
        meter: Meter | ColdMeter = read_meter(solvers().solver(record.game, record.options), record)
    except Busy:
        meter = ColdMeter(record_url(".show", record))
    return str(get_template_attribute("panel/meter.html", "show")(meter, retrying=True))
