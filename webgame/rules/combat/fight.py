"""The options and the positions of a fight."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self, TypeVar

from webgame.rules.combat.drawings import opponent_figure, weapon_icon
from webgame.rules.combat.strikes import Strike, legal_strikes, toggled
from webgame.rules.dice import Roll
from webgame.rules.game import Degree, Result, State
from webgame.rules.gear.ammo import ammo_warnings
from webgame.rules.gear.notation import COLOURS, Opponent, Target, Weapon, damage_of, pool_words
from webgame.rules.options import Number, OneOf, Options, Plain, declare
from webgame.rules.shared_options import AMMO, OPPONENT, WEAPONS, usual_ammo
from webgame.rules.words import listed

FISTS = Weapon("Fists", red=0, black=1)


@dataclass(frozen=True)
class FightOptions(Options):
    weapon: tuple[Weapon, ...] = declare(WEAPONS)
    opponent: Opponent = declare(OPPONENT)
    hp: int = declare(
        Number(label="Hit points", help="This much damage kills you.", default=10, low=1, high=99)
    )
    strikes: str = declare(
        OneOf(
            label="Strikes",
            help="Holding a strike back can pay, as each hit buys another roll.",
            default="all",
            choices={"all": "As many as possible", "choose": "You may hold some back"},
        )
    )
    ammo: tuple[str, ...] = declare(AMMO)

    def completed(self) -> Self:
        return replace(self, ammo=usual_ammo(self.weapon)) if self.ammo is None else self

    @cached_property
    def warnings(self) -> Mapping[str, str]:
        return ammo_warnings(self.weapon, self.ammo)

    @property
    def worst_wound(self) -> int:
        return min(self.hp - 1, damage_of(self.opponent.targets))


class TargetView(NamedTuple):
    """One of the opponent's targets, as the player sees it."""

    target: Target
    standing: bool
    aimed: bool
    toggle: str
    """The move for the strike that a tap on this target would aim instead, or ""."""


