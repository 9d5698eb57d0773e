"""A character sheet: what a player brings to a game, and takes away from it.

It is declared as options are, so it is read, checked and put in a form the same way. A field
that shares its name with a game's option supplies that option.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from webgame.rules.errors import BadOption
from webgame.rules.game import Game, Result
from webgame.rules.gear.ammo import ammo_warnings
from webgame.rules.gear.notation import Weapon
from webgame.rules.options import Many, Number, Options, declare
from webgame.rules.shared_options import AMMO, MUTATIONS, SKILL, WEAPONS, Mutations, usual_ammo
from webgame.rules.words import read_name


@dataclass(frozen=True)
class Sheet(Options):
    hp: int = declare(
        Number(label="Hit points", help="At 0 the character is down.", default=10, low=0, high=99)
    )
    max_hp: int = declare(
        Number(
            label="Most hit points",
            help="If left out: the same as hit points.",
            default=None,
            low=1,
            high=99,
        )
    )
    skill: int = declare(SKILL)
    science: int = declare(
        Number(
            label="Science skill",
            help="Each level gives a hint in a problem.",
            default=0,
            low=0,
            high=10,
        )
    )
    weapon: tuple[Weapon, ...] = declare(replace(WEAPONS, default=[]))
    ammo: tuple[str, ...] = declare(AMMO)
    items: tuple[str, ...] = declare(
        Many(
            label="Items",
            help="Up to 12.",
            default=[],
            parse=lambda line: [read_name(line)],
            most=12,
        )
    )
    mutations: Mutations = declare(MUTATIONS)

    def completed(self) -> Self:
        max_hp = max(1, self.hp) if self.max_hp is None else self.max_hp
        if self.hp > max_hp:
            raise BadOption(
                f"It cannot be above {{max_hp}}, which is {max_hp}.",
                field="hp",
                mentions=("max_hp",),
            )
        return replace(
            self, max_hp=max_hp, ammo=usual_ammo(self.weapon) if self.ammo is None else self.ammo
        )

    @cached_property
    def warnings(self) -> Mapping[str, str]:
        return ammo_warnings(self.weapon, self.ammo)

    def options_for(self, game: Game, challenge: Mapping[str, object]) -> Options:
        """A challenge's options, with the sheet supplying what belongs to the character."""
        own = {name: value for name, value in self.plain.items() if name in game.options.declared()}
        return game.options.read({**challenge, **own})

    def is_down_for(self, game: Game) -> bool:
        """Whether the game needs hit points, and the character has none."""
        return not self.hp and game.uses_hit_points

    def after(self, result: Result) -> Self:
        """The sheet with a game's wounds, spent gear and mutations."""
        return self.keeping(result.carry)

    def keeping(self, carry: Mapping[str, object]) -> Self:
        """The sheet with those of a game's options that belong on it."""
        return self.changed(**{k: v for k, v in carry.items() if k in self.declared()})
