"""Studies, the questions that the lab asks of a game, and their answers as plain data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from webgame.odds.solver import Measure, percent
from webgame.rules.game import Degree, Game
from webgame.rules.options import Options, Plain

Changes = Mapping[str, Plain]
"""The options to change, to play what a row or a column stands for."""


@dataclass(frozen=True)
class Series:
    """One line or set of bars in a chart."""

    measure: Measure
    changes: Changes = field(default_factory=dict)
    current: bool = False
    """Whether it stands for the options as they are."""
    csv_label: str = ""
    """Its heading in a CSV, if that differs. Programs rely on a heading, so it is kept."""


@dataclass(frozen=True)
class Row:
    """One label on a chart's axis, with its values."""

    label: str
    values: Sequence[Fraction]
    """A value for each series."""
    changes: Changes = field(default_factory=dict)
    current: bool = False
    """Whether it stands for the options as they are."""
    marked: bool = False
    estimate: float | None = None
    """Its value of the chart's estimate, if it has one."""

    def estimate_text(self, places: int = 1) -> str:
        return "none" if self.estimate is None else f"{self.estimate:.{places}f}"


@dataclass(frozen=True, kw_only=True)
class Chart:
    """A study's answer in numbers."""

    kind: Literal["columns", "stacks", "lines", "bars", "heat"]
    """How it is drawn. Rows run along the bottom, except in bars and heat.

    Lines need numbers for labels. In stacks the first series is the total of the rest.
    """
    axis: str
    """The title of the rows' axis."""
    series: Sequence[Series]
    rows: Sequence[Row]
    finding: str
    """What it shows, in a sentence or two."""
    method: str = ""
    figure: str = ""
    """What its values measure, where the labels of its series do not say."""
    mark: str = ""
    """What a marked row is, such as "Prime"."""
    estimate: str = ""
    """What the rows' estimates are, such as "Typical seconds". Only columns draw them.

    An estimate comes from a model and has a unit of its own, so it is kept apart from the series.
    """


@dataclass(frozen=True)
class Listing:
    """A study's answer in lines of text."""

    finding: str
    lines: Sequence[str] = ()


def any_size(*question: Any) -> None:
    pass


@dataclass(frozen=True)
class Study:
    """One question that the lab asks of a game."""

    id: str
    title: str
    answer: Callable[[Any, Any], Chart | Listing]
    """Answers it, in a worker, from the game's options and the study's inputs."""
    inputs: type[Options] = Options
    """The study's own settings. They share a query string with the game's, so names differ."""
    check_size: Callable[[Any, Any], None] = any_size
    charted: bool = True
    """Whether its answer is a `Chart`, and not a `Listing`."""


def chances_of(*labels: str) -> list[Series]:
    return [Series(Measure(label)) for label in labels]


def degrees_chart(game: Game, chances: Mapping[Degree, Fraction], method: str) -> Chart:
    """The chance of each of a game's degrees, in its own words."""
    shares = {words: chances.get(degree, Fraction(0)) for degree, words in game.degrees.items()}
    commonest = max(shares, key=shares.__getitem__)
    meanings = " ".join(f"{words.name}: {words.meaning}." for words in shares)
    return Chart(
        kind="bars",
        axis="Degree",
        series=chances_of("Chance"),
        rows=[Row(words.name, [share]) for words, share in shares.items()],
        finding=f"The likeliest ending is “{commonest.name}”, at {percent(shares[commonest])}.",
        method=f"{meanings} {method}",
    )
