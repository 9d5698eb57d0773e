"""`webgame solve`: solves a hand of 23, or judges an answer."""

import click

from webgame.cli.flags import given, option_flags
from webgame.rules.errors import TryAgain
from webgame.rules.twentythree.answers import judge
from webgame.rules.twentythree.expression import Leaf
from webgame.rules.twentythree.options import PuzzleOptions, read_hand
from webgame.rules.twentythree.search import simplest
from webgame.rules.words import listed


@click.command()
@click.argument("numbers", nargs=-1, required=True)
@option_flags(PuzzleOptions, ["target", "use", "fractions"])
@click.option("--answer", help="An answer to judge, such as '3*6+4+1'.")
def solve(numbers: tuple[str, ...], answer: str | None, **flags: tuple[str, ...]) -> None:
    """Print a simple way to make the target from 3 to 5 NUMBERS, or judge an answer."""
    hand, options = read_hand(" ".join(numbers)), PuzzleOptions.read(given(flags))
    if answer is not None:
        try:
            click.echo(f"Right: {judge(answer, hand, options)} = {options.target}")
        except TryAgain as wrong:
            click.echo(f"Wrong: {wrong}")
            raise SystemExit(1) from None
    elif solution := simplest([Leaf(number) for number in hand], options.goal):
        click.echo(solution)
    else:
        click.echo(f"No solution: {listed(hand)} cannot make {options.target}.")
        raise SystemExit(1)
