"""An adventure as its author wrote it. Whatever holds one may trust every name in it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

from webgame.adventure.effects import Effects, Needs
from webgame.rules.game import Game
from webgame.rules.options import Options
from webgame.rules.sheet import Sheet

DEATH = "death"
"""The ending that a run reaches at 0 hit points."""
CALLS = {"horror": "horrors", "abomination": "abominations", "mutantor": "mutantors"}
"""What an adventure can give effects to, with the key of a result's detail that counts it."""
BACKDROPS = ("road", "town", "ruin", "glow", "tunnel", "vault", "office", "camp", "core", "dawn")
PORTRAITS = ("wanderer", "bruiser", "thief", "mutant")


def key_of(text: str) -> str:
    """Stands for a text in a run, so that the run outlives edits to all the other texts."""
    return sha256(text.encode()).hexdigest()[:6]


@dataclass(frozen=True)
class Outcome:
    text: str = ""
    effects: Effects = field(default_factory=Effects)
    go: str = ""


@dataclass(frozen=True)
class Challenge:
    game: Game
    given: Mapping[str, object]
    """The options that do not come from the character."""
    counts: frozenset[str] = frozenset()
    """The keys of its result's detail."""

    @property
    def wounds(self) -> bool:
        """Whether it is played for the character's hit points, so that to lose is to die."""
        return "hp" in self.game.options.declared()

    def options_for(self, sheet: Sheet) -> Options:
        return sheet.options_for(self.game, self.given)


@dataclass(frozen=True)
class Choice:
    key: str
    text: str
    needs: Needs
    """These include what is spent."""
    spend: Effects
    challenge: Challenge | None
    win: Outcome
    """With no challenge, this is simply what happens."""
    lose: Outcome | None
    calls: Mapping[str, Outcome]
    secret: bool
    """Whether its outcomes are kept from the player beforehand."""

    @property
    def outcomes(self) -> list[Outcome]:
        return [self.win, self.lose] if self.lose else [self.win]

    @property
    def costs(self) -> tuple[tuple[str, int], ...]:
        """The hit points that each harmful call takes, by the key that counts it."""
        changes = ((CALLS[name], outcome.effects.hp) for name, outcome in self.calls.items())
        return tuple((key, -hp) for key, hp in changes if hp < 0)


@dataclass(frozen=True)
class Aside:
    """A passage that only some runs see."""

    text: str
    needs: Needs


@dataclass(frozen=True)
class Page:
    title: str
    text: str
    art: str
    asides: tuple[Aside, ...]


@dataclass(frozen=True)
class Scene(Page):
    choices: tuple[Choice, ...]

    @property
    def games(self) -> set[str]:
        return {choice.challenge.game.id for choice in self.choices if choice.challenge}


@dataclass(frozen=True)
class Ending(Page):
    victory: bool


@dataclass(frozen=True)
class Deck:
    scenes: tuple[str, ...]
    draw: int
    go: str


@dataclass(frozen=True)
class Item:
    name: str
    text: str
    use: Outcome | None


@dataclass(frozen=True)
class Character:
    name: str
    text: str
    art: str
    sheet: Sheet


@dataclass(frozen=True, eq=False)
class Adventure:
    title: str
    text: str
    author: str
    art: str
    start: str
    characters: Mapping[str, Character]
    items: Mapping[str, Item]
    scenes: Mapping[str, Scene]
    decks: Mapping[str, Deck]
    endings: Mapping[str, Ending]

    @property
    def choices(self) -> Iterator[Choice]:
        return (choice for scene in self.scenes.values() for choice in scene.choices)

    @cached_property
    def tales(self) -> dict[str, str]:
        """The text of every outcome, by its key."""
        outcomes = [o for c in self.choices for o in (*c.outcomes, *c.calls.values())]
        outcomes += [item.use for item in self.items.values() if item.use]
        return {key_of(outcome.text): outcome.text for outcome in outcomes}

    def page(self, place: str) -> Page | None:
        return self.scenes.get(place) or self.endings.get(place)

    def item_name(self, item: str) -> str:
        """An item that has been edited out of the file goes by its id."""
        return self.items[item].name if item in self.items else item
