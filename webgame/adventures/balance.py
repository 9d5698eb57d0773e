"""Measures an adventure by playing seeded runs of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from random import Random
from statistics import fmean

from webgame.adventures.bots import GoodPlayer, RandomPlayer
from webgame.adventures.engine import Engine
from webgame.adventures.story import DEATH, Adventure
from webgame.rules.games import GAMES
from webgame.rules.words import counted

PLAYERS = (GoodPlayer, RandomPlayer)
MAX_STEPS = 1000
"""The most choices that a run may take before it counts as stuck."""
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


def report(adventure: Adventure, played: Sequence[PlayedRun]) -> str:
    sides = [[run for run in played if run.player == player.name] for player in PLAYERS]
    wins = [
        [character.name, *(_win_rate([r for r in side if r.character == name]) for side in sides)]
        for name, character in adventure.characters.items()
    ]
    endings = [
        [
            ending.title + " (victory)" * ending.victory,
            *(_share([r.ending == name for r in side]) for side in sides),
        ]
        for name, ending in adventure.endings.items()
    ]
    games = [
        [game.name, *(_mean([r.games.count(game.id) for r in side]) for side in sides)]
        for game in GAMES.values()
    ]
    lengths = [
        ["Scenes", *(_mean([len(r.scenes) for r in side]) for side in sides)],
        ["Challenges", *(_mean([len(r.games) for r in side]) for side in sides)],
        ["Words to read", *(f"{fmean(r.words for r in side):.0f}" for side in sides)],
        [
            "Meets every game",
            *(_share([set(r.games) >= set(GAMES) for r in side]) for side in sides),
        ],
        [
            "Same game twice running",
            *(_share([a == b for r in side for a, b in pairwise(r.games)]) for side in sides),
        ],
    ]
    if adventure.keeps_score:
        lengths.append(["Score", *(_mean([r.score for r in side]) for side in sides)])
    tables = {
        "Wins, with 95% margins": wins,
        "Endings": endings,
        "Where runs die": _last_scenes(sides, DEATH),
        "Where runs get stuck": _last_scenes(sides, None),
        "Games in a run": games,
        "A run": lengths,
    }
    parts = [_table(title, rows) for title, rows in tables.items() if rows]
    seen = {scene for run in played for scene in run.scenes}
    if unseen := [name for name in adventure.scenes if name not in seen]:
        parts.append(f"No run saw {counted(len(unseen), 'scene')}: {', '.join(unseen)}.")
    return "\n\n".join(parts)


def _last_scenes(sides: list[list[PlayedRun]], ending: str | None) -> list[list[str]]:
    counts = Counter(run.scenes[-1] for side in sides for run in side if run.ending == ending)
    return [
        [name, *(_share([r.ending == ending and r.scenes[-1] == name for r in s]) for s in sides)]
        for name, _ in counts.most_common(8)
    ]


def _win_rate(runs: Sequence[PlayedRun]) -> str:
    wins = sum(run.victory for run in runs)
    return f"{wins / len(runs):.1%} ±{100 * margin(wins, len(runs)):.1f}"


def _share(truths: Sequence[bool]) -> str:
    return f"{fmean(truths):.1%}" if truths else "-"


def _mean(numbers: Sequence[int]) -> str:
    return f"{fmean(numbers):.1f}"


def _table(title: str, rows: list[list[str]]) -> str:
    head = [title, *(f"{player.name} play" for player in PLAYERS)]
    lines = [head, *([f"  {label}", *cells] for label, *cells in rows)]
    width = max(34, *(len(line[0]) for line in lines))
    return "\n".join(
        label.ljust(width) + "".join(cell.rjust(14) for cell in cells) for label, *cells in lines
    )