@dataclass(frozen=True)
class Fight(State):
    """A position in a fight.

    `w0` selects a weapon and `fists` none, `xB1R3` strikes, and `dR` drops a red die.
    """

    options: FightOptions
    targets: tuple[Target, ...]
    inventory: tuple[Weapon, ...]
    ammo: tuple[str, ...]
    weapon: Weapon | None = None
    pool: str = ""
    """A letter for each die left, reds first."""
    rolled: Roll = ()
    """The faces that await a strike or a drop, in the order of the pool."""
    spent: tuple[Weapon, Roll] | None = None
    """The consumable that has just been used up, with its roll."""

    opponent_figure = staticmethod(opponent_figure)
    weapon_icon = staticmethod(weapon_icon)

    @classmethod
    def start(cls, options: FightOptions) -> Self:
        return cls(options, options.opponent.targets, options.weapon, options.ammo)

    @property
    def damage(self) -> int:
        """The damage that the targets still standing would deal."""
        return damage_of(self.targets)

    @property
    def wounds(self) -> int:
        """The frame of the opponent's figure: whole, hurt, badly hurt or beaten, from 0 to 3."""
        standing, every = len(self.targets), len(self.options.opponent.targets)
        return 3 if not standing else 0 if standing == every else 1 if 2 * standing > every else 2

    @property
    def weapons_by_move(self) -> dict[str, Weapon]:
        """Every weapon carried, by the move that would select it."""
        return {f"w{i}": weapon for i, weapon in enumerate(self.inventory)} | {"fists": FISTS}

    @cached_property
    def selectable(self) -> dict[str, Weapon]:
        """The weapons that can be selected now, by move."""
        if self.weapon or not self.targets:
            return {}
        return {
            move: w for move, w in self.weapons_by_move.items() if not w.ammo or w.ammo in self.ammo
        }

    @cached_property
    def strikes(self) -> dict[str, Strike]:
        """The legal strikes, by move."""
        if not (self.weapon and self.rolled):
            return {}
        reds = self.pool.count("R")
        choose = self.options.strikes == "choose"
        strikes = legal_strikes(
            self.rolled[:reds],
            self.rolled[reds:],
            self.targets,
            area=self.weapon.area,
            choose=choose,
        )
        return {_strike_move(strike): strike for strike in strikes}

    @property
    def dice_wanted(self) -> int:
        return len(self.pool) if self.targets and not self.rolled else 0

    @property
    def dice_words(self) -> str:
        return pool_words(self.pool) + (", red first" if len(set(self.pool)) > 1 else "")

    @cached_property
    def moves(self) -> list[str]:
        if not self.rolled:
            return list(self.selectable)
        return list(self.strikes) or [f"d{colour}" for colour in "BR" if colour in self.pool]

    @property
    def gear(self) -> dict[str, Plain]:
        """The weapons and ammo still carried, as options."""
        return {"weapon": WEAPONS.write(self.inventory), "ammo": AMMO.write(self.ammo)}

    @cached_property
    def result(self) -> Result | None:
        if self.targets and (self.pool or not self.weapon):
            return None
        hp = max(0, self.options.hp - self.damage)
        carry: dict[str, Plain] = {"hp": hp, **self.gear}
        detail = {"damage": self.damage, **carry}
        if not hp:
            return Result(Degree.FAR, "Slain", detail, carry)
        manner = ", but wounded" if self.damage else " unharmed"
        degree = Degree.COSTLY if self.damage else Degree.CLEAN
        return Result(degree, f"Won{manner}", detail, carry, manner=manner)

    def after_roll(self, roll: Roll) -> Self:
        fight = replace(self, rolled=roll)
        return fight if fight.strikes else fight._spend_consumable()

    def after_move(self, step: str) -> Self:
        if weapon := self.selectable.get(step):
            ammo = _without(self.ammo, [weapon.ammo])
            return replace(self, weapon=weapon, pool=weapon.pool, ammo=ammo, spent=None)
        if strike := self.strikes.get(step):
            fight = replace(self, targets=_without(self.targets, strike))._spend_consumable()
            return replace(fight, rolled=())
        return replace(self, pool=self.pool.replace(step[1], "", 1), rolled=())

    def _spend_consumable(self) -> Self:
        if not (self.weapon and self.weapon.consumable):
            return self
        inventory, spent = _without(self.inventory, [self.weapon]), (self.weapon, self.rolled)
        return replace(self, inventory=inventory, weapon=None, pool="", rolled=(), spent=spent)

    def describe(self, step: str) -> str:
        if weapon := self.selectable.get(step):
            return f"fight with {weapon.title}"
        if strike := self.strikes.get(step):
            return f"strike {listed(strike)}"
        return f"drop a {COLOURS[step[1]]} die"

    def marks(self, aim: str = "") -> list[TargetView]:
        """A view of each of the opponent's targets, showing which the strike `aim` would hit."""
        strike, strikes = self.strikes.get(aim, ()), list(self.strikes.values())
        everyone, marks = self.options.opponent.targets, []
        for place, target in enumerate(everyone):
            twins_before = place - everyone.index(target)  # They are sorted.
            standing = twins_before < self.targets.count(target)
            aimed = twins_before < strike.count(target)
            other = (
                standing and len(strikes) > 1 and toggled(strikes, strike, target, add=not aimed)
            )
            marks.append(TargetView(target, standing, aimed, _strike_move(other) if other else ""))
        return marks

    def striking_dice(self, aim: str) -> set[int]:
        """The places in the pool of the dice that make the strike `aim`."""
        used: set[int] = set()
        strike = self.strikes.get(aim, ())
        # Red targets choose first, and black dice are tried first, so that no red die is wasted.
        for number, colour in sorted(strike, key=lambda target: target.colour, reverse=True):
            able = [
                die
                for die, face in enumerate(self.rolled)
                if face == number and die not in used and self.pool[die] in ("R", colour)
            ]
            used.update(able[-1:])
        return used


def _strike_move(strike: Strike) -> str:
    return "x" + "".join(map(str, strike))


T = TypeVar("T")


def _without(items: tuple[T, ...], removed: Iterable[T]) -> tuple[T, ...]:
    """The items, less one copy of each in `removed`."""
    left = list(items)
    for item in removed:
        if item in left:
            left.remove(item)
    return tuple(left)
