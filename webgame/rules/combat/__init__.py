"""Match and eliminate: roll a weapon's dice to strike an opponent's targets."""

from collections.abc import Sequence
from functools import lru_cache, partial

from webgame.rules.combat import daily
from webgame.rules.combat.fight import Fight, FightOptions
from webgame.rules.combat.party import PARTY
from webgame.rules.game import Degree, DegreeWords, Game, Setup
from webgame.rules.words import counted


@lru_cache(maxsize=512)
def _next_games(fight: Fight, origin: FightOptions) -> Sequence[Setup]:
    afresh = Setup("Start afresh", origin)
    if not fight.result or fight.result.outcome == "lost":
        return (afresh,)
    carried = fight.options.changed(**fight.result.carry)
    note = f"with {counted(carried.hp, 'hit point')}"
    return Setup("Next fight", carried, note, "opponent"), afresh


_preset = partial(Setup.of, FightOptions)
_variant = partial(_preset, variant=True)

GAME = Game(
    id="combat",
    folder="combat",
    name="Match and eliminate",
    purpose="Fight",
    short_purpose="Fight",
    pitch="Choose a weapon and match its dice to the enemy's numbers before your dice run out.",
    credit="Match and eliminate is by Alx Dark.",
    options=FightOptions,
    start=Fight.start,
    presets=(
        _variant(
            "Road raiders",
            "Chainsaw or carbine; you may hold strikes back",
            weapon=["Chainsaw: RBBB", "Carbine: RRB 9mm"],
            opponent="Road raiders: B1 B2 B4 R5 B6",
            hp=4,
            strikes="choose",
        ),
        _preset(
            "Street gang",
            "The classic: pistol or sword",
            weapon=["Pistol: RR .45", "Sword: RB"],
            opponent="Gang: B1 B2 R3",
            hp=4,
        ),
        _preset(
            "Military drone",
            "Four red fours, and one grenade",
            weapon=["Grenade: RRR 1x A", "Pistol: RR .45"],
            opponent="Military drone: R4 R4 R4 R4",
        ),
        _variant(
            "Roach swarm",
            "Seven small targets: try an area weapon",
            weapon=["Shotgun: RR A shells", "Sledgehammer: BBBB"],
            opponent="Roach swarm: B1 B1 B1 B1 B2 B2 B2",
            hp=5,
            strikes="choose",
        ),
        _variant(
            "Last stand",
            "A full pack: how many fights can you last?",
            weapon=["Grenade: RRR 1x A", "Throwing axe: RRB 1x", "Rifle: RRR .308", "Spear: RBB"],
            ammo=[".308 x2"],
            opponent="Warlord's guard: B1 R2 B3 R4 B5 R6",
            hp=8,
            strikes="choose",
        ),
    ),
    next_games=_next_games,
    degrees={
        Degree.CLEAN: DegreeWords("A clean sweep", "every target struck, and no damage taken"),
        Degree.COSTLY: DegreeWords("Bloodied", "alive, with targets left standing"),
        Degree.FAR: DegreeWords("Fallen", "dead, as the damage reached your hit points"),
    },
    daily_tables=daily.TABLES,
    uses_hit_points=True,
    headline_says_won=True,
    party=PARTY,
)
