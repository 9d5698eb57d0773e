"""Writes figures and charts as JSON and CSV."""

import csv
import io
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from webgame.odds.study import Chart
from webgame.odds.tuning import Tuning
from webgame.rules.game import Game
from webgame.rules.options import Options
from webgame.rules.words import csv_cell


def _exact(figures: Mapping[str, Fraction]) -> dict[str, Any]:
    return {name: {"exact": str(value), "value": float(value)} for name, value in figures.items()}


def figures_json(game: Game, options: Options, figures: Mapping[str, Fraction]) -> dict[str, Any]:
    return {"game": game.id, "options": dict(options.plain), "figures": _exact(figures)}


def tuning_json(game: Game, tuning: Tuning) -> dict[str, Any]:
    matches = [
        figures_json(game, match.options, match.figures) | {"casual": _exact(match.casual)}
        for match in tuning.matches
    ]
    return {"matches": matches, "near": tuning.near, "player": tuning.player}


def chart_csv(chart: Chart) -> str:
    """A chart as CSV. Exact fractions take two columns, as a spreadsheet reads 1/6 as a date."""
    labels = [series.csv_label or series.measure.label for series in chart.series]
    marks = [chart.mark] if chart.mark else []
    exact = [f"{label} ({part})" for label in labels for part in ("numerator", "denominator")]
    estimates = [chart.estimate] if chart.estimate else []
    figures = [chart.figure] if chart.kind == "heat" else []
    out = io.StringIO()
    out.write("\ufeff")  # Tells Excel that this is UTF-8.
    writer = csv.writer(out)
    notes = [*estimates, *("Figure" for _ in figures)]
    writer.writerow(map(csv_cell, [chart.axis, *labels, *marks, *exact, *notes]))
    for row in chart.rows:
        writer.writerow(
            [
                csv_cell(row.label),
                *map(float, row.values),
                *("yes" if row.marked else "no" for _ in marks),
                *(part for value in row.values for part in value.as_integer_ratio()),
                *("" if row.estimate is None else round(row.estimate, 1) for _ in estimates),
                *map(csv_cell, figures),
            ]
        )
    return out.getvalue()
