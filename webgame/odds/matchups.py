"""The game that is played with weapons and opponents, and the lab's study of them.

Packs and printing need both, and may not name a game.
"""

from webgame.odds.games import analysis_of
from webgame.rules.games import GAMES

FIGHT, MATCHUPS = next(
    (game, study)
    for game in GAMES.values()
    for study in analysis_of(game).studies
    if study.id == "matchups"
)
