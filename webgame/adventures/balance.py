"""Measures an adventure by playing seeded runs of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from random import Random

from webgame.adventures.bots import GoodPlayer, RandomPlayer
from webgame.adventures.engine import Engine
from webgame.adventures.story import Adventure

PLAYERS = (GoodPlayer, RandomPlayer)
MAX_STEPS = 1000
"""The most choices that a run may take before it counts as stuck."""
RUNS, SEED = 100, 1
"""How many runs each character and bot play, and on which dice, unless others are asked for."""
_Z = 1.96


@dataclass(frozen=True)
class PlayedRun:
    character: str
    player: str
    scenes: tuple[str, ...]
    games: tuple[str, ...]
    words: int
    ending: str | None
    """The id of its ending, or None if it got stuck."""
    victory: bool
    score: int


def play_runs(adventure: Adventure, runs: int, seed: int) -> Iterator[PlayedRun]:
    """Plays `runs` per character and bot. Each has its own seed, so more runs extend fewer."""
    engine = Engine(adventure, b"")
    for number in range(runs):
        for character in adventure.characters:
            for player in PLAYERS:
                name = f"{seed} {number} {character}"
                yield play_run(player(engine, Random(name)), character, name)


def play_run(player: RandomPlayer, character: str, seed: str) -> PlayedRun:
    engine = player.engine
    adventure, run = engine.adventure, engine.begin(character, seed)
    scenes: list[str] = []
    games: list[str] = []
    read: list[str] = []
    for _ in range(MAX_STEPS):
        read += [adventure.texts[key] for key in run.report.texts] if run.report else []
        if run.place in adventure.endings:
            break
        if len(scenes) < run.scenes:
            scenes.append(run.place)
            read += engine.passages(run) + [offer.choice.text for offer in engine.offers(run)]
        run = player.act(run)
        if run.progress:
            games.append(run.progress.record.game.id)
            run = player.play(run)
    ending = adventure.endings.get(run.place)
    words = sum(len(text.split()) for text in read + engine.passages(run))
    reached, victory = run.place if ending else None, bool(ending and ending.victory)
    return PlayedRun(
        character, player.name, tuple(scenes), tuple(games), words, reached, victory, run.score
    )


def margin(wins: int, runs: int) -> float:
    """The margin of error: the longer side of Wilson's 95% interval, valid even at 0% and 100%."""
    share, spread = wins / runs, _Z**2 / runs
    centre = (share + spread / 2) / (1 + spread)
    half = sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return half + abs(centre - share)
