"""MUTANTOR!: three dice, where a triple mutates its number and mutant dice can be turned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import product
from typing import Literal, NamedTuple, Self

from webgame.rules.dice import FACES, Roll
from webgame.rules.game import Game, Result, Setup, State
from webgame.rules.options import Choice, Faces, Number, Options, declare
from webgame.rules.words import listed

Mutations = tuple[int, ...]

MUTATIONS = Faces(
    label="Mutations",
    help="A die that lands on a mutated number can be turned to any face.",
    default="none",
    faces=range(2, 7),
)


@dataclass(frozen=True)
class MutantorOptions(Options):
    rolls: int = declare(
        Number(label="Rolls", help="How many rolls a trial allows.", default=5, low=1, high=20)
    )
    target: int = declare(
        Number(label="Target", help="The total that wins a trial.", default=25, low=1, high=360)
    )
    mutations: Mutations = declare(MUTATIONS)
    lasts: str = declare(
        Choice(
            label="A mutation lasts",
            help="Whether scoring three alike with a mutant die ends its mutation.",
            default="always",
            choices={"always": "Until you clear it", "triple": "Until it makes a triple"},
        )
    )
    mode: str = declare(
        Choice(
            label="Mode",
            help="The free roller has no target and never ends.",
            default="trial",
            choices={"trial": "Trial", "free": "Free roller"},
        )
    )


class Throw(NamedTuple):
    """One roll as it is scored."""

    landed: Roll
    kept: Roll
    call: str
    score: int
    before: Mutations
    after: Mutations

    @property
    def move(self) -> str:
        return "k" + "".join(map(str, self.kept))

    @property
    def mutantor(self) -> bool:
        """Whether all three landed as mutant dice."""
        return all(face in self.before for face in self.landed)

    @property
    def counts(self) -> dict[str, int]:
        """What it adds to the detail of a result."""
        return {
            "horrors": self.call == "HORROR!",
            "abominations": self.call == "ABOMINATION!",
            "mutantors": self.mutantor,
        }

    @property
    def gained(self) -> Mutations:
        return tuple(face for face in self.after if face not in self.before)

    @property
    def ended(self) -> Mutations:
        return tuple(face for face in self.before if face not in self.after)


def call_and_score(faces: Roll) -> tuple[str, int]:
    low, middle, high = sorted(faces)
    if high == 1:
        return "ABOMINATION!", 0
    if middle == 1:
        return "HORROR!", 1
    if low == high:
        return "MUTANT!", 3 * middle
    if middle in (low, high):
        return "FREAK!", 2 * middle
    return "PURE!", middle


def throws(landed: Roll, mutations: Mutations, lasts: str) -> list[Throw]:
    """Every way to score a roll: the top score first, then by mutations kept and dice left."""
    mutant = {face for face in landed if face in mutations}
    found = []
    for kept in product(*(FACES if face in mutant else [face] for face in landed)):
        call, score = call_and_score(kept)
        after = mutations
        if call == "MUTANT!" and not mutant:
            after = tuple(sorted((*mutations, kept[0])))
        elif call == "MUTANT!" and lasts == "triple":
            after = tuple(face for face in mutations if face not in mutant)
        found.append(Throw(landed, kept, call, score, mutations, after))
    return sorted(found, key=lambda t: (-t.score, -len(t.after), _turned(t)))


def _turned(throw: Throw) -> int:
    return sum(was != now for was, now in zip(throw.landed, throw.kept, strict=True))


@lru_cache(maxsize=512)
def _throws_by_move(landed: Roll, mutations: Mutations, lasts: str) -> dict[str, Throw]:
    return {throw.move: throw for throw in throws(landed, mutations, lasts)}


@dataclass(frozen=True)
class Trial(State):
    """A move keeps three faces: `k552`. A roll with no mutant die scores itself."""

    options: MutantorOptions
    scored: tuple[Throw, ...] = ()
    landed: Roll = ()
    """A roll that holds mutant dice and is not scored yet."""

    @property
    def mutations(self) -> Mutations:
        return self.scored[-1].after if self.scored else self.options.mutations

    @cached_property
    def score(self) -> int:
        return sum(throw.score for throw in self.scored)

    @property
    def choices(self) -> dict[str, Throw]:
        """What each move would score."""
        return (
            _throws_by_move(self.landed, self.mutations, self.options.lasts) if self.landed else {}
        )

    @property
    def sparing(self) -> Throw | None:
        """The best score that ends no mutation, when the top score would end one."""
        choices = list(self.choices.values())
        if not choices or not choices[0].ended:
            return None
        return next(throw for throw in choices if not throw.ended)

    @property
    def dice_wanted(self) -> int:
        return 0 if self.landed or self.result else 3

    @property
    def moves(self) -> list[str]:
        return list(self.choices)

    @cached_property
    def result(self) -> Result | None:
        options = self.options
        outcome: Literal["won", "lost"] | None
        if options.mode == "free" and self.scored:
            outcome, headline = None, f"{self.scored[0].call} {self.score}"
        elif self.score >= options.target:
            outcome, headline = "won", f"Endured with {self.score}"
        elif len(self.scored) == options.rolls:
            outcome, headline = "lost", f"{options.target - self.score} short"
        else:
            return None
        each = [throw.counts for throw in self.scored]
        counts = {key: sum(counted[key] for counted in each) for key in each[0]}
        detail = {"score": self.score, "mutations": list(self.mutations), **counts}
        return Result(outcome, headline, detail, {"mutations": MUTATIONS.write(self.mutations)})

    def after_roll(self, roll: Roll) -> Self:
        rolled = replace(self, landed=roll)
        return rolled if len(rolled.choices) > 1 else rolled.after_move(rolled.moves[0])

    def after_move(self, step: str) -> Self:
        return replace(self, scored=(*self.scored, self.choices[step]), landed=())

    def describe(self, step: str) -> str:
        throw = self.choices[step]
        price = f", ending mutation {listed(throw.ended)}" if throw.ended else ""
        return f"keep {listed(throw.kept)} for {throw.score}{price}"

    def turned(self, move: str, die: int, face: int) -> str:
        """The move that keeps the same dice as `move`, but with one turned."""
        return f"{move[: die + 1]}{face}{move[die + 2 :]}"


def _sequels(trial: Trial, origin: MutantorOptions) -> Sequence[Setup]:
    carried = replace(trial.options, mutations=trial.mutations)
    note = f"with {listed(trial.mutations)} mutated" if trial.mutations else "with no mutations"
    sequels = [] if origin.mode == "free" else [Setup("Play on", carried, note)]
    if origin.mutations and origin != carried:
        note = f"with {listed(origin.mutations)} mutated"
        sequels.append(Setup("Start afresh", origin, note, warning=f"This starts again {note}."))
    if trial.mutations:
        warning = f"This erases your mutated {listed(trial.mutations)}."
        sequels.append(Setup("Clear mutations", replace(carried, mutations=()), warning=warning))
    return sequels


_preset = partial(Setup.of, MutantorOptions)
_variant = partial(_preset, variant=True)

GAME = Game(
    id="mutantor",
    name="MUTANTOR!",
    purpose="Endure",
    pitch="Roll three dice, twist the mutant ones, and decide what a big score is worth to you.",
    credit="The MUTANTOR! dice engine, from the Giblet Blizzard blog (January 2012).",
    options=MutantorOptions,
    start=Trial,
    presets=(
        _variant(
            "Glowing crater",
            "45 in five rolls; triples cost mutations",
            mutations="3,4",
            lasts="triple",
            target=45,
        ),
        _variant("Pure strain", "25 in five rolls, with no mutations"),
        _variant("Third eye", "35 in five rolls, with 3 mutated", mutations="3", target=35),
        _variant(
            "Long march",
            "100 in twelve rolls; triples cost mutations",
            mutations="2,5",
            lasts="triple",
            rolls=12,
            target=100,
        ),
        _variant("Skill check", "6 or more in one roll", rolls=1, target=6),
        _preset("Free roller", "No target: dice for your table", mode="free"),
    ),
    sequels=_sequels,
)
