"""The weapons and items that a game master can give by name: their packs', and the stock."""

from functools import lru_cache

from webgame.groups.effect_notation import KnownGear
from webgame.packs.contents import PackContents
from webgame.rules.gear.notation import Weapon
from webgame.web.packs_in_use import contents_in_use, require_current_packs


def gear_to_read() -> KnownGear:
    """The gear for reading a gift. Call it outside a transaction, as it may need its own."""
    require_current_packs()  # Without its pack, a weapon's name would be read as an item.
    return _gear_of(tuple(contents_in_use().values()))


def gift_suggestions() -> list[str]:
    return _suggestions(tuple(contents_in_use().values()))


@lru_cache(maxsize=32)
def _gear_of(packs: tuple[PackContents, ...]) -> KnownGear:
    things: list[Weapon | str] = []
    for pack in packs:
        things += [*pack.weapons, *pack.items.values()]
    return KnownGear(things)


@lru_cache(maxsize=32)
def _suggestions(packs: tuple[PackContents, ...]) -> list[str]:
    return _gear_of(packs).suggestions()
