"""The games that exist, by id."""

from webgame.rules.errors import InputError, quoted, suggestion
from webgame.rules.game import Game

GAMES: dict[str, Game] = {}


class UnknownGame(InputError):
    pass


def register(game: Game) -> None:
    GAMES[game.id] = game


def find_game(game_id: object) -> Game:
    name = str(game_id)
    if name not in GAMES:
        raise UnknownGame(f"There is no game {quoted(name)}. {suggestion(name, GAMES)}")
    return GAMES[name]
