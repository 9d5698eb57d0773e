"""A choice, with all that the player needs to weigh it."""

from typing import NamedTuple

from webgame.adventure.effects import Change, changes
from webgame.adventure.narrator import Narrator, Offer
from webgame.adventure.run import Run
from webgame.odds.analysis import Tolls
from webgame.rules.game import Game
from webgame.rules.record import Record
from webgame.web.adventures.forecasts import Forecast, forecast_for


class Card(NamedTuple):
    key: str
    text: str
    lacking: list[str]
    stakes: list[tuple[str, list[Change]]]
    """What it would do, under labels such as "Win"."""
    game: Game | None = None
    terms: tuple[str, ...] = ()
    """The challenge's notation, such as its opponent."""
    forecast: Forecast | None = None


def card_for(narrator: Narrator, run: Run, offer: Offer) -> Card:
    choice, challenge = offer.choice, offer.choice.challenge
    if offer.lacking:
        return Card(
            choice.key, choice.text, offer.lacking, [], challenge.game if challenge else None
        )
    sheet = choice.spend.on(run.sheet)
    price = changes(run.sheet, sheet, narrator.adventure.item_name)
    win = narrator.stakes(run, choice, choice.win)
    if not (challenge and choice.lose):
        return Card(choice.key, choice.text, [], [("", price + win)])

    lose = [] if challenge.wounds else narrator.stakes(run, choice, choice.lose)
    calls = [
        (f"Each {name.upper()}", narrator.stakes(run, choice, outcome))
        for name, outcome in choice.calls.items()
    ]
    risks = [(label, stakes) for label, stakes in calls if not all(c.gained for c in stakes)]
    options = challenge.options_for(sheet)
    notation = [name for name, option in options.declared().items() if option.widget == "notation"]
    return Card(
        choice.key,
        choice.text,
        [],
        [("Pay", price), ("Win", win), ("Lose", lose), *risks],
        challenge.game,
        tuple(str(options.plain[name]) for name in notation),
        forecast_for(Record.begin(challenge.game, options), Tolls(sheet.hp, choice.costs)),
    )
