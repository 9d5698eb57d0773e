"""Chooses the drawing of an opponent or a weapon: by the words in its name, or else by its dice.

An opponent's file is a strip of four frames, each 120 by 100: whole, hurt, badly hurt and
defeated. A weapon's is one icon, 32 by 32.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from webgame.rules.gear.notation import Opponent, Weapon

_WORD = re.compile(r"[^\W\d_]+")

# Each file, and the words that choose it. Plurals in -s and -es need not be listed. The first
# entry that matches wins, so a "Skeleton knight" is a skeleton and a "Goblin gang" a goblin.
_OPPONENT_WORDS = {
    "bailiff": "bailiff, debt collector, tax collector",
    "roach-wedding": "roach wedding, cockroach wedding",
    "neighbourhood-watch": "neighbourhood watch, neighborhood watch, neighbour, neighbor",
    "retention": "customer retention",
    "escalations": "escalation, mech, tank, war machine, juggernaut",
    "toll-brothers": "toll, tollman, tollmen",
    "trainer": "personal trainer, gym robot",
    "cultists": "cultist, cult, acolyte, priest, monk, zealot, fanatic",
    "ghost": "ghost, spirit, spectre, specter, wraith, phantom, banshee, poltergeist",
    "skeleton": "skeleton, skeletal, skull, lich",
    "zombie": "zombie, ghoul, undead, mummy, mummies, corpse",
    "golem": "golem, elemental, gargoyle, statue, colossus",
    "spider": "spider, tarantula, arachnid, scorpion",
    "roaches": "roach, cockroach, radroach, beetle, bug, ant, insect, termite, locust",
    "bees": "bee, wasp, hornet, fly, flies, mosquito, mosquitoes, hive",
    "dragon": "dragon, drake, wyvern, wyrm, hydra, dinosaur, lizard",
    "goblin": "goblin, hobgoblin, orc, kobold, gremlin, imp, gnome",
    "slime": "slime, ooze, blob, jelly, jellies, gelatinous, goo",
    "tentacles": "tentacle, kraken, octopus, octopi, squid, horror",
    "eel": "eel, sea serpent, shark, fish, piranha",
    "snake": "snake, serpent, cobra, viper, python, rattlesnake, worm",
    "rat": "rat, mouse, mice, rodent, vermin",
    "bat": "bat, vampire",
    "bear": "bear, grizzly, grizzlies, owlbear",
    "wolves": "wolf, wolves, werewolf, werewolves, warg",
    "dogs": "dog, hound, hellhound, mutt, coyote, jackal, hyena",
    "geese": "goose, geese, gander, swan, duck, bird, chicken",
    "stag": "stag, deer, elk, moose, reindeer",
    "alien": "alien, martian, ufo, saucer, invader",
    "mower": "mower, lawnmower",
    "printer": "printer, photocopier, copier",
    "drone": "drone, quadcopter, helicopter",
    "turret": "turret, cannon, sentry gun, machine gun, machine gunner",
    "robot": "robot, bot, android, droid, cyborg, automaton, machine",
    "pirate": "pirate, buccaneer, corsair, smuggler",
    "wizard": "wizard, witch, mage, sorcerer, sorceress, warlock, necromancer, shaman, druid",
    "knight": "knight, paladin, crusader, templar",
    "sniper": "sniper, marksman, marksmen, gunner, gunman, gunmen, hunter, assassin",
    "scouts": "scout",
    "interns": "intern, clerk, office worker",
    "raiders": "raider, biker, marauder",
    "guard": "guard, bodyguard, warlord, soldier, trooper, warrior, mercenary, mercenaries",
    "gang": "gang, gangster, bandit, thug, punk, thief, thieves, robber, outlaw, mob",
    "brute": "brute, mutant, ogre, troll, giant, cyclops, hulk, demon, monster",
}

_WEAPON_WORDS = {
    "fists": "fist, punch, knuckle, unarmed, hand to hand, bare hand, gauntlet",
    "sign": "sign, signpost",
    "umbrella": "umbrella, parasol",
    "trimmer": "trimmer, shears",
    "weed-torch": "torch, blowtorch",
    "stapler": "stapler, staple gun, nail gun",
    "scanner": "barcode, scanner",
    "wand": "wand, spell, fireball",
    "staff": "staff, staves, quarterstaff, sceptre, scepter, rod",
    "sword": (
        "sword, longsword, shortsword, greatsword, broadsword, sabre, saber, katana, rapier, "
        "cutlass, scimitar, machete, blade, lightsaber"
    ),
    "knife": "knife, knives, dagger, dirk, shiv, cleaver, razor, bayonet",
    "axe": "axe, ax, battleaxe, greataxe, pickaxe, hatchet, tomahawk",
    "hammer": "hammer, sledgehammer, warhammer, sledge, mallet, maul",
    "spear": "spear, javelin, lance, pike, halberd, harpoon, trident, pitchfork",
    "club": "club, bat, mace, cudgel, baton, flail",
    "wrench": "wrench, spanner, crowbar",
    "chainsaw": "chainsaw, saw",
    "bow": "bow, longbow, shortbow, crossbow, arrow",
    "dart": "dart",
    "acid": "acid, poison, potion, flask, jar, vial",
    "grenade": "grenade",
    "rocket": "rocket, missile, bazooka, launcher, rpg",
    "bomb": "bomb, dynamite, mine, explosive, molotov",
    "flamer": "flamer, flamethrower, flame thrower",
    "laser": "laser, blaster, phaser, plasma, ray, raygun",
    "machine-gun": "machine gun, machinegun, minigun, gatling",
    "shotgun": "shotgun, blunderbuss",
    "carbine": "carbine, smg, submachine gun, assault rifle",
    "rifle": "rifle, musket",
    "pistol": "pistol, revolver, handgun, gun, magnum",
}


def opponent_figure(opponent: Opponent) -> str:
    """An opponent's file in this game's static folder, such as "opponents/rat.svg"."""
    return f"opponents/{_figure_by_name(opponent.name) or _figure_by_targets(opponent)}.svg"


def weapon_icon(weapon: Weapon) -> str:
    """A weapon's file in this game's static folder, such as "weapons/axe.svg"."""
    return f"weapons/{_icon_by_name(weapon.name) or _icon_by_dice(weapon)}.svg"


@lru_cache(maxsize=512)
def _figure_by_name(name: str) -> str | None:
    return _first_match(name, _OPPONENT_WORDS)


@lru_cache(maxsize=512)
def _icon_by_name(name: str) -> str | None:
    return _first_match(name, _WEAPON_WORDS)


def _first_match(name: str, table: Mapping[str, str]) -> str | None:
    """The first file that has one of its words or phrases in the name, whole and in any case."""
    words = f" {' '.join(_WORD.findall(name.casefold()))} "
    for file, phrases in table.items():
        for phrase in phrases.split(", "):
            if f" {phrase} " in words or f" {_plural(phrase)} " in words:
                return file
    return None


def _plural(phrase: str) -> str:
    return phrase + ("es" if phrase.endswith(("s", "x", "ch", "sh")) else "s")


def _figure_by_targets(opponent: Opponent) -> str:
    numbers = [target.number for target in opponent.targets]
    colours = {target.colour for target in opponent.targets}
    if colours == {"R"}:
        return "robot"
    if len(numbers) >= 5 and max(numbers) <= 3:
        return "roaches"
    if colours == {"B"} and len(numbers) <= 4 and min(numbers) >= 4:
        return "brute"
    return "gang"


def _icon_by_dice(weapon: Weapon) -> str:
    if weapon.consumable:
        return "bomb" if weapon.area else "dart"
    if weapon.area:
        return "shotgun" if weapon.red > weapon.black else "flamer"
    if weapon.ammo or not weapon.black:
        dice = weapon.red + weapon.black
        return "pistol" if dice <= 2 else "rifle" if dice <= 4 else "machine-gun"
    return "sword" if weapon.red else "club"
