"""The options and the positions of MUTANTOR!, and how a roll is scored."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import product
from typing import Literal, NamedTuple, Self

from webgame.rules.dice import FACES, Roll
from webgame.rules.game import Result, State
from webgame.rules.options import Number, OneOf, Options, declare
from webgame.rules.shared_options import MUTATIONS, Mutations
from webgame.rules.words import listed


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
        OneOf(
            label="A mutation lasts",
            help="Whether scoring three alike with a mutant die ends its mutation.",
            default="always",
            choices={"always": "Until you clear it", "triple": "Until it makes a triple"},
        )
    )
    mode: str = declare(
        OneOf(
            label="Mode",
            help="The free roller has no target and never ends.",
            default="trial",
            choices={"trial": "Trial", "free": "Free roller"},
        )
    )


class Call(StrEnum):
    """The kind of a roll, as it is called out."""

    PURE = "PURE!"
    FREAK = "FREAK!"
    MUTANT = "MUTANT!"
    HORROR = "HORROR!"
    ABOMINATION = "ABOMINATION!"


class Throw(NamedTuple):
    """A scored roll: the faces as they landed and as kept, and the mutations before and after."""

    landed: Roll
    kept: Roll
    call: Call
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
        """What this roll adds to the counts in `Result.detail`."""
        return {
            "horrors": self.call is Call.HORROR,
            "abominations": self.call is Call.ABOMINATION,
            "mutantors": self.mutantor,
        }

    @property
    def gained(self) -> Mutations:
        return tuple(face for face in self.after if face not in self.before)

    @property
    def ended(self) -> Mutations:
        return tuple(face for face in self.before if face not in self.after)


def call_and_score(faces: Roll) -> tuple[Call, int]:
    low, middle, high = sorted(faces)
    if high == 1:
        return Call.ABOMINATION, 0
    if middle == 1:
        return Call.HORROR, 1
    if low == high:
        return Call.MUTANT, 3 * middle
    if middle in (low, high):
        return Call.FREAK, 2 * middle
    return Call.PURE, middle


def throws(landed: Roll, mutations: Mutations, lasts: str) -> list[Throw]:
    """Every way to score a roll, sorted by score, then mutations kept, then fewest dice turned."""
    mutant = {face for face in landed if face in mutations}
    found = []
    for kept in product(*(FACES if face in mutant else [face] for face in landed)):
        call, score = call_and_score(kept)
        after = mutations
        if call is Call.MUTANT and not mutant:
            after = tuple(sorted((*mutations, kept[0])))
        elif call is Call.MUTANT and lasts == "triple":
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
    """A position in MUTANTOR!

    A move keeps three faces: `k552`. A roll with no mutant die scores itself.
    """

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
        """The throw that each legal move would score."""
        return (
            _throws_by_move(self.landed, self.mutations, self.options.lasts) if self.landed else {}
        )

    @property
    def best_keeping_mutations(self) -> Throw | None:
        """The best throw that ends no mutation, if the top-scoring one would end one."""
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
