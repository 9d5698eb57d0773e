"""An adventure as a gamebook: numbered sections that a reader plays with dice and a pencil."""

from collections.abc import Iterator
from itertools import chain, combinations, islice
from string import ascii_uppercase
from typing import Literal, NamedTuple

from webgame.adventures.dice_table import DiceTable, dice_table
from webgame.adventures.instructions import Instructions
from webgame.adventures.story import (
    DEATH,
    Adventure,
    Aside,
    Choice,
    Outcome,
    Scene,
    StoryChallenge,
    key_of,
)
from webgame.play.sheet import Sheet
from webgame.rules.game import Degree, Game
from webgame.rules.options import Options

MAX_SETTINGS = 300
"""How many pairs of a challenge and a set of boosts `Gamebook.settings_of` looks at."""

_PLAIN_SHEET = Sheet.read({})
_BOX_LETTERS = [letter for letter in ascii_uppercase if letter not in "BIOR"]
"""B and R are the colours of dice, and I and O look like numbers."""


class BookSection(NamedTuple):
    """One numbered passage. Two that would read alike are the same section."""

    kind: Literal["place", "outcome", "aside", "fatal"]
    name: str
    """The id of a scene, deck or ending. For any other kind, the text."""
    outcome: Outcome | None = None


class TurnTo(NamedTuple):
    """Where a reader turns for an outcome."""

    number: int
    stakes: list[str]
    """What they are told beforehand of what that section will do."""
    orders: list[str]
    """What they do on the way, for an outcome that has no section of its own."""


class Verdict(NamedTuple):
    """The degrees of a challenge that lead to one outcome."""

    degrees: list[Degree]
    whole: bool
    """Whether they are every way to win, or every way to lose."""
    turn: TurnTo


def leaves_nobody(outcome: Outcome) -> bool:
    """Whether it takes more hit points than anyone can have, and so does nothing else."""
    return outcome.effects.hp <= -Sheet.most("hp")


class Gamebook:
    """Numbers a story's parts. The start is 1, and the rest are shuffled, always the same way."""

    leaves_nobody = staticmethod(leaves_nobody)

    def __init__(self, adventure: Adventure) -> None:
        self.adventure = adventure
        start = BookSection("place", adventure.start)
        rest = [section for section in dict.fromkeys(self._sections()) if section != start]
        rest.sort(key=lambda section: key_of(f"{section.kind} {section.name}"))
        self.numbers = {section: number for number, section in enumerate([start, *rest], 1)}
        marks = sorted(self._marks(), key=lambda mark: (key_of(mark), mark))
        self.boxes = dict(zip(marks, _BOX_LETTERS, strict=False))
        """The letter of each mark's box. Its name would give the story away."""
        self.words = Instructions(adventure, self.boxes)

    @property
    def games(self) -> list[Game]:
        """The games that it uses, in order of their first use."""
        return list(dict.fromkeys(challenge.game for challenge in self._challenges))

    @property
    def death(self) -> int:
        return self.place(DEATH)

    def place(self, name: str) -> int:
        return self.numbers[BookSection("place", name)]

    def aside(self, aside: Aside) -> int:
        return self.numbers[BookSection("aside", aside.text)]

    def fatal(self, outcome: Outcome) -> int:
        """Where a reader turns if this outcome kills them."""
        text = outcome.death_text
        return self.numbers[BookSection("fatal", text)] if text else self.death

    def turn(self, outcome: Outcome, secret: bool = False) -> TurnTo:
        if _needs_no_section(outcome, secret):
            return TurnTo(self.place(outcome.go), [], self.words.orders(outcome.effects))
        stakes = [] if secret else self.words.stakes(outcome)
        return TurnTo(self.numbers[_section_of(outcome)], stakes, [])

    def verdicts(self, choice: Choice) -> Iterator[Verdict]:
        """Where each result of a choice's challenge leads, best first."""
        assert choice.challenge
        for won in (True, False):
            found: dict[Outcome, list[Degree]] = {}
            for degree in choice.challenge.game.degrees:
                if degree.won == won:
                    found.setdefault(choice.outcome_at(degree), []).append(degree)
            for outcome, degrees in found.items():
                yield Verdict(degrees, len(found) == 1, self.turn(outcome, choice.secret))

    def deck_table(self, name: str) -> DiceTable:
        return dice_table(len(self.adventure.decks[name].scenes))

    @staticmethod
    def offer_table(scene: Scene) -> DiceTable | None:
        """The table for a scene's choices that are not `always`, if some may be left out."""
        pool = sum(not choice.always for choice in scene.choices)
        return dice_table(pool) if 0 < scene.offer < pool else None

    @staticmethod
    def options_of(challenge: StoryChallenge) -> Options:
        """A challenge's options, before a character adds anything."""
        return challenge.options_for(_PLAIN_SHEET)

    def settings_of(self, game: Game) -> list[Options]:
        """The options of a game's challenges: as written, then with one boost, two and so on."""
        own = {self.options_of(c): c for c in self._challenges if c.game is game}.values()
        boosts = [b for b in self.adventure.boosts(self.adventure.items) if b.game is game]
        carried = chain.from_iterable(combinations(boosts, n) for n in range(len(boosts) + 1))
        pairs = islice(((c, some) for some in carried for c in own), MAX_SETTINGS if own else 0)
        return list(dict.fromkeys(c.options_for(_PLAIN_SHEET, some) for c, some in pairs))

    @property
    def _challenges(self) -> list[StoryChallenge]:
        return [choice.challenge for choice in self.adventure.choices if choice.challenge]

    def _marks(self) -> set[str]:
        """Those that are set, and any that are asked for though their outcome cannot happen."""
        story = self.adventure
        pages = (*story.scenes.values(), *story.endings.values())
        needs = [c.needs for c in story.choices] + [a.needs for page in pages for a in page.asides]
        needs += [each.unless for each in needs if each.unless]
        marks = {mark for outcome in story.outcomes for mark in outcome.effects.marks}
        return marks.union(*(each.marks for each in needs))

    def _sections(self) -> Iterator[BookSection]:
        story = self.adventure
        yield from (
            BookSection("place", name) for name in (*story.scenes, *story.decks, *story.endings)
        )
        for page in (*story.scenes.values(), *story.endings.values()):
            yield from (BookSection("aside", aside.text) for aside in page.asides)
        outcomes = [item.use for item in story.items.values() if item.use]
        for choice in story.choices:
            outcomes += choice.events.values()
            outcomes += [
                o for o in choice.outcomes.values() if not _needs_no_section(o, choice.secret)
            ]
        for outcome in outcomes:
            yield _section_of(outcome)
            if outcome.effects.hp < 0 and outcome.death_text and not leaves_nobody(outcome):
                yield BookSection("fatal", outcome.death_text)


def _section_of(outcome: Outcome) -> BookSection:
    return BookSection(
        "outcome", outcome.death_text if outcome.always_kills else outcome.text, outcome
    )


def _needs_no_section(outcome: Outcome, secret: bool) -> bool:
    """Whether it has nothing to tell or to hide, cannot kill, and leads somewhere."""
    told = outcome.text or outcome.death_text
    return bool(outcome.go) and not (told or secret or outcome.effects.hp < 0)
