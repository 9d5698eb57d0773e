"""Every weapon and opponent that an adventure or a pack names, wherever it is written."""

from typing import NamedTuple

from webgame.adventures.story import Adventure
from webgame.rules.gear.catalogue import ARMOURY, BESTIARY
from webgame.rules.gear.notation import Opponent, Weapon, read_opponent, read_weapon
from webgame.rules.shared_options import OPPONENT


class GearLists(NamedTuple):
    weapons: tuple[Weapon, ...]
    opponents: tuple[Opponent, ...]


STOCK = GearLists(tuple(map(read_weapon, ARMOURY)), tuple(map(read_opponent, BESTIARY)))


def gear_of(adventure: Adventure) -> GearLists:
    """Its own lists, then what is written out in characters, outcomes and challenges, once each."""
    weapons = [*adventure.weapons.values()]
    weapons += [w for character in adventure.characters.values() for w in character.sheet.weapon]
    weapons += [w for outcome in adventure.outcomes for w in outcome.effects.weapon]
    opponents = [*adventure.opponents.values()]
    for challenge in (choice.challenge for choice in adventure.choices if choice.challenge):
        options = challenge.game.options
        names = [name for name, option in options.declared().items() if option is OPPONENT]
        opponents += [options.read_one(name, challenge.given.get(name)) for name in names]
    return GearLists(tuple(dict.fromkeys(weapons)), tuple(dict.fromkeys(opponents)))
