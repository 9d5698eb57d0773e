"""Where the parts of a chart go. Across is in percent and down in pixels, so a chart fills any
width while its text keeps its size."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from webgame.odds.study import Chart, Row

TOP, FLOOR = 22, 212
SHADES = 6
ESTIMATES_TOP, ESTIMATES_DEPTH = FLOOR + 31, 64
"""Estimates hang below a plot's labels, on a scale of their own."""

_ROUND = (1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500)
_NARROW, _WIDE = 11, 26
"""How many short labels fit side by side on a phone, and on a wide screen."""
_MAP_COLUMNS = 11


class Bar(NamedTuple):
    series: int
    x: float
    width: float
    y: float
    height: float
    value: Fraction


class Slot(NamedTuple):
    """The strip of a plot that belongs to one row."""

    row: Row
    x: float
    width: float
    middle: float
    bars: list[Bar]
    tick: str
    """On which screens its label shows: `all`, `wide` or none."""


@dataclass(frozen=True)
class Plot:
    rules: list[tuple[float, str]]
    slots: list[Slot]
    values: str
    """On which screens the bars carry their values."""


def plot(chart: Chart) -> Plot:
    """Lays out columns, stacks or lines. A line passes through the tops of its bars."""
    top = 100 * float(highest(chart))
    step = next(step for step in (0.1, 0.2, 0.5, *_ROUND) if 4 * step >= top)
    steps = ceil(top / step)
    rules = [(FLOOR - (FLOOR - TOP) * i / steps, f"{i * step:g}%") for i in range(steps + 1)]
    scale = 100 * (FLOOR - TOP) / (steps * step)

    spaced = chart.kind == "lines"
    places = [int(row.label) if spaced else i for i, row in enumerate(chart.rows)]
    width = 100 / len(places)
    slots = []
    for row, place, tick in zip(chart.rows, places, _ticks(chart), strict=True):
        x = (100 - width) * (place - places[0]) / (places[-1] - places[0] or 1)
        slots.append(Slot(row, x, width, x + width / 2, _bars(chart, row, x, width, scale), tick))
    bars = len(chart.rows) * len(chart.series) if chart.kind == "columns" else _WIDE + 1
    return Plot(rules, slots, "all" if bars <= _NARROW else "wide" if bars <= _WIDE else "")


def _bars(chart: Chart, row: Row, x: float, width: float, scale: float) -> list[Bar]:
    stacked = chart.kind == "stacks"
    left, each, floor = x + 0.1 * width, 0.8 * width / (1 if stacked else len(row.values)), FLOOR
    bars: list[Bar] = []
    for series, value in enumerate(row.values[stacked:]):
        height = float(value) * scale
        if stacked:
            bars.append(
                Bar(series, left, each, (bars[-1].y if bars else floor) - height, height, value)
            )
        else:
            bars.append(Bar(series, left + series * each, each, floor - height, height, value))
    return bars


def estimate_height(chart: Chart, row: Row) -> float:
    greatest = max(other.estimate or 0 for other in chart.rows)
    return ESTIMATES_DEPTH * row.estimate / greatest if row.estimate else 0


def height(chart: Chart) -> int:
    """The height of any chart but a heat map."""
    if chart.kind == "bars":
        return len(chart.rows) * (24 + 16 * len(chart.series))
    return ESTIMATES_TOP + ESTIMATES_DEPTH + 36 if chart.estimate else FLOOR + 46


def _ticks(chart: Chart) -> list[str]:
    """Where each label shows: all of them if they fit, and otherwise the round numbers."""
    if len(chart.rows) <= _NARROW:
        return ["all"] * len(chart.rows)
    numbers = [int(row.label) if row.label.isdecimal() else i for i, row in enumerate(chart.rows)]
    span = numbers[-1] - numbers[0]
    narrow = next(s for s in (*_ROUND, span) if span / s <= _NARROW - 4)
    wide = next(s for s in (*_ROUND, narrow) if span / s <= _WIDE - 6 and narrow % s == 0)
    return ["all" if n % narrow == 0 else "wide" if n % wide == 0 else "" for n in numbers]


def highest(chart: Chart) -> Fraction:
    """The value that fills a bar or a cell."""
    return max(value for row in chart.rows for value in row.values) or Fraction(1)


def shades(chart: Chart) -> list[list[int]]:
    """The shade of each cell of a heat map, from 0 for the player's worst up to the best."""
    sign = chart.series[0].measure.sign
    cells = [[sign * float(value) for value in row.values] for row in chart.rows]
    low, high = min(map(min, cells)), max(map(max, cells))
    return [[round((SHADES - 1) * (c - low) / (high - low or 1)) for c in row] for row in cells]


def blocks(chart: Chart) -> list[range]:
    """A heat map's columns, parted evenly into blocks that each fit across a sheet of paper."""
    count = len(chart.series)
    size = ceil(count / ceil(count / _MAP_COLUMNS))
    return [range(count)[start : start + size] for start in range(0, count, size)]


def shortened(label: str, most: int) -> str:
    """Cuts the middle from a long label, as those that start alike often differ at the end."""
    return label if len(label) <= most else f"{label[: most // 2]}…{label[1 - most // 2 :]}"
