"""Builds the button for each of a scene's choices, with its odds and stakes, and for items."""

from typing import NamedTuple

from webgame.adventures.effects import score_change
from webgame.adventures.engine import Engine, OfferedChoice
from webgame.adventures.run import Run
from webgame.adventures.stakes import FATAL, Stake, choice_stakes
from webgame.adventures.story import Choice, Item
from webgame.odds.analysis import HitPointCosts
from webgame.play.effects import Change, changes
from webgame.play.sheet import Sheet
from webgame.rules.game import Game
from webgame.rules.record import Record
from webgame.web.context import is_htmx
from webgame.web.views.adventures.forecasts import Forecast, forecast_for


class ChoiceCard(NamedTuple):
    key: str
    text: str
    lacking: list[str]
    stakes: list[Stake]
    game: Game | None = None
    terms: tuple[str, ...] = ()
    """The challenge's notation, such as its opponent."""
    forecast: Forecast | None = None

    @property
    def kills(self) -> bool:
        """Whether to take it is to die, with no dice to hope for."""
        return not self.game and any(FATAL in stake.changes for stake in self.stakes)


def card_for(engine: Engine, run: Run, offer: OfferedChoice) -> ChoiceCard:
    choice, challenge = offer.choice, offer.choice.challenge
    if offer.lacking:
        return ChoiceCard(
            choice.key, choice.text, offer.lacking, [], challenge.game if challenge else None
        )
    stakes = [
        stake for stake in choice_stakes(engine.adventure, run, choice) if stake.worth_showing
    ]
    if not challenge:
        return ChoiceCard(choice.key, choice.text, [], stakes)
    sheet = choice.spend.on(run.sheet)
    options = engine.adventure.options_for(challenge, sheet)
    notation = [name for name, option in options.declared().items() if option.widget == "notation"]
    return ChoiceCard(
        choice.key,
        choice.text,
        [],
        stakes,
        challenge.game,
        tuple(str(options.plain[name]) for name in notation),
        choice_forecast(choice, Record.begin(challenge.game, options), sheet, wait=not is_htmx()),
    )


def choice_forecast(choice: Choice, start: Record, sheet: Sheet, wait: bool) -> Forecast:
    return forecast_for(start, HitPointCosts(sheet.hp if choice.costs else 0, choice.costs), wait)


class ItemCard(NamedTuple):
    """The button that uses an item."""

    id: str
    item: Item
    changes: list[Change]
    heals: bool
    """Whether it would give back hit points now."""
    wasted: bool
    """Whether it only heals, and the character is unhurt."""

    @property
    def kills(self) -> bool:
        return FATAL in self.changes


def item_card(engine: Engine, run: Run, item_id: str) -> ItemCard:
    item = engine.adventure.items[item_id]
    assert item.use
    effects = item.use.effects
    after = effects.on(run.sheet)
    found = changes(run.sheet, after, engine.adventure.item_name) + score_change(effects.score)
    wasted = not found and not effects.marks and effects.hp > 0
    return ItemCard(item_id, item, found if after.hp else [FATAL], after.hp > run.sheet.hp, wasted)
