"""The figures of many played runs, which `webgame check` prints and the workshop shows.

The workshop stores them: see `packs/balance/model.py` before changing a field or an id.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from statistics import fmean

import msgspec

from webgame.adventures.balance import PLAYERS, PlayedRun, margin
from webgame.adventures.story import DEATH, Adventure
from webgame.rules.games import GAMES
from webgame.rules.words import counted

_MOST_SCENES = 8
"""How many scenes are listed as those where runs die, or get stuck."""
_TABLES = {
    "wins": ("Wins, with 95% margins", ".1%"),
    "endings": ("Endings", ".1%"),
    "deaths": ("Where runs die", ".1%"),
    "stuck": ("Where runs get stuck", ".1%"),
    "games": ("Games in a run", ".1f"),
    "run": ("A run", ".1f"),
}
"""Each table's title, and the format of its figures."""
_RUN_ROWS = {
    "scenes": ("Scenes", ".1f"),
    "challenges": ("Challenges", ".1f"),
    "words": ("Words to read", ".0f"),
    "every_game": ("Meets every game", ".1%"),
    "repeats": ("Same game twice running", ".1%"),
    "score": ("Score", ".1f"),
}


class BalanceRow(msgspec.Struct, frozen=True, omit_defaults=True):
    """The figures of one character, ending, scene, game or measure."""

    id: str
    name: str = ""
    """What the story called it, if it is a part of the story."""
    values: tuple[float | None, ...] = ()
    """One for each of `PLAYERS`, which is None where there was nothing to count."""
    margins: tuple[float, ...] = ()
    victory: bool = False


class BalanceTable(msgspec.Struct, frozen=True):
    id: str
    rows: tuple[BalanceRow, ...]

    @property
    def title(self) -> str:
        return _TABLES[self.id][0]

    @property
    def lists_scenes(self) -> bool:
        return self.id in ("deaths", "stuck")

    def label(self, row: BalanceRow) -> str:
        if self.id == "run":
            return _RUN_ROWS[row.id][0]
        return GAMES[row.id].name if self.id == "games" else row.name + " (victory)" * row.victory

    def cells(self, row: BalanceRow) -> list[str]:
        _, spec = _RUN_ROWS[row.id] if self.id == "run" else _TABLES[self.id]
        cells = ["-" if value is None else format(value, spec) for value in row.values]
        for index, error in enumerate(row.margins):
            cells[index] += f" ±{100 * error:.1f}"
        return cells

    def __str__(self) -> str:
        """The table for a terminal, where a scene goes by its id in the file."""
        lines = [[self.title, *(f"{player.name} play" for player in PLAYERS)]]
        for row in self.rows:
            lines.append(
                [f"  {row.id if self.lists_scenes else self.label(row)}", *self.cells(row)]
            )
        width = max(34, *(len(line[0]) for line in lines))
        return "\n".join(
            label.ljust(width) + "".join(cell.rjust(14) for cell in cells)
            for label, *cells in lines
        )


class BalanceReport(msgspec.Struct, frozen=True):
    runs: int
    """How many runs each character played with each bot."""
    tables: tuple[BalanceTable, ...]
    unseen: tuple[BalanceRow, ...]
    """The scenes that no run saw."""
    stuck: int
    """How many runs found no ending."""

    @staticmethod
    def of(adventure: Adventure, played: Sequence[PlayedRun]) -> "BalanceReport":
        sides = [[run for run in played if run.player == player.name] for player in PLAYERS]
        tables = {
            "wins": [_wins(sides, name, who.name) for name, who in adventure.characters.items()],
            "endings": [_ending(adventure, sides, name) for name in adventure.endings],
            "deaths": _last_scenes(adventure, sides, DEATH),
            "stuck": _last_scenes(adventure, sides, None),
            "games": [_game(sides, game_id) for game_id in GAMES],
            "run": _measures(adventure, sides),
        }
        seen = {scene for run in played for scene in run.scenes}
        return BalanceReport(
            len(sides[0]) // len(adventure.characters),
            tuple(BalanceTable(name, tuple(rows)) for name, rows in tables.items() if rows),
            tuple(BalanceRow(n, s.title) for n, s in adventure.scenes.items() if n not in seen),
            sum(run.ending is None for run in played),
        )

    def __str__(self) -> str:
        parts = list(map(str, self.tables))
        if unseen := [scene.id for scene in self.unseen]:
            parts.append(f"No run saw {counted(len(unseen), 'scene')}: {', '.join(unseen)}.")
        return "\n\n".join(parts)


_Sides = list[list[PlayedRun]]
"""The runs of each bot."""


def _means(
    sides: _Sides, measure: Callable[[PlayedRun], Iterable[float]]
) -> tuple[float | None, ...]:
    """Each bot's mean of the numbers that `measure` finds in its runs."""
    found = ([number for run in side for number in measure(run)] for side in sides)
    return tuple(fmean(numbers) if numbers else None for numbers in found)


def _wins(sides: _Sides, character: str, name: str) -> BalanceRow:
    won = [[run.victory for run in side if run.character == character] for side in sides]
    margins = tuple(margin(sum(each), len(each)) for each in won)
    return BalanceRow(character, name, tuple(map(fmean, won)), margins)


def _ending(adventure: Adventure, sides: _Sides, name: str) -> BalanceRow:
    ending, shares = adventure.endings[name], _means(sides, lambda run: [run.ending == name])
    return BalanceRow(name, ending.title, shares, victory=ending.victory)


def _game(sides: _Sides, game_id: str) -> BalanceRow:
    return BalanceRow(game_id, values=_means(sides, lambda run: [run.games.count(game_id)]))


def _last_scenes(adventure: Adventure, sides: _Sides, ending: str | None) -> list[BalanceRow]:
    def row(name: str) -> BalanceRow:
        shares = _means(sides, lambda run: [run.ending == ending and run.scenes[-1] == name])
        return BalanceRow(name, adventure.scenes[name].title, shares)

    counts = Counter(run.scenes[-1] for side in sides for run in side if run.ending == ending)
    return [row(name) for name, _ in counts.most_common(_MOST_SCENES)]


def _measures(adventure: Adventure, sides: _Sides) -> list[BalanceRow]:
    measures: dict[str, Callable[[PlayedRun], Iterable[float]]] = {
        "scenes": lambda run: [len(run.scenes)],
        "challenges": lambda run: [len(run.games)],
        "words": lambda run: [run.words],
        "every_game": lambda run: [set(run.games) >= set(GAMES)],
        "repeats": lambda run: (one == other for one, other in pairwise(run.games)),
    }
    if adventure.keeps_score:
        measures["score"] = lambda run: [run.score]
    return [BalanceRow(name, values=_means(sides, measure)) for name, measure in measures.items()]
