"""The games that exist, by id."""

from webgame.rules.errors import InputError, quoted, suggestion
from webgame.rules.game import Game

GAMES: dict[str, Game] = {}


class UnknownGame(InputError):
    pass


def register(game: Game) -> None:
    GAMES[game.id] = game


def find_game(game_id: object) -> Game:
    """By its id or its name, in any letter case."""
    name = str(game_id)
    if name in GAMES:
        return GAMES[name]
    for game in GAMES.values():
        if _bare(name[:100]) in (game.id, _bare(game.name)):
            return game
    raise UnknownGame(f"There is no game {quoted(name)}. {suggestion(name, GAMES)}")


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
