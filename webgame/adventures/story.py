"""An adventure as its author wrote it. Whatever holds one may trust every name in it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

from webgame.adventures.effects import Effects, Needs
from webgame.play.sheet import Sheet
from webgame.rules.game import Game
from webgame.rules.games import GAMES
from webgame.rules.options import Options

DEATH = "death"
"""The ending that a run reaches at 0 hit points."""
EVENTS = {name: key for game in GAMES.values() for name, key in game.events.items()}
"""The events, such as `horror`, that a story may attach effects to.

Each has the key under which a game's result says how often it happened.
"""

BACKDROPS = ("road", "town", "ruin", "glow", "tunnel", "vault", "office", "camp", "core", "dawn")
PORTRAITS = ("wanderer", "bruiser", "thief", "mutant")


def key_of(text: str) -> str:
    """A short key that stands for a text in a run, so that edits to other texts do no harm."""
    return sha256(text.encode()).hexdigest()[:6]


@dataclass(frozen=True)
class Outcome:
    """What follows from a choice: a text, effects on the character, and where to go next."""

    text: str = ""
    effects: Effects = field(default_factory=Effects)
    go: str = ""


@dataclass(frozen=True)
class StoryChallenge:
    game: Game
    given: Mapping[str, object]
    """The options that do not come from the character."""
    counts: frozenset[str] = frozenset()
    """The keys of its result's detail."""

    def options_for(self, sheet: Sheet) -> Options:
        return sheet.options_for(self.game, self.given)


@dataclass(frozen=True)
class Choice:
    """One thing that the player can do in a scene."""

    key: str
    text: str
    needs: Needs
    """What the character must have, including what is spent."""
    spend: Effects
    challenge: StoryChallenge | None
    win: Outcome
    """The outcome of a win or, with no challenge, simply what happens."""
    lose: Outcome | None
    events: Mapping[str, Outcome]
    secret: bool
    """Whether its outcomes are kept from the player beforehand."""

    @property
    def outcomes(self) -> list[Outcome]:
        return [self.win, self.lose] if self.lose else [self.win]

    @property
    def costs(self) -> tuple[tuple[str, int], ...]:
        """The hit points that each harmful event takes, by the key that counts it."""
        changes = ((EVENTS[name], outcome.effects.hp) for name, outcome in self.events.items())
        return tuple((key, -hp) for key, hp in changes if hp < 0)


@dataclass(frozen=True)
class Aside:
    """A passage that only some runs see."""

    text: str
    needs: Needs


@dataclass(frozen=True)
class StoryPage:
    """What scenes and endings have in common."""

    title: str
    text: str
    art: str
    asides: tuple[Aside, ...]


@dataclass(frozen=True)
class Scene(StoryPage):
    """A page with choices."""

    choices: tuple[Choice, ...]

    @property
    def games(self) -> set[str]:
        return {choice.challenge.game.id for choice in self.choices if choice.challenge}


@dataclass(frozen=True)
class Ending(StoryPage):
    """A page that ends the run."""

    victory: bool


@dataclass(frozen=True)
class Deck:
    """Scenes of which a run is dealt `draw` at random, before it goes on to `go`."""

    scenes: tuple[str, ...]
    draw: int
    go: str


@dataclass(frozen=True)
class Item:
    """Something that a character can carry, and perhaps use."""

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
    """A whole adventure, with each of its parts by id."""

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
    def texts(self) -> dict[str, str]:
        """The text of every outcome, by its key."""
        outcomes = [o for c in self.choices for o in (*c.outcomes, *c.events.values())]
        outcomes += [item.use for item in self.items.values() if item.use]
        return {key_of(outcome.text): outcome.text for outcome in outcomes}

    def page(self, place: str) -> StoryPage | None:
        return self.scenes.get(place) or self.endings.get(place)

    def item_name(self, item: str) -> str:
        """An item's name, or its id if it has been edited out of the file."""
        return self.items[item].name if item in self.items else item
