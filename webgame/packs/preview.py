"""A draft made safe to play, however unfinished: each loose end leads to a stand-in ending."""

from dataclasses import replace
from functools import lru_cache

from webgame.adventures.format.reader import CheckedFile
from webgame.adventures.story import (
    PORTRAITS,
    Adventure,
    Character,
    Choice,
    Deck,
    Ending,
    Outcome,
    Scene,
)
from webgame.play.sheet import Sheet

UNWRITTEN = "not-written-yet-in-this-draft"
"""The id of the stand-in ending, which is longer than an author's can be."""
NOBODY = Character("A plain character", "", PORTRAITS[0], Sheet.read({}))
"""Who plays a draft that has no character yet."""


@lru_cache(maxsize=16)
def preview_of(file: CheckedFile) -> Adventure | None:
    """The draft as an adventure, or None if too little of it can be read."""
    draft = file.adventure
    if not (draft and file.problems):
        return draft
    broken = {problem.place[:5] for problem in file.problems}
    scenes = {name: scene for name, scene in draft.scenes.items() if scene.choices}
    dead_ends = {
        name: Ending(scene.title, scene.text, scene.art, scene.asides, victory=False)
        for name, scene in draft.scenes.items()
        if name not in scenes
    }
    stand_in = Ending("Not written yet", "The draft goes no further.", draft.art, (), victory=False)
    decks = {
        name: replace(deck, scenes=dealt)
        for name, deck in draft.decks.items()
        if (dealt := tuple(scene for scene in deck.scenes if scene in scenes))
        and name not in draft.scenes
    }
    empty = (name for name in (UNWRITTEN, *draft.decks) if name not in decks)
    endings = {**dict.fromkeys(empty, stand_in), **draft.endings, **dead_ends}

    def known(place: str) -> str:
        return place if place in scenes or place in decks or place in endings else UNWRITTEN

    def led(outcome: Outcome) -> Outcome:
        return replace(outcome, go=known(outcome.go))

    def mended(choice: Choice, place: tuple[str | int, ...]) -> Choice:
        if choice.lose and (not choice.challenge or (*place, "challenge") in broken):
            return replace(choice, challenge=None, win=Outcome(go=UNWRITTEN), lose=None, events={})
        return replace(
            choice,
            win=led(choice.win),
            lose=choice.lose and led(choice.lose),
            by_degree={degree: led(outcome) for degree, outcome in choice.by_degree.items()},
        )

    def with_choices(name: str, scene: Scene) -> Scene:
        numbered = enumerate(scene.choices)
        choices = (mended(choice, ("scenes", name, "choices", i)) for i, choice in numbered)
        return replace(scene, choices=tuple(choices))

    def onward(deck: Deck) -> Deck:
        return replace(deck, go=known(deck.go))

    return replace(
        draft,
        title=draft.title or "Untitled",
        start=known(draft.start) if draft.scenes else "",
        characters=draft.characters or {"nobody": NOBODY},
        scenes={name: with_choices(name, scene) for name, scene in scenes.items()},
        decks={name: onward(deck) for name, deck in decks.items()},
        endings=endings,
    )
