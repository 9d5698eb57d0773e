"""MUTANTOR!: three dice, where a triple mutates its number and mutant dice can be turned."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from webgame.rules.game import Degree, DegreeWords, FreeRoller, Game, Setup
from webgame.rules.mutantor import daily
from webgame.rules.mutantor.trial import EVENTS, MutantorOptions, Trial
from webgame.rules.words import listed


def _next_games(trial: Trial, origin: MutantorOptions) -> Sequence[Setup]:
    carried = replace(trial.options, mutations=trial.mutations)
    note = f"with {listed(trial.mutations)} mutated" if trial.mutations else "with no mutations"
    next_games = [] if origin.mode == "free" else [Setup("Play on", carried, note)]
    if origin.mutations and origin != carried:
        note = f"with {listed(origin.mutations)} mutated"
        next_games.append(Setup("Start afresh", origin, note, warning=f"This starts again {note}."))
    if trial.mutations:
        warning = f"This erases your mutated {listed(trial.mutations)}."
        next_games.append(Setup("Clear mutations", replace(carried, mutations=()), warning=warning))
    return next_games


def _describe_free_roll(trial: Trial) -> str:
    throw = trial.scored[-1]
    text = f"rolled {listed(throw.landed)}"
    if throw.kept != throw.landed:
        text += f", turned to {listed(throw.kept)}"
    text += f": {'MUTANTOR!!! ' * throw.mutantor}{throw.call} {throw.score}."
    return text + (f" The {listed(throw.gained)} mutates." if throw.gained else "")


_preset = partial(Setup.of, MutantorOptions)
_variant = partial(_preset, variant=True)

GAME = Game(
    id="mutantor",
    folder="mutantor",
    name="MUTANTOR!",
    purpose="Endure",
    short_purpose="Endure",
    pitch="Roll three dice, twist the mutant ones, and decide what a big score is worth to you.",
    credit="The MUTANTOR! dice engine, from the Giblet Blizzard blog (January 2012).",
    options=MutantorOptions,
    start=Trial,
    presets=(
        _variant(
            "Glowing crater",
            "42 in five rolls, with three pushes",
            mutations="3",
            lasts="triple",
            target=42,
            pushes=3,
        ),
        _variant("Pure strain", "25 in five rolls, with no mutations"),
        _variant("Third eye", "35 in five rolls, with 3 mutated", mutations="3", target=35),
        _variant(
            "Long march",
            "100 in twelve rolls; triples cost mutations",
            mutations="2,5",
            lasts="triple",
            rolls=12,
            target=100,
        ),
        _variant("Skill check", "6 or more in one roll", rolls=1, target=6),
        _preset("Free roller", "No target: dice for your table", mode="free"),
    ),
    next_games=_next_games,
    degrees={
        Degree.CLEAN: DegreeWords("Untainted", "endured with no HORROR or ABOMINATION"),
        Degree.COSTLY: DegreeWords("Scarred", "endured with a HORROR or ABOMINATION"),
        Degree.NEAR: DegreeWords("So close", "short, with four fifths of the target or more"),
        Degree.FAR: DegreeWords("Overwhelmed", "short of four fifths of the target"),
    },
    daily_tables=daily.TABLES,
    events=EVENTS,
    free_roller=FreeRoller({"mode": "free"}, _describe_free_roll),
)
