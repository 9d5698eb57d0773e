"""`webgame check`: validates an adventure, and reports its balance."""

import sys
from collections.abc import Sized
from pathlib import Path

import click

from webgame.adventures.balance import MAX_STEPS, PLAYERS, RUNS, SEED, play_runs
from webgame.adventures.balance_report import BalanceReport
from webgame.adventures.format.problems import BrokenAdventure
from webgame.adventures.format.reader import open_adventure
from webgame.cli.flags import warn
from webgame.rules.words import counted


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--runs",
    type=click.IntRange(0, 10_000),
    default=RUNS,
    show_default=True,
    help="Runs for each character and each kind of player. With 0, it only looks for problems.",
)
@click.option("--seed", type=int, default=SEED, show_default=True, help="Picks the dice.")
def check(file: Path, runs: int, seed: int) -> None:
    """Report every problem in an adventure or pack FILE, then play it to measure its balance."""
    try:
        adventure = open_adventure(file, needs_story=False)
    except BrokenAdventure as broken:
        count = counted(len(broken.problems), "problem")
        click.echo(f"{click.format_filename(file)} has {count}.\n{broken}", err=True)
        raise SystemExit(2) from None
    for name, character in adventure.characters.items():
        warn(character.sheet, f"characters.{name}.")
    for warning in adventure.warnings:
        click.echo(f"Warning: {warning}", err=True)
    parts: dict[str, Sized] = {"character": adventure.characters, "scene": adventure.scenes}
    if not adventure.has_story:
        parts |= {"weapon": adventure.weapons, "opponent": adventure.opponents}
    sizes = [counted(len(part), name) for name, part in parts.items()]
    warned = f", {counted(len(adventure.warnings), 'warning')}" if adventure.warnings else ""
    click.echo(f"{adventure.title}: {', '.join(sizes)}, no problems{warned}.")
    if not (runs and adventure.has_story):
        return

    length = runs * len(adventure.characters) * len(PLAYERS)
    label = f"Playing {length} runs"
    with click.progressbar(play_runs(adventure, runs, seed), length, label, file=sys.stderr) as bar:
        report = BalanceReport.of(adventure, list(bar))
    click.echo(f"\n{report}")
    if report.stuck:
        click.echo(
            f"\n{counted(report.stuck, 'run')} found no ending in {MAX_STEPS} choices. "
            "Give those scenes a way out that needs nothing."
        )
        raise SystemExit(1)
