"""The options and the positions of MUTANTOR!, and how a roll is scored."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import combinations, product
from typing import NamedTuple, Self

from webgame.rules.dice import FACES, Roll, Source
from webgame.rules.game import Degree, Result, State
from webgame.rules.options import Number, OneOf, Options, declare
from webgame.rules.shared_options import MUTATIONS, Mutations
from webgame.rules.words import counted, listed

TOP_SCORE = 18
HORROR_SCORE = 1
"""Only a HORROR or an ABOMINATION scores this or less."""
STUCK = 1
"""The face that a push cannot pick up."""
PUSH = "p"
"""The start of a move that pushes."""
EVENTS = {"horror": "horrors", "abomination": "abominations", "mutantor": "mutantors"}

Places = tuple[int, ...]
"""Some of the three dice, counted from 0."""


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
    pushes: int = declare(
        Number(
            label="Pushes",
            help="Our variant: how many of a trial's rolls may have dice rolled again.",
            default=0,
            low=0,
            high=5,
            added_later=True,
        )
    )

    def completed(self) -> Self:
        return replace(self, pushes=0) if self.mode == "free" else self

    @property
    def why_unwinnable(self) -> str:
        most = TOP_SCORE * self.rolls
        if self.mode == "free" or self.target <= most:
            return ""
        return f"{counted(self.rolls, 'roll')} can score at most {most}, short of {self.target}."

    def degrees_ruled_out(self, hints: int) -> list[Degree]:
        no_room_for_horror = self.target > TOP_SCORE * (self.rolls - 1) + HORROR_SCORE
        nothing_near = self.degree_at(self.target - 1, scarred=False) is not Degree.NEAR
        return [Degree.COSTLY] * no_room_for_horror + [Degree.NEAR] * nothing_near

    @property
    def at_risk(self) -> dict[str, str]:
        if self.lasts != "triple" or not self.mutations:
            return {}
        return {"A triple with a mutant die": f"mutation {listed(self.mutations, 'or')}"}

    def degree_at(self, score: int, scarred: bool) -> Degree | None:
        """The degree of a final score. `scarred` is whether it had a HORROR or an ABOMINATION."""
        if self.mode == "free":
            return None
        if score >= self.target:
            return Degree.COSTLY if scarred else Degree.CLEAN
        return Degree.NEAR if 5 * score >= 4 * self.target else Degree.FAR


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
        return Call.HORROR, HORROR_SCORE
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


def pickups(landed: Roll) -> list[Places]:
    """Every choice of dice to push: the fewest dice first, and then the lowest faces."""
    loose = [place for place, face in enumerate(landed) if face != STUCK]
    found = [places for count in (1, 2, 3) for places in combinations(loose, count)]
    return sorted(found, key=lambda places: (len(places), sorted(landed[p] for p in places)))


def push_move(places: Iterable[int]) -> str:
    return PUSH + "".join(str(place + 1) for place in sorted(places))


@dataclass(frozen=True)
class Trial(State):
    """A position in MUTANTOR!

    A move keeps three faces: `k552`. Or it pushes, as `p13` picks up the first and third dice,
    whose new faces are the next roll. A roll that leaves no choice scores itself.
    """

    options: MutantorOptions
    scored: tuple[Throw, ...] = ()
    landed: Roll = ()
    """A roll that is not scored yet."""
    lifted: Places = ()
    """The dice that a push has picked up, and that have yet to land."""
    pushed: Places = ()
    """The dice of the latest roll that have landed a second time."""
    pushes_spent: int = 0

    @property
    def mutations(self) -> Mutations:
        return self.scored[-1].after if self.scored else self.options.mutations

    @cached_property
    def score(self) -> int:
        return sum(throw.score for throw in self.scored)

    @property
    def events(self) -> dict[str, int]:
        each = [throw.counts for throw in self.scored]
        return {key: sum(counts[key] for counts in each) for key in EVENTS.values()}

    @property
    def event_dice(self) -> Roll:
        return self.scored[-1].kept if self.scored else ()

    @property
    def pushes_left(self) -> int:
        return self.options.pushes - self.pushes_spent

    @property
    def choices(self) -> dict[str, Throw]:
        """The throw that each move that keeps the dice would score."""
        if not self.landed or self.lifted:
            return {}
        return _throws_by_move(self.landed, self.mutations, self.options.lasts)

    @cached_property
    def pushes(self) -> dict[str, Places]:
        """The dice that each move that pushes would pick up."""
        if not self.pushes_left or self.lifted or self.pushed:
            return {}
        return {push_move(places): places for places in pickups(self.landed)}

    @property
    def best_keeping_mutations(self) -> Throw | None:
        """The best throw that ends no mutation, if the top-scoring one would end one."""
        choices = list(self.choices.values())
        if not choices or not choices[0].ended:
            return None
        return next(throw for throw in choices if not throw.ended)

    @property
    def dice_wanted(self) -> int:
        return len(self.lifted) if self.landed or self.result else 3

    @property
    def rerolling(self) -> bool:
        return bool(self.lifted)

    @property
    def moves(self) -> list[str]:
        return [*self.choices, *self.pushes]

    @cached_property
    def result(self) -> Result | None:
        options = self.options
        if options.mode == "free" and self.scored:
            headline = f"{self.scored[0].call} {self.score}"
        elif self.score >= options.target:
            headline = f"Endured with {self.score}"
        elif len(self.scored) == options.rolls:
            headline = f"{options.target - self.score} short"
        else:
            return None
        counts = self.events
        detail = {"score": self.score, "mutations": list(self.mutations), **counts}
        degree = options.degree_at(self.score, counts["horrors"] + counts["abominations"] > 0)
        return Result(degree, headline, detail, {"mutations": MUTATIONS.write(self.mutations)})

    @property
    def dice_words(self) -> str:
        words = super().dice_words
        return f"the {words.removeprefix('1 ')} that you picked up" if self.lifted else words

    def deal(self, draw: Source) -> Roll:
        """A push too draws a face for every place, so that no die's depends on the others."""
        faces = tuple(draw(6) + 1 for _ in range(3))
        return tuple(faces[place] for place in self.lifted) or faces

    def after_roll(self, roll: Roll) -> Self:
        if self.lifted:
            new = dict(zip(self.lifted, roll, strict=True))
            roll = tuple(new.get(place, face) for place, face in enumerate(self.landed))
        rolled = replace(self, landed=roll, lifted=(), pushed=self.lifted)
        return rolled if len(rolled.moves) > 1 else rolled.after_move(rolled.moves[0])

    def after_move(self, step: str) -> Self:
        if step in self.pushes:
            return replace(self, lifted=self.pushes[step], pushes_spent=self.pushes_spent + 1)
        return replace(self, scored=(*self.scored, self.choices[step]), landed=())

    def describe(self, step: str) -> str:
        if places := self.pushes.get(step):
            held = [face for place, face in enumerate(self.landed) if place not in places]
            pushed = listed(self.landed[place] for place in places)
            return f"push the {pushed}, holding {listed(held)}" if held else "push all three"
        throw = self.choices[step]
        price = f", ending mutation {listed(throw.ended)}" if throw.ended else ""
        return f"keep {listed(throw.kept)} for {throw.score}{price}"

    def toggled(self, move: str, die: int) -> str:
        """The push that differs from `move` in one die. If that leaves none, it is only `PUSH`."""
        return push_move({*self.pushes.get(move, ())} ^ {die})

    def turned(self, move: str, die: int, face: int) -> str:
        """The move that keeps the same dice as `move`, but with one turned."""
        return f"{move[: die + 1]}{face}{move[die + 2 :]}"
