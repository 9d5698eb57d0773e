"""The list of games."""

from importlib import import_module

from webgame.rules.errors import InputError, quoted, suggestion
from webgame.rules.game import Game

_FOLDERS = (
    "twentythree",
    "lockpick",
    "combat",
    "mutantor",
)

GAMES: dict[str, Game] = {
    game.id: game for game in (import_module(f"webgame.rules.{name}").GAME for name in _FOLDERS)
}
"""Every game by id, in the order in which pages show them."""


class UnknownGame(InputError):
    """A name that is no game's."""


def find_game(game_id: object) -> Game:
    """The game with this id or name, in any letter case."""
    name = str(game_id)
    if name in GAMES:
        return GAMES[name]
    for game in GAMES.values():
        if _bare(name[:100]) in (game.id, _bare(game.name)):
            return game
    raise UnknownGame(f"There is no game {quoted(name)}. {suggestion(name, GAMES)}")


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
