"""Builds the button for each of a scene's choices, with its odds and its stakes."""

from typing import NamedTuple

from webgame.adventures.effects import Change, changes
from webgame.adventures.engine import Engine, OfferedChoice
from webgame.adventures.run import Run
from webgame.odds.analysis import HitPointCosts
from webgame.rules.game import Game
from webgame.rules.record import Record
from webgame.web.views.adventures.forecasts import Forecast, forecast_for


class ChoiceCard(NamedTuple):
    key: str
    text: str
    lacking: list[str]
    stakes: list[tuple[str, list[Change]]]
    """What it would do, under labels such as "Win"."""
    game: Game | None = None
    terms: tuple[str, ...] = ()
    """The challenge's notation, such as its opponent."""
    forecast: Forecast | None = None


def card_for(engine: Engine, run: Run, offer: OfferedChoice) -> ChoiceCard:
    choice, challenge = offer.choice, offer.choice.challenge
    if offer.lacking:
        return ChoiceCard(
            choice.key, choice.text, offer.lacking, [], challenge.game if challenge else None
        )
    sheet = choice.spend.on(run.sheet)
    price = changes(run.sheet, sheet, engine.adventure.item_name)
    win = engine.stakes(run, choice, choice.win)
    if not (challenge and choice.lose):
        return ChoiceCard(choice.key, choice.text, [], [("", price + win)])

    lose = [] if challenge.game.uses_hit_points else engine.stakes(run, choice, choice.lose)
    events = [
        (f"Each {name.upper()}", engine.stakes(run, choice, outcome))
        for name, outcome in choice.events.items()
    ]
    risks = [(label, stakes) for label, stakes in events if not all(c.gained for c in stakes)]
    options = challenge.options_for(sheet)
    notation = [name for name, option in options.declared().items() if option.widget == "notation"]
    return ChoiceCard(
        choice.key,
        choice.text,
        [],
        [("Pay", price), ("Win", win), ("Lose", lose), *risks],
        challenge.game,
        tuple(str(options.plain[name]) for name in notation),
        forecast_for(
            Record.begin(challenge.game, options),
            HitPointCosts(sheet.hp if choice.costs else 0, choice.costs),
        ),
    )
