"""Picks the settings of each day's round. This is a stored format: past days never change."""

from functools import lru_cache

from webgame.rules.daily_table import DailyTable
from webgame.rules.dice import keyed_source
from webgame.rules.game import Game
from webgame.rules.options import Options
from webgame.rules.words import signed


@lru_cache(maxsize=512)
def daily_options(day: int, game: Game, salt: str = "", table_day: int | None = None) -> Options:
    """The options for a day, given as an ordinal. Each salt (a group's id) has its own schedule.

    They come from the day's own table, or from the one in force on `table_day`. That is for a
    round played on a release that did not yet have the day's table.
    """
    if not (table := _table(table_day or day, game)):
        return game.presets[0].options
    rows = table.rows_for((day - 1) % 7)
    # The key is no secret: settings are shown to all, and are the same on every server.
    draw = keyed_source(b"schedule 1", game.id, salt, day)
    return game.options.read(table.options(rows[draw(len(rows))]))


def daily_task(day: int, game: Game, salt: str = "", table_day: int | None = None) -> str:
    """A day's round in one line, such as "Reach 45 in 5 rolls"."""
    if not (table := _table(table_day or day, game)):
        return game.pitch
    return signed(table.task.format(o=daily_options(day, game, salt, table_day)))


def table_day_for(day: int, game: Game) -> int:
    """The first day of the table in force on a day. A stored round names its table by this."""
    table = _table(day, game)
    return table.first_day if table else 1


def _table(day: int, game: Game) -> DailyTable | None:
    begun = (table for table in reversed(game.daily_tables) if table.first_day <= day)
    return next(begun, None)
