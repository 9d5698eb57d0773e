"""The games, pure: no web, I/O, clock or source of randomness. Private to this project."""

from webgame.rules import combat, lockpick, mutantor, twentythree
from webgame.rules.registry import register

__all__: list[str] = []

register(twentythree.GAME)
register(lockpick.GAME)
register(combat.GAME)
register(mutantor.GAME)
